#include "regionkit/semantic/boundary.hpp"

#include <algorithm>
#include <vector>

#include "regionkit/semantic/kernels/histogram.hpp"

namespace regionkit::semantic {
namespace {

constexpr std::uint16_t no_band = 0xFFFF;
using Row = std::vector<std::uint16_t>;

// An image's rows of class codes, top to bottom, with `no_band` for pixels that survive erosion.
class BandRows {
 public:
  BandRows(Labels image, std::size_t width, std::size_t radius, Classes classes)
      : image_(image), width_(width), radius_(radius), classes_(classes) {
    for (std::size_t y = 0; y < radius && has_row(y); ++y) track(y);
  }

  Labels next() {
    const std::size_t y = y_++;
    const bool square_fits = has_row(y + radius_);
    if (square_fits) track(y + radius_);
    read(y);
    if (square_fits) erase_interior();
    return {row_.data(), width_, LabelType::u16};
  }

 private:
  bool has_row(std::size_t y) const { return y * width_ < image_.size(); }

  void read(std::size_t y) { image_.slice(y * width_, width_).classify(classes_, row_.data()); }

  // Erodes down the columns: `eroded_` holds a code where the last 2 * radius + 1 rows agree on it.
  void track(std::size_t y) {
    read(y);
    simd::kernels<simd::HistogramKernels>().track_columns(
        row_.data(), width_, static_cast<std::uint16_t>(2 * radius_), no_band, last_.data(),
        repeats_.data(), eroded_.data());
  }

  // Erodes along the row: what is left of a run of it, less `radius` at each end, is interior.
  void erase_interior() {
    std::size_t start = 0, end = 0;
    std::int64_t code = no_band;
    const auto finish_run = [&] {
      if (code < classes_.count && end - start > 2 * radius_) {
        std::fill_n(&row_[start + radius_], end - start - 2 * radius_, no_band);
      }
      start = end;
    };
    const auto extend = [&](auto value, auto length) {
      if (value != code) finish_run();
      code = value;
      end += length;
    };
    for_each_run(extend, Labels(eroded_.data(), width_, LabelType::u16));
    finish_run();
  }

  Labels image_;
  std::size_t width_, radius_, y_ = 0;
  Classes classes_;
  Row row_ = Row(width_), last_ = Row(width_, no_band);
  Row repeats_ = Row(width_), eroded_ = Row(width_);
};

}  // namespace

bool count_bands(Labels pred, Labels truth, std::size_t width, std::size_t radius, Classes classes,
                 std::int64_t* in_both, std::int64_t* in_either) {
  BandRows preds(pred, width, radius, classes), truths(truth, width, radius, classes);
  const int void_code = classes.count, invalid = classes.count + 1;
  bool is_valid = true;
  const auto add = [&](auto p, auto t, auto pixels) {
    is_valid &= p != invalid && t != invalid;
    if (t == void_code) return;
    if (t < classes.count) in_either[t] += pixels;
    if (p < classes.count) (p == t ? in_both : in_either)[p] += pixels;
  };
  for (std::size_t first = 0; first < pred.size() && is_valid; first += width) {
    for_each_run(add, preds.next(), truths.next());
  }
  return is_valid;
}

}  // namespace regionkit::semantic
