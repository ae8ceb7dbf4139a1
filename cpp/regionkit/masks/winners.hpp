// From STAPLE's posteriors to each pattern's label, and each person's overlap with the result.
#pragma once

#include "regionkit/masks/staple.hpp"
#include "regionkit/masks/votes.hpp"

namespace regionkit::masks {

// Rounding depends on the order of the people, and must not settle a tie.
inline constexpr double tie_tolerance = 1e-9;

// Sets the winners, and returns the counts against them.
template <std::size_t known>
PersonTable choose(const Votes<known>& votes, Staple& found) {
  Row<known> tally{};
  return votes.count([&](std::size_t pattern, const std::uint8_t* codes, Row<known>& won) {
    votes.count_votes(codes, tally);
    const double judged = votes.total(tally);
    double* first = &found.posteriors[pattern * votes.labels()];
    double* last = first + votes.labels();
    const double least = *std::max_element(first, last) * (1 - tie_tolerance);
    const auto is_best = [&](double posterior) { return posterior >= least; };
    const std::size_t winner =
        judged ? std::find_if(first, last, is_best) - first : votes.void_place();
    if (judged && std::count_if(first, last, is_best) > 1) {
      found.overlaps.tied += static_cast<std::int64_t>(votes.patterns().pixels[pattern]);
    }
    found.winners.push_back(votes.teams().labels()[winner]);
    found.dissent.push_back(static_cast<std::uint16_t>(judged - tally[winner]));
    for (std::size_t k = 0; k < votes.labels(); ++k) won[k] = k == winner;
  });
}

template <std::size_t known>
std::vector<Overlap> overlaps_of(const Votes<known>& votes, const PersonTable& counts) {
  std::vector<Overlap> overlaps;
  for (std::size_t label = 0; label < votes.labels(); ++label) {
    for (std::size_t p = 0; p < votes.people(); ++p) {
      Overlap overlap{0, 0, counts[votes.cell(p, label, label)]};
      for (std::size_t k = 0; k < votes.labels(); ++k) {
        overlap.drawn += counts[votes.cell(p, label, k)];
        overlap.merged += k == votes.void_place() ? 0 : counts[votes.cell(p, k, label)];
      }
      overlaps.push_back(overlap);
    }
  }
  return overlaps;
}

}  // namespace regionkit::masks
