#pragma once

#include <optional>
#include <string_view>

#include "findings/rule.h"

namespace jvmpulse {

// "malloc's memory in use", as the subject of a sentence.
std::string_view phrase_of(ResidentPart part);

// What lies behind the growth of one part, and what to do about it. The evidence is empty, or sentences that
// each follow a blank. Reads Figures::native and Figures::leaks.
Diagnosis explain_part_growth(const PartGrowth& growth, const Figures& figures);

// The same for the part that makes most of this growth outside the heap, with a sentence that names it. Where
// no part is known to, only a general remedy.
Diagnosis explain_growth_outside_heap(double bytes_per_second, const Figures& figures);

inline constexpr const char* kTrimNativeHeap =
    "Have malloc give it back: now with `jcmd PID System.trim_native_heap`, and for good with "
    "-XX:TrimNativeHeapInterval=60000 (from JDK 17.0.9). On an older JDK, set MALLOC_ARENA_MAX=2 or preload "
    "jemalloc.";

}  // namespace jvmpulse
