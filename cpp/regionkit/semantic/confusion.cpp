#include "regionkit/semantic/confusion.hpp"

#include <numeric>
#include <vector>

#include "regionkit/semantic/kernels/histogram.hpp"

namespace regionkit::semantic {
namespace {

// Speckled masks, and noise of few classes, hit one cell again before the last addition to it has
// finished. Neighbouring pixels then go to different copies of the histogram.
constexpr std::size_t copies = 8;

template <class Cell>
bool repeats_often(const Cell* at, std::size_t size) {
  constexpr std::size_t sample = 128;
  if (size <= sample) return false;
  Cell repeats = 0;
  for (std::size_t i = 0; i < sample; ++i) repeats += at[i] == at[i + 1];
  return repeats > sample / 24;
}

template <int sign = 1, class Count, class Cell>
void increment(Count* counts, const Cell* at, std::size_t size) {
#pragma GCC unroll 16
  for (std::size_t i = 0; i < size; ++i) counts[at[i]] += sign;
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

// Adds `sign` to the cell of each pixel.
template <class Cell, int sign>
class Counter {
 public:
  Counter(Encoding pred, Encoding truth, std::uint16_t classes, simd::FindCells<Cell> find_cells,
          std::int64_t* cells)
      : pred_(pred), truth_(truth), classes_(classes), find_cells_(find_cells), cells_(cells) {}

  // Returns false, part-way, at an invalid label.
  bool count(std::span<const LabelPair> images) {
    is_large_ = pixel_count(images) >= 32 * cell_count(classes_);
    const bool is_whole = std::ranges::all_of(images, [&](const LabelPair& image) {
      return for_each_block(image, [&](Labels p, Labels t) { return add(p, t); });
    });
    flush_narrow();
    return is_whole;
  }

 private:
  bool add(Labels pred, Labels truth) {
    if (starts_as_noise(pred, truth, is_noise_ ? pixels_per_run : 2))
      return add_pixels(pred, truth);
    const Runs runs(pred.size() / pixels_per_run, pred, truth);
    is_noise_ = runs.count > pred.size() / pixels_per_run;
    return is_noise_ ? add_pixels(pred, truth) : add_runs(pred, truth, runs);
  }

  static void read(Labels labels, Encoding encoding, std::uint16_t* codes) {
    labels.classify(encoding.values, codes);
    if (!encoding.table) return;
    const std::size_t size = labels.size();
#pragma GCC unroll 4
    for (std::size_t i = 0; i < size; ++i) codes[i] = encoding.table[codes[i]];
  }

  bool locate(Labels pred, Labels truth) {
    if constexpr (sizeof(Cell) == 2) {
      is_plain_ = is_plain_ && pred.find_cells(truth, truth_.values, at_);
      if (is_plain_) return true;
    }
    alignas(64) std::uint16_t pred_codes[batch_size], truth_codes[batch_size];
    read(pred, pred_, pred_codes);
    read(truth, truth_, truth_codes);
    return find_cells_(pred_codes, truth_codes, pred.size(), classes_, at_);
  }

  bool add_runs(Labels pred, Labels truth, const Runs& runs) {
    alignas(64) std::byte buffer[2][batch_size * sizeof(std::int64_t)];
    for (std::size_t first = 0; first < runs.count; first += batch_size) {
      const std::size_t count = std::min(batch_size, runs.count - first);
      const std::uint16_t* starts = runs.starts + first;
      if (!locate(pred.pick(starts, count, buffer[0]), truth.pick(starts, count, buffer[1]))) {
        return false;
      }
      std::int64_t* const cells = cells_;
#pragma GCC unroll 4
      for (std::size_t i = 0; i < count; ++i) cells[at_[i]] += sign * runs.length(first + i);
    }
    return true;
  }

  bool add_pixels(Labels pred, Labels truth) {
    const std::size_t size = cell_count(classes_);
    if (is_large_ && narrow_.empty()) narrow_.resize(size);
    // The next batch of the widest labels is fetched during this one only if batches are short.
    const std::size_t batch = truth.bytes() + pred.bytes() == 16 ? 256 : batch_size;
    for (std::size_t first = 0; first < pred.size(); first += batch) {
      const std::size_t count = std::min(batch, pred.size() - first);
      if (!locate(pred.slice(first, count), truth.slice(first, count))) return false;
      if (!is_large_) {
        increment<sign>(cells_, at_, count);
      } else if (repeats_often(at_, count)) {
        narrow_.resize(copies * size);
        increment_copies(narrow_.data(), size, at_, count);
      } else {
        increment(narrow_.data(), at_, count);
      }
    }
    if ((narrow_pixels_ += pred.size()) >> 31) flush_narrow();
    return true;
  }

  void flush_narrow() {
    const std::size_t size = cell_count(classes_);
    for (std::size_t copy = 0; copy < narrow_.size(); copy += size) {
      std::transform(cells_, cells_ + size, &narrow_[copy], cells_,
                     [](std::int64_t cell, std::int64_t more) { return cell + sign * more; });
    }
    narrow_.clear();
    narrow_pixels_ = 0;
  }

  Encoding pred_, truth_;
  std::uint16_t classes_;
  simd::FindCells<Cell> find_cells_;
  std::int64_t* cells_;
  bool is_plain_ = !pred_.table && !truth_.table;
  bool is_large_ = false, is_noise_ = false;
  std::vector<std::uint32_t> narrow_;  // cells for noise: at 32 bits, more of them fit in the cache
  std::size_t narrow_pixels_ = 0;
  alignas(64) Cell at_[batch_size];
};

template <int sign>
bool count(std::span<const LabelPair> images, Encoding pred, Encoding truth, std::uint16_t classes,
           std::int64_t* cells) {
  const auto with = [&]<class Cell>(simd::FindCells<Cell> find_cells) {
    return Counter<Cell, sign>(pred, truth, classes, find_cells, cells).count(images);
  };
  const auto& histogram = simd::kernels<simd::HistogramKernels>();
  return classes < 255 ? with(histogram.find_short_cells) : with(histogram.find_cells);
}

}  // namespace

bool count_confusion(std::span<const LabelPair> images, Encoding pred, Encoding truth,
                     std::uint16_t classes, std::int64_t* cells) {
  pred.values.has_void &= pred.values.void_value < 0 || pred.values.void_value >= pred.values.count;
  if (count<1>(images, pred, truth, classes, cells)) return true;
  count<-1>(images, pred, truth, classes, cells);  // undoes it all, up to the same invalid label
  return false;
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

Marginal marginal(const std::int64_t* cells, std::size_t classes, bool of_truth) {
  const std::int64_t *void_pred = cells + classes * classes, *void_truth = void_pred + classes;
  const std::int64_t* own_void = of_truth ? void_truth : void_pred;
  const std::int64_t* other_void = of_truth ? void_pred : void_truth;
  std::int64_t zeros = other_void[0];
  for (std::size_t c = 0; c < classes; ++c) zeros += cells[of_truth ? c : c * classes];
  const auto voids = std::reduce(own_void, own_void + classes, void_truth[classes]);
  return {zeros, std::reduce(cells, cells + cell_count(classes)) - zeros - voids, voids};
}

bool is_ordinary(const std::int64_t* cells, std::size_t classes) {
  std::int64_t correct = 0, one_below = 0, one_above = 0;
  for (std::size_t c = 1; c < classes; ++c) {
    const std::int64_t* diagonal = cells + c * (classes + 1);
    correct += *diagonal;
    one_below += diagonal[-1];
    one_above += *(diagonal - classes);
  }
  // semantic/numbering.py asks for a greater lead than this, so no shift that it finds is missed.
  if (classes > 2 && std::max(one_below, one_above) > 4 * (correct + cells[0])) return false;
  if (classes > 2 && correct > 0) return true;
  return std::all_of(cells + classes * classes, cells + cell_count(classes),
                     [](std::int64_t pixels) { return pixels == 0; });
}

std::vector<double> known_ious(const std::int64_t* cells, std::size_t classes,
                               std::int64_t void_value) {
  std::vector<std::int64_t> areas(4 * classes);
  sum_areas(cells, classes, areas.data());
  const std::int64_t *both = &areas[0], *either = &areas[3 * classes];
  std::vector<double> ious;
  ious.reserve(classes);
  for (std::int64_t c = 0; c < std::int64_t(classes); ++c) {
    if (either[c] && c != void_value) ious.push_back(double(both[c]) / double(either[c]));
  }
  return ious;
}

}  // namespace regionkit::semantic
