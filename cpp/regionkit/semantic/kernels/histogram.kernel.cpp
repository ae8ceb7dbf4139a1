#include "regionkit/semantic/kernels/histogram.hpp"

#include "regionkit/simd/vectors.hpp"

namespace regionkit::simd {
namespace {

template <class Cell>
bool find_cells(const std::uint16_t* pred, const std::uint16_t* truth, std::size_t size,
                std::uint16_t classes, Cell* cells) {
  const auto misses = static_cast<Cell>(Cell{classes} * classes);
  std::uint16_t highest = 0;
  for (std::size_t i = 0; i < size; ++i) {
    const std::uint16_t p = pred[i], t = truth[i], higher = p > t ? p : t;
    highest = higher > highest ? higher : highest;
    const auto in_matrix = static_cast<Cell>(Cell{t} * classes + p);
    const auto with_void = static_cast<Cell>(misses + t + (t < classes ? 0 : p));
    cells[i] = higher < classes ? in_matrix : with_void;
  }
  return highest <= classes;
}

void track_columns(const std::uint16_t* __restrict codes, std::size_t size, std::uint16_t needed,
                   std::uint16_t otherwise, std::uint16_t* __restrict last,
                   std::uint16_t* __restrict repeats, std::uint16_t* __restrict eroded) {
  for (std::size_t x = 0; x < size; ++x) {
    const std::uint16_t code = codes[x], more = repeats[x] + (repeats[x] < needed);
    const std::uint16_t repeated = code == last[x] ? more : 0;
    last[x] = code;
    repeats[x] = repeated;
    eroded[x] = repeated == needed ? code : otherwise;
  }
}

}  // namespace

REGIONKIT_PROVIDE(HistogramKernels,
                  {find_cells<std::uint16_t>, find_cells<std::uint32_t>, track_columns})

}  // namespace regionkit::simd
