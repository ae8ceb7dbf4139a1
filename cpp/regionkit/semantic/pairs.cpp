#include "regionkit/semantic/pairs.hpp"

#include <algorithm>
#include <stdexcept>

namespace regionkit::semantic {
namespace {

// A hash table with linear probing, kept so empty that a second probe is rare.
class PairTable {
 public:
  void add(std::int64_t pred, std::int64_t truth, std::int64_t pixels) {
    std::uint32_t& slot = find(pred, truth);
    if (slot) {
      pairs_[slot - 1].pixels += pixels;
    } else {
      insert(slot, {pred, truth, pixels});
    }
  }

  std::vector<PairCount> take() { return std::move(pairs_); }

 private:
  std::uint32_t& find(std::int64_t pred, std::int64_t truth) {
    const std::uint64_t hash = static_cast<std::uint64_t>(pred) * 0x9E3779B97F4A7C15 +
                               static_cast<std::uint64_t>(truth) * 0xC2B2AE3D27D4EB4F;
    for (std::size_t at = hash >> (64 - bits_);; at = (at + 1) & (slots_.size() - 1)) {
      std::uint32_t& slot = slots_[at];
      if (!slot || (pairs_[slot - 1].pred == pred && pairs_[slot - 1].truth == truth)) return slot;
    }
  }

  void insert(std::uint32_t& slot, PairCount pair) {
    pairs_.push_back(pair);
    slot = static_cast<std::uint32_t>(pairs_.size());
    if (pairs_.size() * 4 <= slots_.size()) return;
    bits_ += 2;
    slots_.assign(std::size_t{1} << bits_, 0);
    for (std::uint32_t i = 0; i < pairs_.size(); ++i) find(pairs_[i].pred, pairs_[i].truth) = i + 1;
  }

  int bits_ = 11;
  std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(1 << bits_);  // index + 1, or 0
  std::vector<PairCount> pairs_;
};

}  // namespace

std::vector<PairCount> count_pairs(Labels pred, Labels truth) {
  PairTable table;
  for_each_run(pred, truth, [&](auto p, auto t, auto pixels) { table.add(p, t, pixels); });
  return table.take();
}

void relabel(Labels labels, std::span<const std::int64_t> values, const std::uint16_t* codes,
             std::uint16_t* out) {
  for_each_run(labels, [&](std::int64_t value, std::int64_t length) {
    const auto found = std::lower_bound(values.begin(), values.end(), value);
    if (found == values.end() || *found != value) throw std::invalid_argument("unknown label");
    out = std::fill_n(out, length, codes[found - values.begin()]);
  });
}

}  // namespace regionkit::semantic
