// Numbers byte strings from 0, in order of first appearance.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace regionkit::tables {

class Dictionary {
 public:
  std::int32_t size() const { return static_cast<std::int32_t>(starts_.size()) - 1; }

  std::string_view operator[](std::int32_t code) const {
    return {text_.data() + starts_[code], starts_[code + 1] - starts_[code]};
  }

  std::int32_t code_of(std::string_view key) {
    if (latest_ != empty && (*this)[latest_] == key) return latest_;  // ids come in runs
    std::int32_t& slot = slot_of(key);
    if (slot != empty) return latest_ = slot;
    latest_ = slot = size();
    starts_.push_back(text_.append(key).size());
    if (starts_.size() * 3 > slots_.size()) grow();
    return latest_;
  }

 private:
  static constexpr std::int32_t empty = -1;

  std::int32_t& slot_of(std::string_view key) {
    for (std::size_t at = std::hash<std::string_view>()(key);; ++at) {
      std::int32_t& slot = slots_[at & (slots_.size() - 1)];
      if (slot == empty || (*this)[slot] == key) return slot;
    }
  }

  void grow() {
    slots_.assign(slots_.size() * 4, empty);
    for (std::int32_t code = 0; code < size(); ++code) slot_of((*this)[code]) = code;
  }

  std::string text_;
  std::vector<std::size_t> starts_{0};
  std::vector<std::int32_t> slots_ = std::vector<std::int32_t>(256, empty);
  std::int32_t latest_ = empty;
};

}  // namespace regionkit::tables
