// Splits delimited text into rows of cells (RFC 4180, with any separator and any line ending).
// Spaces around a cell are dropped, unless they are inside its quotes.
#pragma once

#include <array>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace regionkit::tables {

class RowReader {
 public:
  RowReader(std::string_view text, char separator);

  // Returns false at the end. The cells last until the next call. Throws std::invalid_argument.
  bool next(std::vector<std::string_view>& cells);

 private:
  std::string_view plain_cell();
  std::string_view quoted_cell();
  void skip_spaces();

  const char *at_, *end_;
  char separator_;
  std::array<bool, 256> ends_cell_{};
  std::deque<std::string> unescaped_;
};

// Appends a cell, in quotes if RowReader or a spreadsheet would otherwise change it.
void append_cell(std::string& text, std::string_view cell);

}  // namespace regionkit::tables
