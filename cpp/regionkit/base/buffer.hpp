#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace regionkit {

// An array that starts uninitialised, for data with one or more entries per pixel.
template <class T>
class Buffer {
 public:
  explicit Buffer(std::size_t size) : items_(new T[size]), size_(size) { prefer_huge_pages(); }

  std::size_t size() const { return size_; }
  T* begin() const { return items_.get(); }
  T* end() const { return begin() + size_; }
  T& operator[](std::size_t index) const { return items_[index]; }

 private:
  // With small pages, faults and address translation cost more than the work on a large photo.
  void prefer_huge_pages() const {
#ifdef __linux__
    constexpr std::uintptr_t huge_page = 2 << 20;
    const auto first = (reinterpret_cast<std::uintptr_t>(begin()) + huge_page - 1) & -huge_page;
    const auto last = reinterpret_cast<std::uintptr_t>(end()) & -huge_page;
    if (first < last) madvise(reinterpret_cast<void*>(first), last - first, MADV_HUGEPAGE);
#endif
  }

  std::unique_ptr<T[]> items_;
  std::size_t size_;
};

}  // namespace regionkit
