// A binary map as runs of set pixels, and the connected components that they form.
#pragma once

#include <span>
#include <vector>

#include "regionkit/base/box.hpp"
#include "regionkit/foreground/bit_map.hpp"

namespace regionkit::foreground {

using simd::Span;

class Runs {
 public:
  explicit Runs(const BitMap& map);

  std::ptrdiff_t height() const { return std::ssize(first_) - 1; }
  std::size_t size() const { return runs_.size(); }

  // The columns of each run in a row, from the left.
  std::span<const Span> in_row(std::ptrdiff_t y) const {
    return {runs_.data() + first_[y], runs_.data() + first_[y + 1]};
  }

  // Those of them that end after column x.
  std::span<const Span> after(std::ptrdiff_t y, std::uint32_t x) const;

  // Runs are numbered row after row.
  std::int32_t number(const Span& run) const { return &run - runs_.data(); }

 private:
  std::vector<Span> runs_;
  std::vector<std::uint32_t> first_;
};

struct Component {
  Box<std::int32_t> box;
  std::int32_t first_x;  // where its top row starts
  std::int32_t area;
};

struct Components {
  std::vector<Component> all;        // in the order of their first pixels
  std::vector<std::int32_t> of_run;  // places in `all`
};

enum class Touching { by_sides, by_corners_too };

Components components(const Runs& runs, Touching touching);

}  // namespace regionkit::foreground
