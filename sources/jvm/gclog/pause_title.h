#pragma once

#include <optional>
#include <string_view>

#include "sources/jvm/gc_kind.h"
#include "sources/jvm/gclog/gc_pause.h"

namespace jvmpulse {

/// The words that name a pause, such as `Young (Mixed) (G1 Evacuation Pause) (Evacuation Failure)`.
struct PauseTitle {
  PauseKind kind = PauseKind::kOther;
  std::string_view cause;  ///< A literal: see known_words.h.
  GcKind collector;        ///< Where only one collector uses these words.
  bool evacuation_failed = false;
  std::string_view rest;        ///< What follows the title.
  bool starts_marking = false;  ///< The young pause in which G1 begins a concurrent cycle.
};

/// Reads a name and the notes in parentheses after it. A name never seen before is of kind `other`.
PauseTitle read_pause_title(std::string_view text);

/// Reads the notes in parentheses at the start of `title.rest` into `title`.
void read_pause_notes(PauseTitle& title);

}  // namespace jvmpulse
