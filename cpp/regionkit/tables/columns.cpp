#include "regionkit/tables/columns.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "regionkit/tables/numbers.hpp"
#include "regionkit/tables/rows.hpp"

namespace regionkit::tables {

Columns read_columns(std::string_view body, const Layout& layout, Pacer& pacer) {
  Columns columns;
  columns.texts.resize(layout.texts.size());
  // Room that is never written costs nothing, and saves copying as the columns grow.
  const std::size_t likely_rows = std::min<std::size_t>(body.size() / 24, 1 << 21);
  columns.rows.reserve(likely_rows);
  columns.numbers.reserve(likely_rows * layout.numbers.size());
  for (TextColumn& column : columns.texts) column.codes.reserve(likely_rows);

  RowReader reader(body, layout.separator);
  NumberReader numbers;
  std::vector<std::string_view> cells;
  std::int64_t row = layout.header_row + 1;
  const std::string* column_name = nullptr;
  try {
    for (; reader.next(cells); ++row) {
      pacer.did(8 * cells.size());
      while (!cells.empty() && cells.back().empty()) cells.pop_back();
      if (cells.empty()) continue;
      if (cells.size() > layout.header.size()) {
        throw std::invalid_argument("has more cells than the header");
      }
      if (row >= std::numeric_limits<std::int32_t>::max()) {
        throw std::invalid_argument("is past the limit");
      }
      cells.resize(layout.header.size());
      columns.rows.push_back(static_cast<std::int32_t>(row));
      for (std::size_t i = 0; i < layout.texts.size(); ++i) {
        columns.texts[i].codes.push_back(columns.texts[i].names.code_of(cells[layout.texts[i]]));
      }
      for (const std::size_t at : layout.numbers) {
        column_name = &layout.header[at];
        columns.numbers.push_back(numbers.read(cells[at], row));
      }
      column_name = nullptr;
    }
  } catch (const std::invalid_argument& error) {
    const std::string where = column_name ? ", column " + *column_name : "";
    throw std::invalid_argument("row " + std::to_string(row) + where + ": " + error.what());
  }
  numbers.check_marks(layout.separator == ';' ? ',' : '.');
  return columns;
}

}  // namespace regionkit::tables
