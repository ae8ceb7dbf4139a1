// Counting does not mind the order of the pixels. So two arrays in any layout are read in the order
// that suits memory, and whatever has to be copied is copied a cached block at a time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>

#include "regionkit/base/planes.hpp"
#include "regionkit/semantic/runs.hpp"
#include "regionkit/simd/pack.hpp"

namespace regionkit::semantic {

// Two arrays of one shape. Their Labels hold only the type, the size and the first item.
struct LabelPair {
  Shape shape;
  Labels pred, truth;
  const std::ptrdiff_t *pred_strides, *truth_strides;
};

inline std::size_t pixel_count(std::span<const LabelPair> images) {
  std::size_t pixels = 0;
  for (const LabelPair& image : images) pixels += image.truth.size();
  return pixels;
}

// Fills a block with parts of planes, and hands it to visit(pred, truth) whenever it is full.
template <class Visit>
class BlockReader {
 public:
  BlockReader(Labels pred, Labels truth, Visit& visit)
      : pred_(pred),
        truth_(truth),
        visit_(visit),
        widest_(std::max(pred.bytes(), truth.bytes())),
        capacity_(std::min({pred.size(), block_size, max_bytes / widest_})) {}

  bool read(Plane pred, Plane truth) {
    if (truth.columns < shortest_row && truth.rows > truth.columns) {
      pred = pred.transposed(), truth = truth.transposed();
    }
    const bool has_long_rows = truth.columns * widest_ >= shortest_row_in_place;
    return has_long_rows && is_dense(pred, pred_) && is_dense(truth, truth_)
               ? read_in_place(pred, truth)
               : copy(pred, truth);
  }

  bool flush() {
    const std::size_t size = std::exchange(filled_, 0);
    return size == 0 || visit_(pred_.like(buffer(0), size), truth_.like(buffer(1), size));
  }

 private:
  static constexpr std::size_t max_bytes = 128 << 10, shortest_row_in_place = 4 << 10;
  static constexpr std::ptrdiff_t shortest_row = 16;
  // Not a power of two, because rows that far apart would evict one another from the cache.
  static constexpr std::ptrdiff_t transposed_width = 208;

  static bool is_transposed(Plane plane) {
    return plane.row_stride != 0 && std::abs(plane.row_stride) < std::abs(plane.column_stride);
  }

  static bool is_dense(Plane plane, Labels labels) {
    const auto offsets = reinterpret_cast<std::uintptr_t>(plane.data) | plane.row_stride;
    return std::size_t(plane.column_stride) == labels.bytes() && offsets % labels.bytes() == 0;
  }

  bool read_in_place(Plane pred, Plane truth) {
    for (std::ptrdiff_t y = 0; y < truth.rows; ++y) {
      const Labels p = pred_.like(pred.data + y * pred.row_stride, pred.columns);
      const Labels t = truth_.like(truth.data + y * truth.row_stride, truth.columns);
      for (std::size_t first = 0; first < t.size(); first += block_size) {
        if (!visit_(p.slice(first, block_size), t.slice(first, block_size))) return false;
      }
    }
    return true;
  }

  bool copy(Plane pred, Plane truth) {
    if (!buffers_) buffers_.reset(new std::uint64_t[2 * buffer_words()]);
    const std::ptrdiff_t capacity = capacity_;
    const std::ptrdiff_t widest = is_transposed(pred) || is_transposed(truth)
                                      ? std::max(transposed_width, capacity / truth.rows)
                                      : capacity;
    const std::ptrdiff_t width = std::min(truth.columns, widest);
    const auto pack = simd::kernels<simd::PackKernels>().pack;
    for (std::ptrdiff_t y = 0; y < truth.rows; y += capacity / width) {
      for (std::ptrdiff_t x = 0; x < truth.columns; x += width) {
        const std::ptrdiff_t rows = std::min(capacity / width, truth.rows - y);
        const std::ptrdiff_t columns = std::min(width, truth.columns - x);
        if (filled_ + rows * columns > capacity_ && !flush()) return false;
        const auto append = [&](Plane whole, std::size_t bytes, std::byte* to) {
          const std::byte* corner = whole.data + y * whole.row_stride + x * whole.column_stride;
          pack({corner, rows, columns, whole.row_stride, whole.column_stride}, bytes,
               to + filled_ * bytes, columns * bytes);
        };
        append(pred, pred_.bytes(), buffer(0));
        append(truth, truth_.bytes(), buffer(1));
        filled_ += rows * columns;
      }
    }
    return true;
  }

  std::size_t buffer_words() const { return capacity_ * widest_ / 8 + 1; }
  std::byte* buffer(int side) const {
    return reinterpret_cast<std::byte*>(&buffers_[side * buffer_words()]);
  }

  Labels pred_, truth_;
  Visit& visit_;
  std::size_t widest_, capacity_, filled_ = 0;
  std::unique_ptr<std::uint64_t[]> buffers_;
};

// Calls visit(pred, truth) on blocks of up to block_size labels until it returns false, and tells
// whether it never did. The labels are integers or flags.
template <class Visit>
bool for_each_block(const LabelPair& pair, Visit visit) {
  BlockReader reader(pair.pred, pair.truth, visit);
  const auto read = [&](Plane pred, Plane truth) { return reader.read(pred, truth); };
  return for_each_plane(pair.shape, {pair.pred.data(), pair.pred_strides},
                        {pair.truth.data(), pair.truth_strides}, read) &&
         reader.flush();
}

}  // namespace regionkit::semantic
