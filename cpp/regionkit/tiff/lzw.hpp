// Finds the damage to a TIFF's LZW data that crashes imagecodecs' decoder: a code that refers to
// the table of strings just after the table was cleared (TIFF 6.0, section 13).
#pragma once

#include <string_view>

namespace regionkit::tiff {

bool lzw_refers_to_empty_table(std::string_view strip);

}  // namespace regionkit::tiff
