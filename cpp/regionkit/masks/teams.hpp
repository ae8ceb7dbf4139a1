// Splits the people into teams so small that one byte tells all of a team's votes. A product or a
// sum over forty people then takes five look-ups for each pattern.
#pragma once

#include <cstdint>
#include <vector>

#include "regionkit/masks/patterns.hpp"

namespace regionkit::masks {

// A number for each person, each label that the person may give, and each label that may be true.
using PersonTable = std::vector<double>;  // (people, labels, labels)
// The same for each team, and each code of its votes.
using TeamTable = std::vector<double>;  // (teams, codes, labels)

class Teams {
 public:
  explicit Teams(const Patterns& patterns);

  // All that occur, in rising order. Tables are indexed by the place in this list.
  const std::vector<std::uint8_t>& labels() const { return labels_; }
  std::size_t size() const { return teams_; }
  const std::uint8_t* codes_of(std::size_t pattern) const { return &codes_[pattern * teams_]; }
  std::size_t row(std::size_t team, std::uint8_t code) const { return team * code_count_ + code; }
  TeamTable zeros() const { return TeamTable(teams_ * code_count_ * labels_.size()); }

  // For each code, the product of the members' entries for their votes, or their sum.
  TeamTable products(const PersonTable& table) const;
  TeamTable sums(const PersonTable& table) const;
  // For each person's vote, the sum over the codes that hold it.
  PersonTable by_person(TeamTable table) const;

 private:
  template <class Operation>
  TeamTable combine(const PersonTable& table, double start, Operation operation) const;

  std::vector<std::uint8_t> labels_, codes_;
  std::size_t people_, members_ = 1, code_count_, teams_;
};

}  // namespace regionkit::masks
