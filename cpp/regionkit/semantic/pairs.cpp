#include "regionkit/semantic/pairs.hpp"

#include <algorithm>
#include <stdexcept>

#include "regionkit/semantic/confusion.hpp"

namespace regionkit::semantic {
namespace {

// A hash table with linear probing, kept so empty that a second probe is rare.
class PairTable {
 public:
  void add(Labels pred, Labels truth) {
    for_each_run([&](auto p, auto t, auto pixels) { add(p, t, pixels); }, pred, truth);
  }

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

// Pairs of bytes need no hashing: each has its place in a table, which a thread keeps all zeros.
class BytePairTable {
 public:
  ~BytePairTable() {
    for (const std::uint16_t pair : seen_) pixels_[pair] = 0;
  }

  void add(Labels pred, Labels truth) {
    const auto* p = static_cast<const std::uint8_t*>(pred.data());
    const auto* t = static_cast<const std::uint8_t*>(truth.data());
    for (std::size_t first = 0; first < pred.size(); first += block_size) {
      const Runs runs(block_size, pred.slice(first, block_size), truth.slice(first, block_size));
      for (std::size_t run = 0; run < runs.count; ++run) {
        const std::size_t at = first + runs.starts[run];
        const auto pair = static_cast<std::uint16_t>(p[at] << 8 | t[at]);
        if (pixels_[pair] == 0) [[unlikely]]
          seen_.push_back(std::uint16_t{pair});
        pixels_[pair] += runs.length(run);
      }
    }
  }

  std::vector<PairCount> take() const {
    std::vector<PairCount> pairs;
    for (const std::uint16_t pair : seen_) pairs.push_back({pair >> 8, pair & 255, pixels_[pair]});
    return pairs;
  }

 private:
  static std::int64_t* zeros() {
    thread_local std::vector<std::int64_t> table(1 << 16);
    return table.data();
  }

  std::int64_t* const pixels_ = zeros();
  std::vector<std::uint16_t> seen_;
};

template <class Table>
std::vector<PairCount> count_rows(const Scanlines& pred, const Scanlines& truth) {
  png::RowReader pred_rows(pred.data, pred.layout), truth_rows(truth.data, truth.layout);
  const auto next = [](png::RowReader& rows, int bits) {
    const auto samples = rows.next();
    return bits == 16 ? Labels(samples.data(), samples.size() / 2, LabelType::u16)
                      : Labels(samples.data(), samples.size(), LabelType::u8);
  };
  Table table;
  while (true) {
    const Labels rows = next(pred_rows, pred.layout.bits);
    if (rows.size() == 0) return table.take();
    table.add(rows, next(truth_rows, truth.layout.bits));
  }
}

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
  table.add(pred, truth);
  return table.take();
}

std::vector<PairCount> count_pairs(const Scanlines& pred, const Scanlines& truth) {
  const bool are_bytes = pred.layout.bits <= 8 && truth.layout.bits <= 8;
  return are_bytes ? count_rows<BytePairTable>(pred, truth) : count_rows<PairTable>(pred, truth);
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
