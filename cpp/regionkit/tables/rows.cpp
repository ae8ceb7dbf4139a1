#include "regionkit/tables/rows.hpp"

#include <algorithm>
#include <stdexcept>

namespace regionkit::tables {

RowReader::RowReader(std::string_view text, char separator)
    : at_(text.data()), end_(at_ + text.size()), separator_(separator) {
  for (const unsigned char byte : {separator, '\r', '\n'}) ends_cell_[byte] = true;
}

bool RowReader::next(std::vector<std::string_view>& cells) {
  if (at_ == end_) return false;
  cells.clear();
  if (!unescaped_.empty()) unescaped_.clear();
  while (true) {
    skip_spaces();
    cells.push_back(at_ != end_ && *at_ == '"' ? quoted_cell() : plain_cell());
    if (at_ == end_) return true;
    const char ending = *at_++;
    if (ending == separator_) continue;
    if (ending == '\r' && at_ != end_ && *at_ == '\n') ++at_;
    return true;
  }
}

void RowReader::skip_spaces() {
  while (at_ != end_ && *at_ == ' ') ++at_;
}

std::string_view RowReader::plain_cell() {
  const char *first = at_, *last = at_;
  while (last != end_ && !ends_cell_[static_cast<unsigned char>(*last)]) ++last;
  at_ = last;
  while (last != first && (last[-1] == ' ' || last[-1] == '\t')) --last;
  return {first, last};
}

std::string_view RowReader::quoted_cell() {
  std::string* joined = nullptr;  // needed only once a doubled quote is met
  while (true) {
    const char *first = at_ + 1, *quote = std::find(first, end_, '"');
    if (quote == end_) throw std::invalid_argument("a quote is never closed");
    at_ = quote + 1;
    if (at_ != end_ && *at_ == '"') {
      if (!joined) joined = &unescaped_.emplace_back();
      joined->append(first, at_);
      continue;
    }
    if (!plain_cell().empty()) throw std::invalid_argument("text follows a closing quote");
    return joined ? joined->append(first, quote) : std::string_view(first, quote);
  }
}

void append_cell(std::string& text, std::string_view cell) {
  const bool padded = cell.starts_with(' ') || cell.ends_with(' ');
  if (!padded && cell.find_first_of("\",;\t\r\n") == cell.npos) {
    text += cell;
    return;
  }
  text += '"';
  for (const char byte : cell) text.append(byte == '"' ? 2 : 1, byte);
  text += '"';
}

}  // namespace regionkit::tables
