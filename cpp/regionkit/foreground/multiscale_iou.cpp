#include "regionkit/foreground/multiscale_iou.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace regionkit::foreground {
namespace {

using Word = std::uint64_t;

// Whether Sobel's gradient is not zero, for each bit of the eight neighbours.
Word is_edge(Word nw, Word n, Word ne, Word w, Word e, Word sw, Word s, Word se) {
  // Compares a + 2b + c with x + 2y + z, by the three binary digits of the sums.
  const auto differ = [](Word a, Word b, Word c, Word x, Word y, Word z) {
    return (a ^ c ^ x ^ z) | ((a & c) ^ b ^ (x & z) ^ y) | ((a & c & b) ^ (x & z & y));
  };
  return differ(nw, n, ne, sw, s, se) | differ(nw, w, sw, ne, e, se);
}

BitMap edges(const BitMap& map) {
  return shaped_like(map, [&](auto y, auto i) {
    const Word *above = map.row(y - 1) + i, *level = map.row(y) + i, *below = map.row(y + 1) + i;
    return is_edge(west_of(above), *above, east_of(above), west_of(level), east_of(level),
                   west_of(below), *below, east_of(below));
  });
}

// The OR of each pair of bits, in the low half of a word.
Word either_of_pairs(Word bits) {
  bits = (bits | bits >> 1) & 0x5555555555555555;
  bits = (bits | bits >> 1) & 0x3333333333333333;
  bits = (bits | bits >> 2) & 0x0f0f0f0f0f0f0f0f;
  bits = (bits | bits >> 4) & 0x00ff00ff00ff00ff;
  bits = (bits | bits >> 8) & 0x0000ffff0000ffff;
  return (bits | bits >> 16) & 0xffffffff;
}

// For each grid, the cells that hold any of these pixels.
std::vector<BitMap> cells_of(BitMap pixels) {
  std::vector<BitMap> cells;
  cells.push_back(std::move(pixels));
  while (cells.size() < grids) {
    const BitMap& fine = cells.back();
    const std::ptrdiff_t top = -(fine.height() % 2);
    const Word pad = fine.width() % 2;
    cells.push_back(map_of((fine.height() + 1) / 2, (fine.width() + 1) / 2, [&](auto y, auto i) {
      const Word *upper = fine.row(top + 2 * y) + 2 * i, *lower = fine.row(top + 2 * y + 1) + 2 * i;
      const Word west = upper[-1] | lower[-1], first = upper[0] | lower[0],
                 second = upper[1] | lower[1];
      if (!(west | first | second)) return Word{0};
      return either_of_pairs(first << pad | (west >> 63 & pad)) |
             either_of_pairs(second << pad | (first >> 63 & pad)) << 32;
    }));
  }
  return cells;
}

// Published scores count the truth's cells in float16, which rounds counts above 2048 to 11 bits.
// That moves their fourth digit, so it is done here too, but without the overflow past 65504.
double as_float16(double count) {
  int exponent;
  const double fraction = std::frexp(count, &exponent);
  return std::ldexp(std::nearbyint(std::ldexp(fraction, 11)), exponent - 11);
}

// Bit t stands for threshold t + 1, so that one pass over the pixels serves them all.
using Thresholds = std::array<Word, levels / 64>;

// The thresholds that select each level.
constexpr auto selecting = [] {
  std::array<Thresholds, levels> table{};
  for (int level = 1; level < levels; ++level) {
    table[level] = table[level - 1];
    table[level][(level - 1) / 64] |= Word{1} << (level - 1) % 64;
  }
  return table;
}();

// Counts, at every threshold, the truth's cells in which a soft map has an edge.
class SoftEdges {
 public:
  SoftEdges(const SoftMap& map, const std::vector<BitMap>& truth)
      : truth_(truth), stride_(map.width + 2), framed_((map.height + 2) * stride_) {
    const auto bytes = map.level_map();
    for (std::ptrdiff_t y = 0; y < map.height; ++y) {
      std::copy_n(&bytes[y * map.width], map.width, &framed_[(y + 1) * stride_ + 1]);
    }
    for (std::ptrdiff_t y = 0; y < map.height; ++y) {
      mark_uneven(pixel(y, 0), stride_, map.width, &bytes[y * map.width]);
    }
    uneven_ = cells_of(BitMap({bytes.begin(), map.height, map.width}, 0));
    for (std::ptrdiff_t y = 0; y < truth.back().height(); ++y) {
      for (std::ptrdiff_t x = 0; x < truth.back().width(); ++x) edges_in<grids - 1>(y, x);
    }
  }

