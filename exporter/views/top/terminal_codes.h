#pragma once

#include <optional>
#include <string>
#include <vector>

#include "exporter/views/top/top_screen.h"

// The sequences of ECMA-48 ("ANSI") that every terminal of today shares, so no terminal database is needed.
namespace jvmpulse {

// A string for each row of the screen, which draws that row whatever it held.
std::vector<std::string> encode_rows(const Frame& frame, ScreenSize size, bool has_colours);

// Takes the first key off `input`; kNone for one that is not ours. Gives nothing, and takes nothing, if
// `input` is empty or only the start of a sequence.
std::optional<Key> take_key(std::string& input);
// For such a start, once nothing more has come: Escape alone is a key too.
Key take_unfinished_key(std::string& input);

}  // namespace jvmpulse
