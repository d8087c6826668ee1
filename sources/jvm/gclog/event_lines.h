#pragma once

#include <optional>
#include <string_view>

#include "sources/jvm/gclog/gc_events.h"

namespace jvmpulse {

inline constexpr std::string_view kPacingTableTitle = "Allocation pacing accrued:";

/// Reads ZGC's `Allocation Stall (THREAD) 6.722ms` and `Relocation Stall`, and a thread's row of Shenandoah's
/// pacing table, `10 of   559 ms (  1.8%): THREAD`. The stall has no times yet.
std::optional<GcStall> read_stall(std::string_view message);

}  // namespace jvmpulse
