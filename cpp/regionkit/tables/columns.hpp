// Reads chosen columns from the body of a delimited table. Empty rows are skipped.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "regionkit/base/pacer.hpp"
#include "regionkit/tables/dictionary.hpp"

namespace regionkit::tables {

struct Layout {
  char separator;
  std::vector<std::string> header;
  std::int64_t header_row;                  // counted from 1, as a spreadsheet does
  std::vector<std::size_t> texts, numbers;  // positions in the header
};

struct TextColumn {
  Dictionary names;
  std::vector<std::int32_t> codes;
};

struct Columns {
  std::vector<std::int32_t> rows;  // the number of each row in the file
  std::vector<TextColumn> texts;
  std::vector<double> numbers;  // row by row; NaN for an empty cell, or NA and the like
};

// Throws std::invalid_argument, naming the row.
Columns read_columns(std::string_view body, const Layout& layout, Pacer& pacer);

}  // namespace regionkit::tables
