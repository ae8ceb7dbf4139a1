#include "regionkit/simd/tally.hpp"

namespace regionkit::simd {
namespace {

bool find_cells(const std::uint16_t* pred, const std::uint16_t* truth, std::size_t size,
                std::uint16_t classes, std::uint32_t* cells) {
  const std::uint32_t misses = std::uint32_t{classes} * classes;
  std::uint16_t highest = 0;
  for (std::size_t i = 0; i < size; ++i) {
    const std::uint16_t p = pred[i], t = truth[i], higher = p > t ? p : t;
    highest = higher > highest ? higher : highest;
    cells[i] = higher < classes ? std::uint32_t{t} * classes + p : misses + t;
  }
  return highest <= classes;
}

void track_columns(const std::uint16_t* __restrict codes, std::size_t size, std::uint16_t needed,
                   std::uint16_t otherwise, std::uint16_t* __restrict last,
                   std::uint16_t* __restrict repeats, std::uint16_t* __restrict steady) {
  for (std::size_t x = 0; x < size; ++x) {
    const std::uint16_t code = codes[x], more = repeats[x] + (repeats[x] < needed);
    const std::uint16_t repeated = code == last[x] ? more : 0;
    last[x] = code;
    repeats[x] = repeated;
    steady[x] = repeated == needed ? code : otherwise;
  }
}

}  // namespace

template <>
const TallyKernels& compiled<TallyKernels, Target::REGIONKIT_TARGET>() {
  static constexpr TallyKernels table{find_cells, track_columns};
  return table;
}

}  // namespace regionkit::simd
