#include "regionkit/masks/teams.hpp"

#include <array>
#include <functional>
#include <span>

namespace regionkit::masks {

// A code has a digit for each member, with the first member's lowest.
Teams::Teams(const Patterns& patterns) : people_(patterns.people) {
  std::array<std::uint8_t, byte_values> occurs{}, place{};
  for (std::size_t pattern = 0; pattern < patterns.size(); ++pattern) {
    for (const std::uint8_t vote : std::span(patterns[pattern], people_)) occurs[vote] = 1;
  }
  for (int label = 0; label < byte_values; ++label) {
    place[label] = static_cast<std::uint8_t>(labels_.size());
    if (occurs[label]) labels_.push_back(static_cast<std::uint8_t>(label));
  }
  const std::size_t base = code_count_ = labels_.size();
  const std::size_t worthwhile = std::min<std::size_t>(byte_values, patterns.size());
  for (; members_ < people_ && code_count_ * base <= worthwhile; ++members_) code_count_ *= base;
  teams_ = (people_ + members_ - 1) / members_;

  codes_.resize(patterns.size() * teams_);
  std::uint8_t* next = codes_.data();
  const std::size_t people = people_, members = members_;
  for (std::size_t pattern = 0, count = patterns.size(); pattern < count; ++pattern) {
    const std::uint8_t* votes = patterns[pattern];
    for (std::size_t first = 0; first < people; first += members) {
      std::size_t code = 0;
      for (std::size_t p = std::min(first + members, people); p-- > first;) {
        code = code * base + place[votes[p]];
      }
      *next++ = static_cast<std::uint8_t>(code);
    }
  }
}

template <class Operation>
TeamTable Teams::combine(const PersonTable& table, double start, Operation operation) const {
  const std::size_t base = labels_.size();
  TeamTable combined = zeros();
  for (std::size_t team = 0; team < teams_; ++team) {
    double* rows = &combined[row(team, 0) * base];
    std::fill_n(rows, base, start);
    const std::size_t end = std::min((team + 1) * members_, people_);
    for (std::size_t p = team * members_, filled = 1; p < end; ++p, filled *= base) {
      for (std::size_t vote = base; vote-- > 0;) {  // vote 0 overwrites what the others read
        for (std::size_t truth = 0; truth < base; ++truth) {
          const double entry = table[(p * base + vote) * base + truth];
          for (std::size_t at = truth; at < filled * base; at += base) {
            rows[vote * filled * base + at] = operation(rows[at], entry);
          }
        }
      }
    }
  }
  return combined;
}

TeamTable Teams::products(const PersonTable& table) const {
  return combine(table, 1, std::multiplies());
}

TeamTable Teams::sums(const PersonTable& table) const { return combine(table, 0, std::plus()); }

// Takes the members from the last, and folds each one's digit away.
PersonTable Teams::by_person(TeamTable table) const {
  const std::size_t base = labels_.size();
  PersonTable split(people_ * base * base);
  for (std::size_t team = 0; team < teams_; ++team) {
    double* rows = &table[row(team, 0) * base];
    const std::size_t first = team * members_, end = std::min(first + members_, people_);
    std::size_t kept = 1;
    for (std::size_t p = first + 1; p < end; ++p) kept *= base;
    for (std::size_t p = end; p-- > first; kept /= base) {
      for (std::size_t vote = 0; vote < base; ++vote) {
        for (std::size_t truth = 0; truth < base; ++truth) {
          double sum = 0;
          for (std::size_t at = truth; at < kept * base; at += base) {
            const double entry = rows[vote * kept * base + at];
            sum += entry;
            if (vote) rows[at] += entry;
          }
          split[(p * base + vote) * base + truth] = sum;
        }
      }
    }
  }
  return split;
}

}  // namespace regionkit::masks
