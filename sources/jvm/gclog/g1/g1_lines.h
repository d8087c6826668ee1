#pragma once

#include <string_view>

#include "sources/jvm/gclog/g1/g1_record.h"

namespace jvmpulse {

/// Reads the rest of a line, after the words that identified it, into a record.
using G1LineReader = void (*)(std::string_view rest, G1Record& record);

/// A line that tells something of a G1 evacuation pause.
struct G1Line {
  std::string_view words;
  G1LineReader read;
};

/// Identifies a line of the phase table, given without its indent, or returns null. Removes the words from
/// `line`.
const G1Line* match_g1_phase(std::string_view& line);

/// The same for the lines around that table: collection set, refinement, PLAB and region counts.
const G1Line* match_g1_note(std::string_view& line);

}  // namespace jvmpulse
