#include "regionkit/consensus/crowd.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>
#include <utility>

namespace regionkit::consensus {
namespace {

std::uint64_t mixed(std::uint64_t bits) {
  bits = (bits ^ bits >> 32) * 0x9E3779B97F4A7C15;
  return bits ^ bits >> 29;
}

std::uint64_t fingerprint(const Box<double>& drawn) {
  const Box<double> box = upright(drawn);
  std::uint64_t print = 1;
  for (const double edge : {box.x1, box.y1, box.x2, box.y2}) {
    print = mixed(print + std::bit_cast<std::uint64_t>(edge + 0.0));  // -0 becomes 0
  }
  return print;
}

}  // namespace

Lists<std::int32_t> list_viewers(const Crowd& crowd, const Lists<std::int32_t>& rows) {
  Lists<std::int32_t> viewings, viewers;
  sort_positions(crowd.seen_images, crowd.image_count, viewings);
  viewers.items.resize(crowd.people.size() + crowd.seen_people.size());
  std::vector<std::int32_t> last_seen(crowd.person_count, none);
  std::int32_t count = 0;
  for (std::int32_t image = 0; image < crowd.image_count; ++image) {
    const auto add_viewer = [&](std::int32_t person) {
      viewers.items[count] = person;
      count += std::exchange(last_seen[person], image) != image;
    };
    for (const std::int32_t row : rows[image]) add_viewer(crowd.people[row]);
    for (const std::int32_t row : viewings[image]) add_viewer(crowd.seen_people[row]);
    viewers.starts.push_back(count);
  }
  viewers.items.resize(count);
  return viewers;
}

CrowdIndex::CrowdIndex(const Crowd& crowd) : crowd_(crowd), fingerprints_(crowd.person_count) {
  sort_positions(crowd.images, crowd.image_count, rows_);
  if (crowd.anonymous()) return;

  viewers_ = list_viewers(crowd, rows_);
  std::vector<std::uint64_t> prints;
  for (std::int32_t image = 0; image < crowd.image_count; ++image) {
    const std::span<const std::int32_t> rows = rows_[image];
    prints.resize(rows.size());
    std::uint64_t whole_image = 1;
    for (std::size_t at = 0; at < rows.size(); ++at) {
      whole_image += prints[at] = fingerprint(crowd.boxes[rows[at]]);
    }
    for (std::size_t at = 0; at < rows.size(); ++at) {
      const std::uint64_t print = mixed(whole_image + prints[at]);
      Fingerprint& own = fingerprints_[crowd.people[rows[at]]];
      own.boxes += print;
      if (!crowd.labels.empty()) own.labels += mixed(print + crowd.labels[rows[at]]);
    }
    for (const std::int32_t person : viewers_[image])
      fingerprints_[person].boxes += mixed(whole_image);
  }
}

void CrowdIndex::read_annotations(std::int32_t image, std::vector<Annotation>& annotations) const {
  annotations.clear();
  for (const std::int32_t row : rows_[image]) {
    const Box<double> box = upright(crowd_.boxes[row]);
    if (!has_area(box)) continue;
    annotations.push_back({box, crowd_.anonymous() ? none : crowd_.people[row],
                           crowd_.labels.empty() ? none : crowd_.labels[row], row});
  }
  const auto tie_break = [&](const Annotation& annotation) {
    const Fingerprint own =
        annotation.person == none ? Fingerprint{} : fingerprints_[annotation.person];
    return std::tuple(annotation.box.y1, annotation.box.x2, annotation.box.y2, own.boxes,
                      own.labels, annotation.label, annotation.person);
  };
  std::sort(annotations.begin(), annotations.end(), [&](const Annotation& a, const Annotation& b) {
    return a.box.x1 != b.box.x1 ? a.box.x1 < b.box.x1 : tie_break(a) < tie_break(b);
  });
}

}  // namespace regionkit::consensus
