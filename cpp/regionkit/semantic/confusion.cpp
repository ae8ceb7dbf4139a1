#include "regionkit/semantic/confusion.hpp"

#include <numeric>

#include "regionkit/simd/tally.hpp"

namespace regionkit::semantic {
namespace {

// A block with more runs than this is noise, and is quicker to count pixel by pixel.
constexpr std::size_t pixels_per_run = 4;

}  // namespace

bool count_confusion(Labels pred, Labels truth, Classes classes, std::int64_t* cells) {
  Classes pred_classes = classes;
  pred_classes.has_void &= classes.void_value < 0 || classes.void_value >= classes.count;
  const auto find_cells = simd::kernels<simd::TallyKernels>().find_cells;

  alignas(64) std::byte room[2][block_size / pixels_per_run * sizeof(std::int64_t)];
  alignas(64) std::uint16_t pred_codes[block_size], truth_codes[block_size];
  alignas(64) std::uint32_t at[block_size];
  for (std::size_t first = 0; first < pred.size(); first += block_size) {
    Labels p = pred.slice(first, block_size), t = truth.slice(first, block_size);
    const std::size_t most_runs = p.size() / pixels_per_run;
    const Runs runs(most_runs, p, t);
    const bool is_noise = runs.count > most_runs;
    if (!is_noise) {
      p = p.pick(runs.starts, runs.count, room[0]);
      t = t.pick(runs.starts, runs.count, room[1]);
    }
    p.classify(pred_classes, pred_codes);
    t.classify(classes, truth_codes);
    const std::size_t size = p.size();
    if (!find_cells(pred_codes, truth_codes, size, classes.count, at)) return false;
    if (is_noise) {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < size; ++i) ++cells[at[i]];
    } else {
      for (std::size_t i = 0; i < size; ++i) cells[at[i]] += runs.length(i);
    }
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
}

}  // namespace regionkit::semantic
