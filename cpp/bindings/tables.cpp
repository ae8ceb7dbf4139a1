#include <pybind11/stl.h>

#include <charconv>
#include <cmath>
#include <variant>

#include "bindings/bindings.hpp"
#include "bindings/signals.hpp"
#include "regionkit/tables/columns.hpp"
#include "regionkit/tables/rows.hpp"

namespace regionkit::bindings {
namespace {

using namespace tables;

// Numbers the distinct rows of a matrix. Returns each row's number, and each number's first row.
py::tuple number_rows(const Array<std::uint8_t>& rows) {
  require(rows.ndim() == 2, "rows must have two axes");
  const py::ssize_t count = rows.shape(0), width = rows.shape(1);
  const auto* bytes = reinterpret_cast<const char*>(rows.data());
  std::vector<std::int32_t> codes(count);
  std::vector<py::ssize_t> firsts;
  without_gil([&] {
    Dictionary dictionary;
    for (py::ssize_t row = 0; row < count; ++row) {
      codes[row] = dictionary.code_of({bytes + row * width, std::size_t(width)});
      if (codes[row] == std::ssize(firsts)) firsts.push_back(row);
    }
  });
  const py::ssize_t distinct = std::ssize(firsts);
  return py::make_tuple(to_array<std::int32_t>(std::move(codes), {count}),
                        to_array<py::ssize_t>(std::move(firsts), {distinct}));
}

// Returns the rows' numbers, the codes and names of each text column, and a matrix of numbers.
py::tuple read_table(std::string_view text, std::size_t body_start, char separator,
                     std::vector<std::string> header, std::int64_t header_row,
                     std::vector<std::size_t> texts, std::vector<std::size_t> numbers) {
  for (const auto& positions : {texts, numbers}) {
    for (const std::size_t at : positions) require(at < header.size(), "no such column");
  }
  const std::string_view body = text.substr(body_start);
  const Layout layout{separator, header, header_row, texts, numbers};
  Pacer pacer = signal_pacer();
  Columns columns = without_gil([&] { return read_columns(body, layout, pacer); });

  const py::ssize_t count = std::ssize(columns.rows);
  py::list coded;
  for (auto& [dictionary, codes] : columns.texts) {
    py::list names(dictionary.size());
    for (std::int32_t code = 0; code < dictionary.size(); ++code) names[code] = dictionary[code];
    coded.append(py::make_tuple(to_array<std::int32_t>(std::move(codes), {count}), names));
  }
  return py::make_tuple(to_array<std::int32_t>(std::move(columns.rows), {count}), coded,
                        to_array<double>(std::move(columns.numbers), {count, std::ssize(numbers)}));
}

using Column = std::variant<std::vector<double>, std::vector<std::string_view>>;

// Numbers are written in the fewest digits that read back exactly, and NaN as an empty cell.
py::bytes format_rows(const py::list& cells, char separator) {
  std::vector<Column> columns;
  for (const py::handle column : cells) {
    require(py::len(column) == py::len(cells[0]), "columns must have one length");
    if (py::isinstance<py::list>(column)) {
      columns.emplace_back(column.cast<std::vector<std::string_view>>());
    } else {
      const auto numbers = column.cast<Array<double>>();
      require(numbers.ndim() == 1, "a column has one axis");
      columns.emplace_back(std::vector(numbers.data(), numbers.data() + numbers.size()));
    }
  }
  std::string text;
  for (std::size_t row = 0, count = py::len(cells[0]); row < count; ++row) {
    for (const Column& column : columns) {
      if (column.index() == 1) {
        append_cell(text, std::get<1>(column)[row]);
      } else if (const double number = std::get<0>(column)[row]; !std::isnan(number)) {
        char digits[32];
        text.append(digits, std::to_chars(digits, std::end(digits), number).ptr - digits);
      }
      text += separator;
    }
    text.back() = '\n';
  }
  return text;
}

}  // namespace

void bind_tables(py::module_ module) {
  module.def("number_rows", number_rows);
  module.def("read_table", read_table);
  module.def("format_rows", format_rows);
}

}  // namespace regionkit::bindings
