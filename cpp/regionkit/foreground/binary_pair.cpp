#include "regionkit/foreground/binary_pair.hpp"

#include "regionkit/base/buffer.hpp"
#include "regionkit/foreground/kernels/binary_maps.hpp"

namespace regionkit::foreground {
namespace {

double pack(AnyPixels map, std::size_t size, std::uint64_t* words) {
  const auto pack_as = [&]<class T>(const T* pixels) {
    return simd::kernels<simd::BinaryMapKernels<T>>().pack_nonzero(pixels, size, words);
  };
  return std::visit(pack_as, map);
}

}  // namespace

BinaryPair count_binary_pair(AnyPixels pred, AnyPixels truth, std::size_t size) {
  const std::size_t words = (size + 63) / 64;
  const Buffer<std::uint64_t> bits(2 * words);
  std::uint64_t *pred_bits = bits.begin(), *truth_bits = pred_bits + words;
  const double pred_level = pack(pred, size, pred_bits),
               truth_level = pack(truth, size, truth_bits);
  const auto set =
      simd::kernels<simd::OverlapKernels>().count_overlap(pred_bits, truth_bits, words);
  const double tp = set.both, fp = set.pred - set.both, fn = set.truth - set.both;
  return {{tp, fp, size - tp - fp - fn, fn}, pred_level, truth_level};
}

}  // namespace regionkit::foreground
