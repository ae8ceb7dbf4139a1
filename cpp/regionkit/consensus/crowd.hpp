// A whole dataset's boxes as flat columns, and an index of them by image.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "regionkit/base/box.hpp"
#include "regionkit/consensus/lists.hpp"

namespace regionkit::consensus {

inline constexpr std::int32_t none = -1;

// Images, people and labels are numbered from 0. Coordinates are finite.
struct Crowd {
  std::span<const Box<double>> boxes;
  std::span<const std::int32_t> images;
  std::span<const std::int32_t> people;  // empty if unknown
  std::span<const std::int32_t> labels;  // empty if unknown; `none` abstains
  std::span<const std::int32_t> seen_images, seen_people;
  std::int32_t image_count, person_count, label_count;

  bool anonymous() const { return person_count == 0; }
};

// One row of a crowd, with its corners in order.
struct Mark {
  Box<double> box;
  std::int32_t person, label, row;
};

// Ties are broken by fingerprints of what people drew, so never by row order or by names.
class CrowdIndex {
 public:
  explicit CrowdIndex(const Crowd& crowd);

  // Replaces `marks` with the image's boxes that have an area, sorted from the left.
  void read_marks(std::int32_t image, std::vector<Mark>& marks) const;

  // For each image, everyone who drew on it or is said to have seen it.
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