  // For each grid, how much the count at threshold t + 1 exceeds the one before.
  std::int64_t rises[grids][levels] = {};

 private:
  const std::uint8_t* pixel(std::ptrdiff_t y, std::ptrdiff_t x) const {
    return &framed_[(y + 1) * stride_ + x + 1];
  }

  // Where opposite neighbours are all equal, no threshold gives an edge.
  static void mark_uneven(const std::uint8_t* row, std::ptrdiff_t stride, std::ptrdiff_t width,
                          std::uint8_t* __restrict marks) {
    for (std::ptrdiff_t x = 0; x < width; ++x) {
      const auto across = [&](std::ptrdiff_t step) { return row[x - step] ^ row[x + step]; };
      marks[x] = across(1) | across(stride - 1) | across(stride) | across(stride + 1);
    }
  }

  // The thresholds at which a cell has an edge. It and the cells within it are counted.
  template <int grid>
  Thresholds edges_in(std::ptrdiff_t y, std::ptrdiff_t x) {
    Thresholds found{};
    if (!uneven_[grid].at(y, x)) return found;
    if constexpr (grid == 0) {
      const std::uint8_t* centre = pixel(y, x);
      for (std::size_t i = 0; i < found.size(); ++i) {
        const auto at = [&](int dy, int dx) { return selecting[centre[dy * stride_ + dx]][i]; };
        found[i] = is_edge(at(-1, -1), at(-1, 0), at(-1, 1), at(0, -1), at(0, 1), at(1, -1),
                           at(1, 0), at(1, 1));
      }
    } else {
      const BitMap& fine = truth_[grid - 1];
      for (int part = 0; part < 4; ++part) {
        const Thresholds inner = edges_in<grid - 1>(2 * y - fine.height() % 2 + part / 2,
                                                    2 * x - fine.width() % 2 + part % 2);
        for (std::size_t i = 0; i < found.size(); ++i) found[i] |= inner[i];
      }
    }
    if (truth_[grid].at(y, x)) add(found, rises[grid]);
    return found;
  }

  static void add(const Thresholds& found, std::int64_t* rise) {
    for (std::size_t i = 0; i < found.size(); ++i) {
      const Word before = found[i] << 1 | (i ? found[i - 1] >> 63 : 0);
      for (Word flips = found[i] ^ before; flips; flips &= flips - 1) {
        const int bit = std::countr_zero(flips);
        rise[64 * i + bit] += found[i] >> bit & 1 ? 1 : -1;
      }
    }
  }

  const std::vector<BitMap>& truth_;
  std::ptrdiff_t stride_;
  std::vector<std::uint8_t> framed_;  // the levels, in a black frame
  std::vector<BitMap> uneven_;
};

}  // namespace

EdgeGrids::EdgeGrids(const BitMap& truth) : cells_(cells_of(edges(truth))) {
  for (int grid = 0; grid < grids; ++grid) {
    divisors_[grid] = as_float16(as_float16(count(cells_[grid])) + 1);
  }
}

GridShares EdgeGrids::shares(const BitMap& pred) const {
  const auto cells = cells_of(edges(pred));
  GridShares result;
  for (int grid = 0; grid < grids; ++grid) {
    result[grid] = share(grid, count_shared(cells[grid], cells_[grid]));
  }
  return result;
}

std::vector<GridShares> EdgeGrids::shares(const SoftMap& pred) const {
  std::vector<GridShares> result(levels + 1);
  result[0] = shares(~BitMap(pred.height, pred.width));
  const SoftEdges soft(pred, cells_);
  for (int grid = 0; grid < grids; ++grid) {
    std::int64_t found = 0;
    for (int t = 0; t < levels; ++t)
      result[t + 1][grid] = share(grid, found += soft.rises[grid][t]);
  }
  return result;
}

}  // namespace regionkit::foreground
