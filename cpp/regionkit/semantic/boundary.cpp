#include "regionkit/semantic/boundary.hpp"

#include <algorithm>
#include <vector>

#include "regionkit/semantic/kernels/histogram.hpp"

namespace regionkit::semantic {
namespace {

constexpr std::uint16_t no_band = 0xFFFF;

// An image's rows of class codes, top to bottom, with `no_band` for the pixels that survive
// erosion.
class BandRows {
 public:
  BandRows(Labels image, std::size_t width, std::size_t reach, Classes classes)
      : image_(image),
        width_(width),
        reach_(reach),
        classes_(classes),
        row_(width),
        last_(width, no_band),
        repeats_(width),
        steady_(width) {
    for (std::size_t y = 0; y < reach && has_row(y); ++y) track(y);
  }

  Labels next() {
    const std::size_t y = y_++;
    const bool square_fits = has_row(y + reach_);
    if (square_fits) track(y + reach_);
    read(y);
    if (square_fits) erase_interior();
    return {row_.data(), width_, LabelType::u16};
  }

 private:
  bool has_row(std::size_t y) const { return y * width_ < image_.size(); }

  void read(std::size_t y) { image_.slice(y * width_, width_).classify(classes_, row_.data()); }

  // Erodes down the columns: `steady_` holds a code where the last 2 * reach + 1 rows agree on it.
  void track(std::size_t y) {
    read(y);
    simd::kernels<simd::TallyKernels>().track_columns(
        row_.data(), width_, static_cast<std::uint16_t>(2 * reach_), no_band, last_.data(),
        repeats_.data(), steady_.data());
  }

  // Erodes along the row: what is left of a steady run, less `reach` at each end, is interior.
  void erase_interior() {
    std::size_t start = 0, end = 0;
    std::int64_t code = no_band;
    const auto finish_run = [&] {
      if (code < classes_.count && end - start > 2 * reach_) {
        std::fill_n(&row_[start + reach_], end - start - 2 * reach_, no_band);
      }
      start = end;
    };
    const auto extend = [&](auto value, auto length) {
      if (value != code) finish_run();
      code = value;
      end += length;
    };
    for_each_run(extend, Labels(steady_.data(), width_, LabelType::u16));
    finish_run();
  }

  Labels image_;
  std::size_t width_, reach_, y_ = 0;
  Classes classes_;
  std::vector<std::uint16_t> row_, last_, repeats_, steady_;
};

}  // namespace

bool count_bands(Labels pred, Labels truth, std::size_t width, std::size_t reach, Classes classes,
                 std::int64_t* in_both, std::int64_t* in_either) {
  BandRows preds(pred, width, reach, classes), truths(truth, width, reach, classes);
  const int void_code = classes.count, stray = classes.count + 1;
  bool is_valid = true;
  const auto add = [&](auto p, auto t, auto pixels) {
    is_valid &= p != stray && t != stray;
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
