#include "regionkit/consensus/lone_boxes.hpp"

#include <algorithm>

#include "regionkit/consensus/edges.hpp"

namespace regionkit::consensus {
namespace {

constexpr int rounds = 12;
// Everyone starts with this many imagined boxes, from someone who misses more than they invent.
constexpr double prior_boxes = 5, prior_precision = 0.9, prior_recall = 0.75;
// Anyone can overlook an object, so a flawless viewer's silence does not condemn a good author.
constexpr double max_recall = 0.9;

double chance_real(double precision, double recall) {
  const double missed = precision * (1 - std::min(recall, max_recall));
  return summable(missed / (missed + 1 - precision));
}

}  // namespace

std::vector<double> weigh_lone_boxes(std::span<const LoneBox> boxes,
                                     std::span<const Record> records) {
  struct Expected {
    double real, invented, missed;
  };
  std::vector<double> chances(boxes.size(), chance_real(prior_precision, prior_recall));
  for (int round = 0; round < rounds && !boxes.empty(); ++round) {
    std::vector<Expected> expected(records.size());
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      expected[boxes[i].author].real += chances[i];
      expected[boxes[i].author].invented += 1 - chances[i];
      expected[boxes[i].other_viewer].missed += chances[i];
    }
    const auto rate = [](double successes, double failures, double prior) {
      return (successes + prior_boxes * prior) / (successes + failures + prior_boxes);
    };
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      const std::int32_t author = boxes[i].author, other = boxes[i].other_viewer;
      const double precision =
          rate(records[author].matched + expected[author].real,
               records[author].extra + expected[author].invented, prior_precision);
      const double recall = rate(records[other].matched,
                                 records[other].missed + expected[other].missed, prior_recall);
      chances[i] = chance_real(precision, recall);
    }
  }
  return chances;
}

}  // namespace regionkit::consensus
