#include "regionkit/consensus/alpha.hpp"

#include <algorithm>

namespace regionkit::consensus {
namespace {

// Where everyone gave one and the same value, chance explains it too. That counts as agreement.
double alpha_of(double values, double observed, double expected) {
  return observed == 0 ? 1 : 1 - (values - 1) * observed / expected;
}

double unlike_pairs(double count, double values) { return count * (values - count); }

}  // namespace

double AlphaTally::add_image(std::span<const Annotation> annotations,
                             const Lists<std::int32_t>& units, std::int64_t viewers) {
  const double weight = 1 / static_cast<double>(viewers - 1);
  std::int64_t unit_count = 0, disagreeing = 0;
  for (std::int32_t unit = 0; unit < units.size(); ++unit) {
    if (units[unit].empty()) continue;
    disagreeing += add_unit(annotations, units[unit], viewers, weight);
    ++unit_count;
  }
  // On an empty image everyone agrees that nothing is there, which is one unit.
  const auto values = static_cast<double>(std::max<std::int64_t>(unit_count, 1) * viewers);
  double expected = unlike_pairs(static_cast<double>(annotations.size()), values);  // of "missed"
  for (const Annotation& annotation : annotations) {
    const std::int64_t count = std::exchange(label(annotation.label).in_image, 0);
    expected += unlike_pairs(static_cast<double>(count), values);
  }
  const double observed = static_cast<double>(disagreeing) / static_cast<double>(viewers - 1);
  values_ += values, disagreement_ += observed;
  return alpha_of(values, observed, expected);
}

std::int64_t AlphaTally::add_unit(std::span<const Annotation> annotations,
                                  std::span<const std::int32_t> unit, std::int64_t viewers,
                                  double weight) {
  given_.clear();
  for (const std::int32_t i : unit) {
    if (label(annotations[i].label).in_unit++ == 0) given_.push_back(annotations[i].label);
  }
  const std::int64_t drew = std::ssize(unit), missed = viewers - drew;
  std::int64_t disagreeing = missed * drew;
  for (std::size_t at = 0; at < given_.size(); ++at) {
    Label& own = label(given_[at]);
    const std::int64_t count = std::exchange(own.in_unit, 0);
    own.in_image += count, own.boxes += count;
    own.confirmed += count * (count - 1);
    own.relabelled += count * (drew - count);
    own.missed += count * missed;
    own.disagreement += static_cast<double>(count * (viewers - count)) * weight;
    disagreeing += count * (viewers - count);
    for (const std::int32_t other : std::span(given_).subspan(at + 1)) {
      confusions_[std::minmax(given_[at], other)] += count * label(other).in_unit;
    }
  }
  return disagreeing;
}

double AlphaTally::alpha() const {
  double boxes = 0, expected = 0;
  for (const Label& own : labels_) {
    boxes += static_cast<double>(own.boxes);
    expected += unlike_pairs(static_cast<double>(own.boxes), values_);
  }
  expected += unlike_pairs(boxes, values_);
  return values_ > 0 ? alpha_of(values_, disagreement_, expected) : not_a_number;
}

std::vector<ClassAgreement> AlphaTally::classes() const {
  std::vector<ClassAgreement> classes;
  for (std::int32_t at = 0; at < std::ssize(labels_); ++at) {
    const Label& own = labels_[at];
    if (own.boxes == 0) continue;
    const auto share = [&](std::int64_t pairs) {
      return static_cast<double>(pairs) /
             static_cast<double>(own.confirmed + own.relabelled + own.missed);
    };
    const double expected = unlike_pairs(static_cast<double>(own.boxes), values_);
    classes.push_back({at + none, alpha_of(values_, own.disagreement, expected), own.boxes,
                       share(own.confirmed), share(own.relabelled), share(own.missed)});
  }
  return classes;
}

std::vector<Confusion> AlphaTally::confusions() const {
  std::vector<Confusion> rows;
  for (const auto& [labels, count] : confusions_) {
    rows.push_back({labels.first, labels.second, count});
  }
  return rows;
}

}  // namespace regionkit::consensus
