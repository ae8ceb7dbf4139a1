#include "regionkit/surfaces/kernels/points.hpp"

#include <bit>
#include <limits>

#include "regionkit/simd/vectors.hpp"

namespace regionkit::simd {
namespace {

using Floats = xsimd::batch<float>;
using Doubles = xsimd::batch<double>;
using Tags = xsimd::batch<std::int32_t>;
constexpr std::size_t lanes = Floats::size;
constexpr float infinity = std::numeric_limits<float>::infinity();

#if XSIMD_WITH_AVX512F
Floats to_front(Floats values, unsigned chosen) {
  return _mm512_mask_compress_ps(values, static_cast<__mmask16>(chosen), values);
}
#else
// For each choice of lanes, the chosen ones in order.
struct Orders {
  std::uint32_t of[1 << lanes][lanes] = {};

  constexpr Orders() {
    for (unsigned chosen = 0; chosen < 1 << lanes; ++chosen) {
      for (unsigned lane = 0, count = 0; lane < lanes; ++lane) {
        if (chosen >> lane & 1) of[chosen][count++] = lane;
      }
    }
  }
};
constexpr Orders orders;

Floats to_front(Floats values, unsigned chosen) {
  const auto order = xsimd::batch<std::uint32_t>::load_unaligned(orders.of[chosen]);
#if XSIMD_WITH_AVX2
  return _mm256_permutevar8x32_ps(values, order);  // xsimd's form takes five instructions
#else
  return xsimd::swizzle(values, order);
#endif
}
#endif

Floats load(const Points& points, int column, std::size_t at) {
  return Floats::load_unaligned(points.columns[column] + at);
}

// `is_chosen` tests the vector of points that starts at a position.
template <class Test>
void take(const Points from, Points& out, Test is_chosen) {
  const Points to = out;  // a copy, which the stores cannot alias
  std::size_t count = 0;
  for (std::size_t at = 0; at < from.count; at += lanes) {
    auto chosen = static_cast<unsigned>(is_chosen(at).mask());
    if (from.count - at < lanes) chosen &= (1u << (from.count - at)) - 1;
    for (int column = 0; column < 4; ++column) {
      to_front(load(from, column, at), chosen).store_unaligned(to.columns[column] + count);
    }
    count += std::popcount(chosen);
  }
  for (int column = 0; column < 4; ++column) {
    const Floats first(to.columns[column][0]);
    for (std::size_t at = 0; at < point_padding; at += lanes) {
      first.store_unaligned(to.columns[column] + count + at);
    }
  }
  out.count = count;
}

void take_half(const Points& queries, int axis, float middle, bool above, Points& out) {
  const float* column = queries.columns[axis];
  const Floats::batch_bool_type wanted(above);
  take(queries, out, [&](std::size_t at) {
    return (Floats::load_unaligned(column + at) > Floats(middle)) == wanted;
  });
}

PointBounds bounds(const Points& points) {
  PointBounds box;
  for (int axis = 0; axis < 3; ++axis) {
    Floats low = load(points, axis, 0), high = low;
    for (std::size_t at = lanes; at < points.count; at += lanes) {
      low = xsimd::min(low, load(points, axis, at));
      high = xsimd::max(high, load(points, axis, at));
    }
    box.low[axis] = xsimd::reduce_min(low);
    box.high[axis] = xsimd::reduce_max(high);
  }
  return box;
}

void take_candidates(const Points& all, const PointBounds& box, const float* scale, Points& out) {
  const Points targets = all;
  Floats low[3], high[3], centre[3], scales[3], reach[3];
  for (int axis = 0; axis < 3; ++axis) {
    low[axis] = box.low[axis];
    high[axis] = box.high[axis];
    centre[axis] = (box.low[axis] + box.high[axis]) / 2;
    scales[axis] = scale[axis];
    reach[axis] = (box.high[axis] - box.low[axis]) * scale[axis];
  }
  const auto from_centre = [&](std::size_t at) {
    const auto along = [&](int axis) {
      const Floats gap = load(targets, axis, at) - centre[axis];
      return gap * gap * scales[axis];
    };
    return along(0) + along(1) + along(2);
  };

  // The rival is a target near the centre. Any would be right, so of many, a sample is tried.
  Floats least(infinity), least_at(0);
  for (std::size_t at = 0; at < targets.count; at += lanes * (1 + targets.count / 512)) {
    const Floats square = from_centre(at);
    least_at = xsimd::select(square < least, Floats(static_cast<float>(at)), least_at);
    least = xsimd::min(least, square);
  }
  const Floats rival_square(xsimd::reduce_min(least));
  const int lane = std::countr_zero((least == rival_square).mask());
  const std::size_t rival_at = static_cast<std::size_t>(least_at.get(lane)) + lane;
  const Floats rival[] = {targets.columns[0][rival_at], targets.columns[1][rival_at],
                          targets.columns[2][rival_at]};

  // A target is hidden if the whole box lies beyond a neighbour that is a target too.
  const auto is_hidden = [&](std::size_t at) {
    const auto towards_box = [&](int axis) {
      const Floats place = load(targets, axis, at);
      const auto bit_if = [](Floats::batch_bool_type is_set, int bit) {
        const Tags all_or_none = xsimd::bitwise_cast(xsimd::batch_bool_cast<std::int32_t>(is_set));
        return all_or_none & Tags(1 << bit);
      };
      return bit_if(place > high[axis], 2 * axis) | bit_if(place < low[axis], 2 * axis + 1);
    };
    const Tags neighbours = xsimd::to_int(load(targets, 3, at));
    const Tags hiding = neighbours & (towards_box(0) | towards_box(1) | towards_box(2));
    return xsimd::batch_bool_cast<float>(hiding != Tags(0));
  };

  // A target's squared distance less the rival's is linear in the query, so it is least at a
  // corner of the box. The margin covers the rounding of floats, which keeps the search exact.
  take(targets, out, [&](std::size_t at) {
    const auto gain = [&](int axis) {
      return xsimd::abs(load(targets, axis, at) - rival[axis]) * reach[axis];
    };
    const auto is_close = from_centre(at) * 0.999998f <= rival_square + gain(0) + gain(1) + gain(2);
    return is_close & !is_hidden(at);
  });
}

void try_all(const Points& queries, const Points& targets, const double* spacing, double* squares) {
  constexpr std::size_t half = Doubles::size;
  const Doubles sizes[] = {spacing[0], spacing[1], spacing[2]};
  for (std::size_t first = 0; first < queries.count; first += lanes) {
    double wide[3][lanes], found[lanes];
    for (int axis = 0; axis < 3; ++axis) {
      for (std::size_t i = 0; i < lanes; ++i) wide[axis][i] = queries.columns[axis][first + i];
    }
    Doubles least[] = {infinity, infinity};
    for (std::size_t at = 0; at < targets.count; ++at) {
      const auto along = [&](int axis, std::size_t lane) {
        const double target = targets.columns[axis][at];
        const Doubles gap = (Doubles::load_unaligned(wide[axis] + lane) - target) * sizes[axis];
        return gap * gap;
      };
      least[0] = xsimd::min(least[0], along(0, 0) + along(1, 0) + along(2, 0));
      least[1] = xsimd::min(least[1], along(0, half) + along(1, half) + along(2, half));
    }
    least[0].store_unaligned(found);
    least[1].store_unaligned(found + half);
    for (std::size_t i = 0; i < lanes; ++i) {
      double& square = squares[static_cast<std::int32_t>(queries.columns[3][first + i])];
      square = found[i] < square ? found[i] : square;
    }
  }
}

}  // namespace

REGIONKIT_PROVIDE(PointKernels, {take_half, bounds, take_candidates, try_all})

}  // namespace regionkit::simd
