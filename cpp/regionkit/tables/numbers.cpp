#include "regionkit/tables/numbers.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <locale>
#include <sstream>
#include <stdexcept>

namespace regionkit::tables {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t max_respelled = 64;

bool parse(std::string_view text, double& number) {
#ifdef __cpp_lib_to_chars
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() && std::isfinite(number);
#else  // libc++, and so macOS, has no from_chars for doubles
  std::istringstream stream{std::string(text)};
  stream.imbue(std::locale::classic());
  const bool is_decimal = text.find_first_not_of("0123456789+-.eE") == text.npos;
  return is_decimal && stream >> number && stream.eof() && std::isfinite(number);
#endif
}

// Drops thousands separators that cannot be decimal marks: spaces, or the first of two marks.
void ungroup(std::string& text) {
  const std::size_t point = text.find('.'), comma = text.find(',');
  const std::string_view mark = std::max(point, comma) == text.npos ? " "
                                : point < comma                     ? "."
                                                                    : ",";
  for (const std::string_view separator : {mark, " "sv, "\u00A0"sv, "\u202F"sv}) {
    for (std::size_t at; (at = text.find(separator)) != text.npos;) {
      const std::size_t group = at + separator.size();
      if (std::min(text.find_first_not_of("0123456789", group), text.size()) != group + 3) break;
      text.erase(at, separator.size());
    }
  }
}

}  // namespace

double NumberReader::read(std::string_view cell, std::int64_t row) {
  double number = 0;
  if (parse(cell, number)) {
    if (!marks_[0].decimal) note_marks(cell, row);
    return number;
  }
  for (const auto missing : {""sv, "NA"sv, "NaN"sv, "nan"sv, "N/A"sv, "None"sv, "null"sv}) {
    if (cell == missing) return std::numeric_limits<double>::quiet_NaN();
  }
  std::string_view text = cell.substr(0, cell.find_last_not_of(' ') + 1);
  text.remove_prefix(std::min(text.find_first_not_of(" +"), text.size()));
  if (text.size() <= max_respelled) {
    plain_ = text;
    if (parse_with_comma(number) || (ungroup(plain_), parse_with_comma(number))) {
      note_marks(plain_, row);
      return number;
    }
  }
  throw std::invalid_argument("'" + std::string(cell.substr(0, 40)) + "' is not a finite number");
}

bool NumberReader::parse_with_comma(double& number) const {
  char text[max_respelled];
  return parse({text, std::replace_copy(plain_.begin(), plain_.end(), text, ',', '.')}, number);
}

void NumberReader::note_marks(std::string_view cell, std::int64_t row) {
  const std::string_view digits = cell.substr(cell.starts_with('-'));
  const auto found = std::find_if(digits.begin(), digits.end(),
                                  [](char byte) { return byte == '.' || byte == ','; });
  if (found == digits.end()) {
    any_unmarked_ = true;
    return;
  }
  DecimalMark& mark = marks_[*found == ','];
  const auto before = found - digits.begin(), after = digits.end() - found - 1;
  if (after != 3 || before < 1 || before > 3 || digits[0] == '0') {
    mark.decimal = true;
  } else if (mark.ambiguous_cell.empty()) {
    mark.ambiguous_cell = "row " + std::to_string(row) + ": '" + std::string(cell) + "'";
  }
}

void NumberReader::check_marks(char usual_mark) const {
  for (const int which : {0, 1}) {
    const DecimalMark &mark = marks_[which], &other = marks_[1 - which];
    const bool unusual =
        mark.symbol != usual_mark && (any_unmarked_ || !other.ambiguous_cell.empty());
    if (!mark.decimal && !mark.ambiguous_cell.empty() && (other.decimal || unusual)) {
      throw std::invalid_argument(mark.ambiguous_cell + " may hold a decimal mark or a thousands " +
                                  "separator; save numbers without thousands separators");
    }
  }
}

}  // namespace regionkit::tables
