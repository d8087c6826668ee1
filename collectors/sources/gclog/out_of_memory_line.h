#pragma once

#include <optional>
#include <string_view>

#include "collectors/sources/gclog/gc_events.h"

namespace jvmpulse {

/// What ran out, if the line is the head of an OutOfMemoryError's stack trace or the JVM's notice of one.
std::optional<OutOfMemoryKind> read_out_of_memory_error(std::string_view line);

}  // namespace jvmpulse
