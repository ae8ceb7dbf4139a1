#include "regionkit/masks/staple.hpp"

#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "regionkit/masks/teams.hpp"

namespace regionkit::masks {
namespace {

constexpr int max_rounds = 10000;
constexpr double binary_tolerance = 1e-7, multi_label_tolerance = 1e-5;
// Rounding depends on the order of the people, and must not settle a tie.
constexpr double tie_tolerance = 1e-9;

// `known` is the number of labels, which speeds up the usual cases, or 0 for any number.
template <std::size_t known>
class Estimator {
 public:
  Estimator(const Patterns& patterns, const Teams& teams, int void_label, Pacer& pacer)
      : patterns_(patterns), teams_(teams), pacer_(pacer), people_(patterns.people) {
    const auto& all = teams.labels();
    void_ = std::find(all.begin(), all.end(), void_label) - all.begin();
    is_binary_ = labels() - (void_ < labels()) <= 2;
    found_.overlaps.labels = all;
    found_.posteriors.resize(patterns.size() * labels());
  }

  Staple run() && {
    PersonTable rates = start();
    const double tolerance = is_binary_ ? binary_tolerance : multi_label_tolerance;
    PersonTable expected;
    double change = 1;
    for (int round = 0; change >= tolerance && round < max_rounds; ++round) {
      expected = expect(rates);
      const PersonTable before = std::exchange(rates, rates_of(expected));
      change = 0;
      for (std::size_t i = 0; i < rates.size(); ++i) {
        change = std::max(change, std::abs(rates[i] - before[i]));
      }
    }
    expect(rates);
    found_.overlaps.counted = overlaps_of(choose());
    found_.overlaps.expected = overlaps_of(expected);
    found_.rates = std::move(rates);
    return std::move(found_);
  }

 private:
  using Row = std::array<double, known ? known : byte_values>;

  std::size_t labels() const { return known ? known : teams_.labels().size(); }
  std::size_t cell(std::size_t person, std::size_t vote, std::size_t truth) const {
    return (person * labels() + vote) * labels() + truth;
  }

  double total(const Row& row) const {
    return std::accumulate(row.begin(), row.begin() + labels(), 0.0);
  }

  // Returns false, and changes nothing, for a row of zeros.
  bool normalise(Row& row) const {
    const double sum = total(row);
    for (std::size_t k = 0; sum > 0 && k < labels(); ++k) row[k] /= sum;
    return sum > 0;
  }

  // Shares each pattern's pixels among the true labels as `weigh` says, and adds them up by vote.
  template <class Weigh>
  PersonTable count(Weigh weigh) {
    TeamTable sums = teams_.zeros();
    Row shares{};
    for (std::size_t pattern = 0; pattern < patterns_.size(); ++pattern) {
      const std::uint8_t* codes = teams_.codes_of(pattern);
      weigh(pattern, codes, shares);
      for (std::size_t k = 0; k < labels(); ++k) shares[k] *= patterns_.pixels[pattern];
      for (std::size_t team = 0; team < teams_.size(); ++team) {
        double* sum = &sums[teams_.row(team, codes[team]) * labels()];
        for (std::size_t k = 0; k < labels(); ++k) sum[k] += shares[k];
      }
      pacer_.did(teams_.size() * labels());
    }
    return teams_.by_person(std::move(sums));
  }

  void count_votes(const std::uint8_t* codes, Row& votes) const {
    std::fill_n(votes.begin(), labels(), 0);
    for (std::size_t team = 0; team < teams_.size(); ++team) {
      const double* part = &votes_[teams_.row(team, codes[team]) * labels()];
      for (std::size_t k = 0; k < labels(); ++k) votes[k] += part[k];
    }
  }

  // Sets the prior, and returns the first rates.
  PersonTable start() {
    PersonTable one_vote(people_ * labels() * labels());
    for (std::size_t p = 0; p < people_; ++p) {
      for (std::size_t k = 0; k < labels(); ++k) one_vote[cell(p, k, k)] = k != void_;
    }
    votes_ = teams_.sums(one_vote);
    PersonTable counts = count([&](std::size_t pattern, const std::uint8_t* codes, Row& shares) {
      count_votes(codes, shares);
      for (std::size_t k = 0; k < labels(); ++k) prior_[k] += shares[k] * patterns_.pixels[pattern];
      normalise(shares);
    });
    normalise(prior_);
    return is_binary_ ? rates_of(std::move(counts)) : rates_from_majority();
  }

  // Marks the labels with the most votes, and tells whether three people or more are tied.
  bool find_leaders(const std::uint8_t* codes, Row& leads) const {
    count_votes(codes, leads);
    const double judged = total(leads);
    const double most = *std::max_element(leads.begin(), leads.begin() + labels());
    for (std::size_t k = 0; k < labels(); ++k) leads[k] = leads[k] == most && most > 0;
    return judged > 2 && total(leads) > 1;
  }

