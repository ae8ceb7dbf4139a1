#include "regionkit/simd/pack.hpp"

#include <bit>
#include <cstring>

#include "regionkit/simd/vectors.hpp"

namespace regionkit::simd {
namespace {

template <class Item>
[[gnu::always_inline]] inline void copy_rows(Plane in, std::ptrdiff_t column_stride,
                                             std::byte* __restrict out, std::ptrdiff_t out_stride) {
  for (std::ptrdiff_t y = 0; y < in.rows; ++y, out += out_stride) {
    const std::byte* __restrict row = in.data + y * in.row_stride;
    for (std::ptrdiff_t x = 0; x < in.columns; ++x) {
      Item item;
      std::memcpy(&item, row + x * column_stride, sizeof item);
      std::memcpy(out + x * sizeof item, &item, sizeof item);
    }
  }
}

// Turns contiguous columns into rows, a square at a time. The last squares step back to fit.
template <class Item, class Line, std::ptrdiff_t side = Line::size>
void transpose(Plane in, std::byte* out, std::ptrdiff_t out_stride) {
  for (std::ptrdiff_t right = side; right < in.columns + side; right += side) {
    const std::ptrdiff_t x = (right < in.columns ? right : in.columns) - side;
    for (std::ptrdiff_t bottom = side; bottom < in.rows + side; bottom += side) {
      const std::ptrdiff_t y = (bottom < in.rows ? bottom : in.rows) - side;
      Line lines[side], zipped[side];
#pragma GCC unroll 16
      for (int i = 0; i < side; ++i) {
        std::memcpy(&lines[i].data, in.data + (x + i) * in.column_stride + y * sizeof(Item), 16);
      }
#pragma GCC unroll 4
      for (int turned = 1; turned < side; turned *= 2) {
#pragma GCC unroll 8
        for (int i = 0; i < side / 2; ++i) {
          zipped[2 * i] = xsimd::zip_lo(lines[i], lines[i + side / 2]);
          zipped[2 * i + 1] = xsimd::zip_hi(lines[i], lines[i + side / 2]);
        }
#pragma GCC unroll 16
        for (int i = 0; i < side; ++i) lines[i] = zipped[i];
      }
#pragma GCC unroll 16
      for (int i = 0; i < side; ++i) {
        std::memcpy(out + (y + i) * out_stride + x * sizeof(Item), &lines[i].data, 16);
      }
    }
  }
}

template <class Item>
void pack_items(Plane in, std::byte* out, std::ptrdiff_t out_stride) {
  constexpr std::ptrdiff_t item = sizeof(Item), side = 16 / item;
  if (in.row_stride == item && in.rows >= side && in.columns >= side) {
    return transpose<Item, xsimd::make_sized_batch_t<Item, side>>(in, out, out_stride);
  }
  if (in.columns < 8) return copy_rows<Item>(in, in.column_stride, out, out_stride);
  switch (in.column_stride) {  // the compiler vectorises a stride that it knows
    case 0:
      return copy_rows<Item>(in, 0, out, out_stride);
    case -item:
      return copy_rows<Item>(in, -item, out, out_stride);
    case item:
      return copy_rows<Item>(in, item, out, out_stride);
    case 2 * item:
      return copy_rows<Item>(in, 2 * item, out, out_stride);
    case 3 * item:
      return copy_rows<Item>(in, 3 * item, out, out_stride);
    case 4 * item:
      return copy_rows<Item>(in, 4 * item, out, out_stride);
    default:
      return copy_rows<Item>(in, in.column_stride, out, out_stride);
  }
}

void pack(Plane plane, std::size_t item_bytes, void* out, std::ptrdiff_t out_stride) {
  constexpr decltype(&pack_items<char>) by_width[] = {
      pack_items<std::uint8_t>, pack_items<std::uint16_t>, pack_items<std::uint32_t>,
      pack_items<std::uint64_t>};
  by_width[std::countr_zero(item_bytes)](plane, static_cast<std::byte*>(out), out_stride);
}

}  // namespace

REGIONKIT_PROVIDE(PackKernels, {pack})

}  // namespace regionkit::simd
