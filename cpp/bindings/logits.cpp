#include <numeric>

#include "bindings/bindings.hpp"
#include "regionkit/semantic/kernels/argmax.hpp"
#include "regionkit/semantic/upsampling.hpp"

namespace regionkit::bindings {
namespace {

simd::BestClass best_class_kernel(const py::array& scores) {
  const auto& kernels = simd::kernels<simd::ArgmaxKernels>();
  const char type = scores.dtype().char_();
  require(is_buffer(scores) && scores.dtype().byteorder() != '>', "scores is a buffer");
  if (type == 'B') return kernels.of_bytes;
  if (type == 'e') return kernels.of_halves;
  if (type == 'f') return kernels.of_floats;
  require(type == 'd', "scores holds bytes or floats");
  return kernels.of_doubles;
}

Array<std::uint16_t> best_class(const py::array& scores, py::ssize_t axis) {
  const auto find = best_class_kernel(scores);
  const std::size_t classes = scores.shape(axis);
  require(classes >= 1 && classes < 65536, "the classes fit in 16 bits");
  std::vector shape(scores.shape(), scores.shape() + scores.ndim());
  const std::size_t plane =
      std::reduce(shape.begin() + axis + 1, shape.end(), py::ssize_t{1}, std::multiplies());
  shape.erase(shape.begin() + axis);
  Array<std::uint16_t> best(std::move(shape));
  std::uint16_t* out = best.mutable_data();
  // With planes of one pixel, the classes are the last axis: all is then one set of rows.
  const std::size_t pixels = best.size(), batch = plane == 1 ? pixels : plane;
  const std::size_t pixel_bytes = classes * scores.itemsize();
  const auto* in = static_cast<const std::byte*>(scores.data());
  without_gil_if_long(scores.size(), [&] {
    for (std::size_t first = 0; first < pixels; first += batch) {
      check_input(find(in + first * pixel_bytes, classes, batch, plane == 1, out + first),
                  "pred holds NaN");
    }
  });
  return best;
}

// Takes (C, h, w) scores with any strides, and fills (H, W) labels.
template <class Label>
void upsampled_best_class(const py::array& scores, bool align_corners, Array<Label> labels) {
  require(scores.dtype().equal(py::dtype::of<float>()), "scores holds float32");
  require(scores.ndim() == 3 && scores.size() && labels.ndim() == 2 && labels.size(), "two images");
  require(scores.shape(0) - 1 <= std::numeric_limits<Label>::max(), "the labels hold every class");
  const semantic::Logits logits{static_cast<const std::byte*>(scores.data()),
                                scores.shape(0),
                                scores.shape(1),
                                scores.shape(2),
                                scores.strides(0),
                                scores.strides(1),
                                scores.strides(2)};
  const std::size_t height = labels.shape(0), width = labels.shape(1);
  Label* out = labels.mutable_data();
  without_gil([&] {
    check_input(semantic::upsampled_best_class(logits, height, width, align_corners, out),
                "pred holds NaN");
  });
}

}  // namespace

void bind_logits(py::module_ module) {
  module.def("best_class", &best_class);
  module.def("upsampled_best_class", &upsampled_best_class<std::uint8_t>);
  module.def("upsampled_best_class", &upsampled_best_class<std::uint16_t>);
}

}  // namespace regionkit::bindings
