// Where STAPLE starts from when there are more than two labels.
#pragma once

#include "regionkit/masks/votes.hpp"

namespace regionkit::masks {

// Marks the labels with the most votes, and tells whether three people or more are tied.
template <std::size_t known>
bool find_leaders(const Votes<known>& votes, const std::uint8_t* codes, Row<known>& leads) {
  votes.count_votes(codes, leads);
  const double judged = votes.total(leads);
  const double most = *std::max_element(leads.begin(), leads.begin() + votes.labels());
  for (std::size_t k = 0; k < votes.labels(); ++k) leads[k] = leads[k] == most && most > 0;
  return judged > 2 && votes.total(leads) > 1;
}

// Where its vote is tied, ITK counts a person's label v as v + 1, on a true 0. The rounds can
// settle elsewhere from another start, so we do the same. Only a tie of two people is shared
// among its labels: there, that count would turn a dispute over two classes into background.
template <std::size_t known>
PersonTable rates_from_majority(const Votes<known>& votes) {
  PersonTable counts = votes.count([&](std::size_t, const std::uint8_t* codes, Row<known>& shares) {
    if (find_leaders(votes, codes, shares)) std::fill_n(shares.begin(), votes.labels(), 0);
    votes.normalise(shares);
  });
  const PersonTable ties =
      votes.count([&](std::size_t, const std::uint8_t* codes, Row<known>& shares) {
        const bool is_tied = find_leaders(votes, codes, shares);
        std::fill_n(shares.begin(), votes.labels(), is_tied);
      });
  const auto& all = votes.teams().labels();
  for (std::size_t k = 1; k < votes.labels() && all[0] == 0 && votes.void_place() != 0; ++k) {
    if (all[k] != all[k - 1] + 1 || k - 1 == votes.void_place()) continue;
    for (std::size_t p = 0; p < votes.people(); ++p)
      counts[votes.cell(p, k, 0)] += ties[votes.cell(p, k - 1, 0)];
  }

  // ITK's first rates add up to 1 over the true labels, and not over the votes.
  for (std::size_t at = 0; at < votes.people() * votes.labels(); ++at) {
    Row<known> row{};
    std::copy_n(&counts[at * votes.labels()], votes.labels(), row.begin());
    votes.normalise(row);
    if (at % votes.labels() == votes.void_place()) row.fill(1);
    std::copy_n(row.begin(), votes.labels(), &counts[at * votes.labels()]);
  }
  return counts;
}

}  // namespace regionkit::masks
