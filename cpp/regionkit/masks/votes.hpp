// The sums over the patterns of votes that each step of STAPLE is made of.
#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "regionkit/masks/teams.hpp"

namespace regionkit::masks {

// A number for each label. `known` is how many there are, which speeds up the usual cases, or 0
// for any number.
template <std::size_t known>
using Row = std::array<double, known ? known : byte_values>;

template <std::size_t known>
class Votes {
 public:
  Votes(const Patterns& patterns, const Teams& teams, int void_label, Pacer& pacer)
      : patterns_(patterns), teams_(teams), pacer_(pacer) {
    const auto& all = teams.labels();
    void_ = std::find(all.begin(), all.end(), void_label) - all.begin();
    PersonTable one_vote(people() * labels() * labels());
    for (std::size_t p = 0; p < people(); ++p) {
      for (std::size_t k = 0; k < labels(); ++k) one_vote[cell(p, k, k)] = k != void_;
    }
    votes_ = teams.sums(one_vote);
  }

  const Patterns& patterns() const { return patterns_; }
  const Teams& teams() const { return teams_; }
  std::size_t people() const { return patterns_.people; }
  // Among the labels, or past their end.
  std::size_t void_place() const { return void_; }
  std::size_t labels() const { return known ? known : teams_.labels().size(); }
  std::size_t cell(std::size_t person, std::size_t vote, std::size_t truth) const {
    return (person * labels() + vote) * labels() + truth;
  }

  double total(const Row<known>& row) const {
    return std::accumulate(row.begin(), row.begin() + labels(), 0.0);
  }

  // Returns false, and changes nothing, for a row of zeros.
  bool normalise(Row<known>& row) const {
    const double sum = total(row);
    for (std::size_t k = 0; sum > 0 && k < labels(); ++k) row[k] /= sum;
    return sum > 0;
  }

  // Shares each pattern's pixels among the true labels as `weigh` says, and adds them up by vote.
  template <class Weigh>
  PersonTable count(Weigh weigh) const {
    TeamTable sums = teams_.zeros();
    Row<known> shares{};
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

  void count_votes(const std::uint8_t* codes, Row<known>& votes) const {
    std::fill_n(votes.begin(), labels(), 0);
    for (std::size_t team = 0; team < teams_.size(); ++team) {
      const double* part = &votes_[teams_.row(team, codes[team]) * labels()];
      for (std::size_t k = 0; k < labels(); ++k) votes[k] += part[k];
    }
  }

 private:
  const Patterns& patterns_;
  const Teams& teams_;
  Pacer& pacer_;
  std::size_t void_;
  TeamTable votes_;  // how many of a team voted for each label
};

}  // namespace regionkit::masks
