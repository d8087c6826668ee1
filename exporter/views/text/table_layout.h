#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "exporter/views/wording/table.h"

namespace jvmpulse {

// In a terminal's columns, of which a character takes up to two.
std::size_t width_of(std::string_view text);
// The longest start of `text` that fits.
std::string_view start_within(std::string_view text, std::size_t width);

// The headings, then a line for each row. To fit `width`, minor columns go first; then texts are cut.
std::vector<std::string> lay_out(const Table& table, std::optional<std::size_t> width = std::nullopt);

}  // namespace jvmpulse
