#include "regionkit/semantic/pairs.hpp"

#include <algorithm>
#include <stdexcept>

#include "regionkit/semantic/confusion.hpp"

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

// Noise would need a look-up for each pixel, but small values can go through a dense matrix.
// Returns nothing if the arrays are not noise or their values are too large.
std::vector<PairCount> count_noise(Labels pred, Labels truth) {
  if (pred.size() < batch_size || pred.bytes() == 3 || truth.bytes() == 3) return {};
  for (std::size_t quarter = 1; quarter <= 3; ++quarter) {
    const std::size_t first = pred.size() / 4 * quarter;
    if (!starts_as_noise(pred.slice(first, block_size), truth.slice(first, block_size))) return {};
  }
  const std::ptrdiff_t shape[] = {std::ptrdiff_t(pred.size())};
  const std::ptrdiff_t strides[] = {std::ptrdiff_t(pred.bytes()), std::ptrdiff_t(truth.bytes())};
  const LabelPair labels[] = {{shape, pred, truth, &strides[0], &strides[1]}};
  for (const std::int64_t classes : {31, 256, 1024}) {
    if (cell_count(classes) > 4 * pred.size()) break;
    std::vector<std::int64_t> cells(cell_count(classes));
    const Encoding plain{{std::uint16_t(classes), false, 0}};
    if (!count_confusion(labels, plain, plain, classes, cells.data())) continue;
    std::vector<PairCount> pairs;
    for (std::int64_t t = 0; t < classes; ++t) {
      for (std::int64_t p = 0; p < classes; ++p) {
        if (const std::int64_t pixels = cells[t * classes + p]) pairs.push_back({p, t, pixels});
      }
    }
    return pairs;
  }
  return {};
}

}  // namespace

std::vector<PairCount> count_pairs(Labels pred, Labels truth) {
  if (auto pairs = count_noise(pred, truth); !pairs.empty()) return pairs;
  PairTable table;
  for_each_run([&](auto p, auto t, auto pixels) { table.add(p, t, pixels); }, pred, truth);
  return table.take();
}

void relabel(Labels labels, std::span<const std::int64_t> values, const std::uint16_t* codes,
             std::uint16_t* out) {
  const auto fill = [&](std::int64_t value, std::int64_t length) {
    const auto found = std::lower_bound(values.begin(), values.end(), value);
    if (found == values.end() || *found != value) throw std::logic_error("unknown label");
    out = std::fill_n(out, length, codes[found - values.begin()]);
  };
  for_each_run(fill, labels);
}

}  // namespace regionkit::semantic
