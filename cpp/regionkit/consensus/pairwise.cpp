#include "regionkit/consensus/pairwise.hpp"

#include <algorithm>
#include <numeric>

namespace regionkit::consensus {
namespace {

double f1_of(std::int64_t matched, std::int64_t boxes) {
  return boxes ? 2 * static_cast<double>(matched) / static_cast<double>(boxes) : not_a_number;
}

}  // namespace

PairTally::PairTally(std::int32_t person_count, const Lists<std::int32_t>& viewers)
    : people_(person_count), paired_(person_count), seats_(person_count, none) {
  std::iota(paired_.begin(), paired_.end(), 0);
  if (person_count > max_paired) {
    std::vector<std::int32_t> viewings(person_count);
    for (const std::int32_t person : viewers.items) ++viewings[person];
    std::stable_sort(paired_.begin(), paired_.end(),
                     [&](std::int32_t a, std::int32_t b) { return viewings[a] > viewings[b]; });
    paired_.resize(max_paired);
    std::sort(paired_.begin(), paired_.end());
  }
  for (std::int32_t seat = 0; seat < std::ssize(paired_); ++seat) seats_[paired_[seat]] = seat;
  table_.resize(paired_.size() * paired_.size());
}

void PairTally::add_image(std::span<const std::int32_t> viewers,
                          std::span<const Annotation> annotations,
                          std::span<const UnitMatcher::Pair> matches) {
  const std::size_t width = paired_.size();
  viewers_.clear();
  for (const std::int32_t person : viewers) viewers_.push_back({seats_[person], 0, 0});
  for (const Annotation& annotation : annotations) ++viewers_[annotation.person].boxes;
  for (const UnitMatcher::Pair& match : matches) {
    if (annotations[match.i].label != annotations[match.j].label) continue;
    Viewer &a = viewers_[annotations[match.i].person], &b = viewers_[annotations[match.j].person];
    ++a.matched, ++b.matched;
    if (a.seat != none && b.seat != none) ++table_[a.seat * width + b.seat].matched;
  }
  for (std::size_t at = 0; at < viewers.size(); ++at) {
    Counts& own = people_[viewers[at]];
    // Their own boxes count once for each other viewer, beside those viewers' boxes.
    own.boxes += viewers_[at].boxes * (std::ssize(viewers) - 2) + std::ssize(annotations);
    own.matched += viewers_[at].matched, ++own.images;
  }
  std::erase_if(viewers_, [](const Viewer& viewer) { return viewer.seat == none; });
  for (std::size_t at = 1; at < viewers_.size(); ++at) {
    const Viewer viewer = viewers_[at];
    Counts* row = &table_[viewer.seat * width];
    for (const Viewer& other : std::span(viewers_).first(at)) {
      row[other.seat].boxes += viewer.boxes + other.boxes, ++row[other.seat].images;
    }
  }
}

double PairTally::f1() const {
  std::int64_t matched = 0, boxes = 0;
  for (const Counts& own : people_) matched += own.matched, boxes += own.boxes;
  return f1_of(matched, boxes);
}

std::vector<PairAgreement> PairTally::people() const {
  std::vector<PairAgreement> rows;
  for (std::int32_t person = 0; person < std::ssize(people_); ++person) {
    const Counts& own = people_[person];
    rows.push_back({person, none, f1_of(own.matched, own.boxes), own.images, own.matched});
  }
  return rows;
}

std::vector<PairAgreement> PairTally::pairs() const {
  std::vector<PairAgreement> rows;
  const std::size_t width = paired_.size();
  for (std::size_t row = 0; row < width; ++row) {
    for (std::size_t column = row + 1; column < width; ++column) {
      const Counts &a = table_[row * width + column], &b = table_[column * width + row];
      if (a.images + b.images == 0) continue;
      const std::int64_t matched = a.matched + b.matched;
      rows.push_back({paired_[row], paired_[column], f1_of(matched, a.boxes + b.boxes),
                      a.images + b.images, matched});
    }
  }
  return rows;
}

}  // namespace regionkit::consensus