  // Where its vote is tied, ITK counts a person's label v as v + 1, on a true 0. The rounds can
  // settle elsewhere from another start, so we do the same. Only a tie of two people is shared
  // among its labels: there, that count would turn a dispute over two classes into background.
  PersonTable rates_from_majority() {
    PersonTable counts = count([&](std::size_t, const std::uint8_t* codes, Row& shares) {
      if (find_leaders(codes, shares)) std::fill_n(shares.begin(), labels(), 0);
      normalise(shares);
    });
    const PersonTable ties = count([&](std::size_t, const std::uint8_t* codes, Row& shares) {
      const bool is_tied = find_leaders(codes, shares);
      std::fill_n(shares.begin(), labels(), is_tied);
    });
    const auto& all = teams_.labels();
    for (std::size_t k = 1; k < labels() && all[0] == 0 && void_ != 0; ++k) {
      if (all[k] != all[k - 1] + 1 || k - 1 == void_) continue;
      for (std::size_t p = 0; p < people_; ++p) counts[cell(p, k, 0)] += ties[cell(p, k - 1, 0)];
    }

    // ITK's first rates add up to 1 over the true labels, and not over the votes.
    for (std::size_t at = 0; at < people_ * labels(); ++at) {
      Row row{};
      std::copy_n(&counts[at * labels()], labels(), row.begin());
      normalise(row);
      if (at % labels() == void_) row.fill(1);
      std::copy_n(row.begin(), labels(), &counts[at * labels()]);
    }
    return counts;
  }

  // P(vote | truth) for each person. Void says nothing, so its factor is 1.
  PersonTable rates_of(PersonTable counts) const {
    for (std::size_t p = 0; p < people_; ++p) {
      for (std::size_t truth = 0; truth < labels(); ++truth) {
        double sum = 0;
        for (std::size_t k = 0; k < labels(); ++k)
          sum += k == void_ ? 0 : counts[cell(p, k, truth)];
        for (std::size_t k = 0; k < labels(); ++k) {
          double& entry = counts[cell(p, k, truth)];
          entry = k == void_ ? 1 : sum > 0 ? entry / sum : 0;
        }
      }
    }
    return counts;
  }

  // Sets the posteriors, and returns the counts that they lead to expect.
  PersonTable expect(const PersonTable& rates) {
    const TeamTable products = teams_.products(rates);
    return count([&](std::size_t pattern, const std::uint8_t* codes, Row& posterior) {
      std::copy_n(prior_.begin(), labels(), posterior.begin());
      for (std::size_t team = 0; team < teams_.size(); ++team) {
        const double* factors = &products[teams_.row(team, codes[team]) * labels()];
        for (std::size_t k = 0; k < labels(); ++k) posterior[k] *= factors[k];
        if (team % 8 == 7) normalise(posterior);  // or a large crowd's product would underflow
      }
      if (!normalise(posterior)) {  // the rates rule out every label, so only the votes are left
        count_votes(codes, posterior);
        normalise(posterior);
      }
      std::copy_n(posterior.begin(), labels(), &found_.posteriors[pattern * labels()]);
    });
  }

  // Sets the winners, and returns the counts against them.
  PersonTable choose() {
    Row votes{};
    return count([&](std::size_t pattern, const std::uint8_t* codes, Row& won) {
      count_votes(codes, votes);
      const double judged = total(votes);
      double* first = &found_.posteriors[pattern * labels()];
      double* last = first + labels();
      const double least = *std::max_element(first, last) * (1 - tie_tolerance);
      const auto is_best = [&](double posterior) { return posterior >= least; };
      const std::size_t winner = judged ? std::find_if(first, last, is_best) - first : void_;
      if (judged && std::count_if(first, last, is_best) > 1) {
        found_.overlaps.tied += static_cast<std::int64_t>(patterns_.pixels[pattern]);
      }
      found_.winners.push_back(teams_.labels()[winner]);
      found_.dissent.push_back(static_cast<std::uint16_t>(judged - votes[winner]));
      for (std::size_t k = 0; k < labels(); ++k) won[k] = k == winner;
    });
  }

  std::vector<Overlap> overlaps_of(const PersonTable& counts) const {
    std::vector<Overlap> overlaps;
    for (std::size_t label = 0; label < labels(); ++label) {
      for (std::size_t p = 0; p < people_; ++p) {
        Overlap overlap{0, 0, counts[cell(p, label, label)]};
        for (std::size_t k = 0; k < labels(); ++k) {
          overlap.drawn += counts[cell(p, label, k)];
          overlap.merged += k == void_ ? 0 : counts[cell(p, k, label)];
        }
        overlaps.push_back(overlap);
      }
    }
    return overlaps;
  }

  const Patterns& patterns_;
  const Teams& teams_;
  Pacer& pacer_;
  std::size_t people_;
  std::size_t void_;  // its place among the labels, or past their end
  bool is_binary_;
  TeamTable votes_;  // how many of a team voted for each label
  Row prior_{};
  Staple found_;
};

}  // namespace

Staple staple(const Patterns& patterns, int void_label, Pacer& pacer) {
  const Teams teams(patterns);
  switch (teams.labels().size()) {
    case 2:
      return Estimator<2>(patterns, teams, void_label, pacer).run();
    case 3:
      return Estimator<3>(patterns, teams, void_label, pacer).run();
    case 4:
      return Estimator<4>(patterns, teams, void_label, pacer).run();
    default:
      return Estimator<0>(patterns, teams, void_label, pacer).run();
  }
}

}  // namespace regionkit::masks
