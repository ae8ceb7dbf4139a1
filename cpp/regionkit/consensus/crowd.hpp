// A whole dataset's boxes as flat columns, and an index of them by image.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "regionkit/base/box.hpp"
#include "regionkit/consensus/lists.hpp"
#include "regionkit/consensus/rotated.hpp"

namespace regionkit::consensus {

inline constexpr std::int32_t none = -1;
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

// Images, people and labels are numbered from 0. Coordinates are finite.
struct Crowd {
  std::span<const Box<double>> boxes;
  std::span<const Quadrilateral> rotated;  // the rectangle in each box, or NaN; empty if none
  std::span<const std::int32_t> images;
  std::span<const std::int32_t> people;  // empty if unknown
  std::span<const std::int32_t> labels;  // empty if unknown; `none` abstains
  std::span<const std::int32_t> seen_images, seen_people;
  std::int32_t image_count, person_count, label_count;

  bool anonymous() const { return person_count == 0; }
};

inline Box<double> upright(const Box<double>& box) {
  return {std::min(box.x1, box.x2), std::min(box.y1, box.y2), std::max(box.x1, box.x2),
          std::max(box.y1, box.y2)};
}

// A side as short as a rounding error counts as none: sizes are divided by.
inline bool has_area(const Box<double>& box) {
  constexpr double rounding = 1e-14;
  return box.width() > rounding * (1 + std::abs(box.x1)) &&
         box.height() > rounding * (1 + std::abs(box.y1));
}

// One row of a crowd, with its corners in order.
struct Annotation {
  Box<double> box;
  std::int32_t person, label, row;
};

// The IoU of two annotations' boxes. If both are rotated rectangles, these must overlap as much.
inline double overlap_of(const Crowd& crowd, const Annotation& a, const Annotation& b) {
  const double upright = iou(a.box, b.box);
  if (crowd.rotated.empty()) return upright;
  const Quadrilateral &p = crowd.rotated[a.row], &q = crowd.rotated[b.row];
  return std::isnan(p[0].x + q[0].x) ? upright : std::min(upright, iou(p, q));
}

// For each image, everyone who drew on it or is said to have seen it. `rows` lists its rows.
Lists<std::int32_t> list_viewers(const Crowd& crowd, const Lists<std::int32_t>& rows);

// Ties are broken by fingerprints of what people drew, so never by row order or by names.
class CrowdIndex {
 public:
  explicit CrowdIndex(const Crowd& crowd);

  // Replaces `annotations` with the image's boxes that have an area, sorted from the left.
  void read_annotations(std::int32_t image, std::vector<Annotation>& annotations) const;

  const Lists<std::int32_t>& viewers() const { return viewers_; }

 private:
  // Labels are numbered by name, so they decide only between people who drew the same.
  struct Fingerprint {
    std::uint64_t boxes, labels;
  };

  const Crowd& crowd_;
  Lists<std::int32_t> rows_, viewers_;
  std::vector<Fingerprint> fingerprints_;
};

}  // namespace regionkit::consensus
