#include "regionkit/semantic/confusion.hpp"

#include <functional>
#include <numeric>
#include <vector>

#include "regionkit/simd/tally.hpp"

namespace regionkit::semantic {
namespace {

// Speckled masks, and noise of few classes, hit one cell again before the last addition to it has
// finished. Neighbouring pixels then take turns at several copies of the cells.
constexpr std::size_t copies = 8;

template <class Cell>
bool repeats_often(const Cell* at, std::size_t size) {
  constexpr std::size_t sample = 128;
  if (size <= sample) return false;
  Cell repeats = 0;
  for (std::size_t i = 0; i < sample; ++i) repeats += at[i] == at[i + 1];
  return repeats > sample / 24;
}

template <class Count, class Cell>
void increment(Count* counts, const Cell* at, std::size_t size) {
#pragma GCC unroll 16
  for (std::size_t i = 0; i < size; ++i) ++counts[at[i]];
}

template <class Cell>
void increment_copies(std::uint32_t* counts, std::size_t copy_size, const Cell* at,
                      std::size_t size) {
  std::size_t i = 0;
#pragma GCC unroll 2
  for (; i + copies <= size; i += copies) {
    for (std::size_t copy = 0; copy < copies; ++copy) ++counts[copy * copy_size + at[i + copy]];
  }
  increment(counts, at + i, size - i);
}

// Counts fewer than 2^32 pixels.
template <class Cell>
class Counter {
 public:
  Counter(Classes classes, simd::FindCells<Cell> find_cells, std::int64_t* cells)
      : truth_classes_(classes), pred_classes_(classes), find_cells_(find_cells), cells_(cells) {
    pred_classes_.has_void &= classes.void_value < 0 || classes.void_value >= classes.count;
  }

  bool count(Labels pred, Labels truth) {
    const bool is_large = pred.size() >= 32 * cell_count(truth_classes_.count);
    bool is_noise = false;
    for (std::size_t first = 0; first < pred.size(); first += block_size) {
      const Labels p = pred.slice(first, block_size), t = truth.slice(first, block_size);
      if (!(is_noise && starts_as_noise(p, t))) {
        const Runs runs(p.size() / pixels_per_run, p, t);
        is_noise = runs.count > p.size() / pixels_per_run;
        if (!is_noise && !add_runs(p, t, runs)) return false;
      }
      if (is_noise && !add_pixels(p, t, is_large)) return false;
    }
    const std::size_t size = cell_count(truth_classes_.count);
    for (std::size_t copy = 0; copy < compact_.size(); copy += size) {
      std::transform(cells_, cells_ + size, &compact_[copy], cells_, std::plus());
    }
    return true;
  }

 private:
  bool locate(Labels pred, Labels truth) {
    alignas(64) std::uint16_t pred_codes[batch_size], truth_codes[batch_size];
    pred.classify(pred_classes_, pred_codes);
    truth.classify(truth_classes_, truth_codes);
    return find_cells_(pred_codes, truth_codes, pred.size(), truth_classes_.count, at_);
  }

  bool add_runs(Labels pred, Labels truth, const Runs& runs) {
    alignas(64) std::byte room[2][batch_size * sizeof(std::int64_t)];
    for (std::size_t first = 0; first < runs.count; first += batch_size) {
      const std::size_t count = std::min(batch_size, runs.count - first);
      const std::uint16_t* starts = runs.starts + first;
      if (!locate(pred.pick(starts, count, room[0]), truth.pick(starts, count, room[1]))) {
        return false;
      }
      std::int64_t* const cells = cells_;
#pragma GCC unroll 4
      for (std::size_t i = 0; i < count; ++i) cells[at_[i]] += runs.length(first + i);
    }
    return true;
  }

  bool add_pixels(Labels pred, Labels truth, bool is_large) {
    const std::size_t size = cell_count(truth_classes_.count);
    if (is_large && compact_.empty()) compact_.resize(size);
    for (std::size_t first = 0; first < pred.size(); first += batch_size) {
      const std::size_t count = std::min(batch_size, pred.size() - first);
      if (!locate(pred.slice(first, count), truth.slice(first, count))) return false;
      if (!is_large) {
        increment(cells_, at_, count);
      } else if (repeats_often(at_, count)) {
        compact_.resize(copies * size);
        increment_copies(compact_.data(), size, at_, count);
      } else {
        increment(compact_.data(), at_, count);
      }
    }
    return true;
  }

  Classes truth_classes_, pred_classes_;
  simd::FindCells<Cell> find_cells_;
  std::int64_t* cells_;
  std::vector<std::uint32_t> compact_;  // for much noise: more of these cells fit in the cache
  alignas(64) Cell at_[batch_size];
};

}  // namespace

bool count_confusion(Labels pred, Labels truth, Classes classes, std::int64_t* cells) {
  const auto& tally = simd::kernels<simd::TallyKernels>();
  constexpr std::size_t most = std::size_t{1} << 31;
  for (std::size_t first = 0; first < pred.size(); first += most) {
    const auto count = [&](auto find_cells) {
      Counter counter(classes, find_cells, cells);
      return counter.count(pred.slice(first, most), truth.slice(first, most));
    };
    if (!(classes.count < 256 ? count(tally.find_short_cells) : count(tally.find_cells)))
      return false;
  }
  return true;
}

void sum_areas(const std::int64_t* cells, std::size_t classes, std::int64_t* areas) {
  std::int64_t *correct = areas, *actual = correct + classes, *predicted = actual + classes;
  std::fill_n(predicted, classes, 0);
  for (std::size_t t = 0; t < classes; ++t) {
    const std::int64_t* row = cells + t * classes;
    correct[t] = row[t];
    actual[t] = std::accumulate(row, row + classes, cells[classes * classes + t]);
    for (std::size_t p = 0; p < classes; ++p) predicted[p] += row[p];
  }
  std::int64_t* either = predicted + classes;
  for (std::size_t c = 0; c < classes; ++c) either[c] = actual[c] + predicted[c] - correct[c];
}

}  // namespace regionkit::semantic
