#include "bindings/bindings.hpp"
#include "regionkit/tables/dictionary.hpp"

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

}  // namespace

void bind_tables(py::module_ module) { module.def("number_rows", number_rows, exact("rows")); }

}  // namespace regionkit::bindings
