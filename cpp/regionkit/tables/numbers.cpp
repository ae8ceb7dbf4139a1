#include "regionkit/tables/numbers.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <stdexcept>

namespace regionkit::tables {
namespace {

bool parse(std::string_view text, double& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() && std::isfinite(number);
}

}  // namespace

double NumberReader::read(std::string_view cell, std::int64_t row) {
  double number = 0;
  if (parse(cell, number)) {
    if (!marks_[0].decimal) note_marks(cell, row);
    return number;
  }
  respelled_ = cell;
  std::replace(respelled_.begin(), respelled_.end(), ',', '.');
  std::string_view text = respelled_;
  text.remove_prefix(std::min(text.find_first_not_of(" +"), text.size()));
  if (!parse(text.substr(0, text.find_last_not_of(' ') + 1), number)) {
    throw std::invalid_argument("'" + std::string(cell.substr(0, 40)) + "' is not a finite number");
  }
  note_marks(cell, row);
  return number;
}

void NumberReader::note_marks(std::string_view cell, std::int64_t row) {
  const std::string_view digits = cell.substr(cell.starts_with('-'));
  const auto found = std::find_if(digits.begin(), digits.end(),
                                  [](char byte) { return byte == '.' || byte == ','; });
  if (found == digits.end()) {
    any_unmarked_ = true;
    return;
  }
  Mark& mark = marks_[*found == ','];
  const auto before = found - digits.begin(), after = digits.end() - found - 1;
  if (after != 3 || before < 1 || before > 3 || digits[0] == '0') {
    mark.decimal = true;
  } else if (mark.doubt.empty()) {
    mark.doubt = "row " + std::to_string(row) + ": '" + std::string(cell) + "'";
  }
}

void NumberReader::check_marks(char usual_mark) const {
  for (const int which : {0, 1}) {
    const Mark &mark = marks_[which], &other = marks_[1 - which];
    const bool unusual = mark.symbol != usual_mark && (any_unmarked_ || !other.doubt.empty());
    if (!mark.decimal && !mark.doubt.empty() && (other.decimal || unusual)) {
      throw std::invalid_argument(mark.doubt + " may hold a decimal mark or a thousands " +
                                  "separator; save numbers without thousands separators");
    }
  }
}

}  // namespace regionkit::tables
