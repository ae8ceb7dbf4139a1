#include "regionkit/foreground/video/object_mask.hpp"

#include <bit>

#include "regionkit/foreground/kernels/byte_maps.hpp"

namespace regionkit::foreground {

ObjectMask::ObjectMask(ImageView<const std::uint8_t> labels)
    : height(labels.height), width(labels.width) {
  const std::ptrdiff_t words = (width + 63) / 64;
  std::vector<std::uint64_t> changes(height * words);
  simd::kernels<simd::ByteMapKernels>().pack_changes(labels.data, height, width, changes.data(),
                                                     words);
  for (std::int32_t y = 0; y < height; ++y) {
    std::uint64_t* row = &changes[y * words];
    row[words - 1] |= std::uint64_t{1} << (width - 1) % 64;
    std::int32_t begin = 0;
    for (std::int32_t i = 0; i < words; ++i) {
      for (std::uint64_t ends = row[i]; ends; ends &= ends - 1) {
        const std::int32_t end = 64 * i + std::countr_zero(ends) + 1;
        if (const std::uint8_t value = labels.row(y)[begin]) runs[value].push_back({y, begin, end});
        begin = end;
      }
    }
  }
}

}  // namespace regionkit::foreground
