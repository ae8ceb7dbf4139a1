#include "regionkit/masks/staple.hpp"

#include <cmath>
#include <utility>

#include "regionkit/masks/first_rates.hpp"
#include "regionkit/masks/votes.hpp"
#include "regionkit/masks/winners.hpp"

namespace regionkit::masks {
namespace {

constexpr int max_rounds = 10000;
constexpr double binary_tolerance = 1e-7, multi_label_tolerance = 1e-5;

// P(vote | truth) for each person. Void says nothing, so its factor is 1.
template <std::size_t known>
PersonTable rates_of(const Votes<known>& votes, PersonTable counts) {
  for (std::size_t p = 0; p < votes.people(); ++p) {
    for (std::size_t truth = 0; truth < votes.labels(); ++truth) {
      double sum = 0;
      for (std::size_t k = 0; k < votes.labels(); ++k)
        sum += k == votes.void_place() ? 0 : counts[votes.cell(p, k, truth)];
      for (std::size_t k = 0; k < votes.labels(); ++k) {
        double& entry = counts[votes.cell(p, k, truth)];
        entry = k == votes.void_place() ? 1 : sum > 0 ? entry / sum : 0;
      }
    }
  }
  return counts;
}

// Sets the posteriors, and returns the counts that they lead to expect.
template <std::size_t known>
PersonTable expect(const Votes<known>& votes, const Row<known>& prior, const PersonTable& rates,
                   Staple& found) {
  const TeamTable products = votes.teams().products(rates);
  return votes.count([&](std::size_t pattern, const std::uint8_t* codes, Row<known>& posterior) {
    std::copy_n(prior.begin(), votes.labels(), posterior.begin());
    for (std::size_t team = 0; team < votes.teams().size(); ++team) {
      const double* factors = &products[votes.teams().row(team, codes[team]) * votes.labels()];
      for (std::size_t k = 0; k < votes.labels(); ++k) posterior[k] *= factors[k];
      if (team % 8 == 7) votes.normalise(posterior);  // or a large crowd's product would underflow
    }
    if (!votes.normalise(
            posterior)) {  // the rates rule out every label, so only the votes are left
      votes.count_votes(codes, posterior);
      votes.normalise(posterior);
    }
    std::copy_n(posterior.begin(), votes.labels(), &found.posteriors[pattern * votes.labels()]);
  });
}

template <std::size_t known>
Staple estimate(const Votes<known>& votes) {
  Row<known> prior{};
  // At first, a pixel's true label is shared out as its votes are.
  PersonTable expected =
      votes.count([&](std::size_t pattern, const std::uint8_t* codes, Row<known>& shares) {
        votes.count_votes(codes, shares);
        const auto pixels = votes.patterns().pixels[pattern];
        for (std::size_t k = 0; k < votes.labels(); ++k) prior[k] += shares[k] * pixels;
        votes.normalise(shares);
      });
  votes.normalise(prior);
  const bool is_binary = votes.labels() - (votes.void_place() < votes.labels()) <= 2;
  const double tolerance = is_binary ? binary_tolerance : multi_label_tolerance;
  PersonTable rates = is_binary ? rates_of(votes, expected) : rates_from_majority(votes);

  Staple found;
  found.posteriors.resize(votes.patterns().size() * votes.labels());
  double change = 1;
  for (int round = 0; change >= tolerance && round < max_rounds; ++round) {
    expected = expect(votes, prior, rates, found);
    const PersonTable before = std::exchange(rates, rates_of(votes, expected));
    change = 0;
    for (std::size_t i = 0; i < rates.size(); ++i) {
      change = std::max(change, std::abs(rates[i] - before[i]));
    }
  }
  expect(votes, prior, rates, found);
  found.overlaps.labels = votes.teams().labels();
  found.overlaps.counted = overlaps_of(votes, choose(votes, found));
  found.overlaps.expected = overlaps_of(votes, expected);
  found.rates = std::move(rates);
  return found;
}

}  // namespace

Staple staple(const Patterns& patterns, int void_label, Pacer& pacer) {
  const Teams teams(patterns);
  switch (teams.labels().size()) {
    case 2:
      return estimate(Votes<2>(patterns, teams, void_label, pacer));
    case 3:
      return estimate(Votes<3>(patterns, teams, void_label, pacer));
    case 4:
      return estimate(Votes<4>(patterns, teams, void_label, pacer));
    default:
      return estimate(Votes<0>(patterns, teams, void_label, pacer));
  }
}

}  // namespace regionkit::masks
