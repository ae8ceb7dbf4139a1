// Reads a table's numbers, whether their decimal mark is a point or a comma.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace regionkit::tables {

class NumberReader {
 public:
  // Returns a finite number, or throws std::invalid_argument.
  double read(std::string_view cell, std::int64_t row);

  // Throws std::invalid_argument if a mark that was read as decimal may separate thousands: all its
  // cells look like 1,234, and the table shows another way to write numbers.
  void check_marks(char usual_mark) const;

 private:
  struct DecimalMark {
    char symbol;
    bool decimal = false;          // some cell proves it
    std::string ambiguous_cell{};  // the first cell that does not, with its row
  };

  bool parse_with_comma(double& number) const;
  void note_marks(std::string_view cell, std::int64_t row);

  std::array<DecimalMark, 2> marks_{{{'.'}, {','}}};
  bool any_unmarked_ = false;
  std::string plain_;
};

}  // namespace regionkit::tables
