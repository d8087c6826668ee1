#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "exporter/replay/summary/log_axis.h"
#include "model/figures.h"
#include "sources/jvm/gclog/gc_log_batch.h"

namespace jvmpulse {

struct PausePhase {
  std::string_view name;
  std::optional<Seconds> G1Details::*time;
};

inline constexpr auto kPausePhases = std::to_array<PausePhase>({
    {"pre_evacuate", &G1Details::pre_evacuate},
    {"merge_heap_roots", &G1Details::merge_heap_roots},
    {"evacuate", &G1Details::evacuate},
    {"post_evacuate", &G1Details::post_evacuate},
    {"other", &G1Details::other},
});

// The heap around one collection.
struct HeapReading {
  const HeapChange* change = nullptr;
  double at = 0;  // the end of the pause or cycle that brought it about
  std::uint32_t run = 0;
  bool includes_old = false;
};

template <typename Event>
struct Placed {
  const Event* event = nullptr;
  double at = 0;  // its end, on the log's axis
};

// One tick's events in their places. They point into the tick's batch and figures.
struct PlacedEvents {
  std::vector<Placed<StreamedPause>> pauses;
  std::vector<Placed<GcStall>> stalls;
  std::vector<Placed<GcCycle>> cycles;
  std::vector<Placed<OutOfMemory>> out_of_memory;
  std::vector<HeapReading> heap;
};

// `edges` are moments that the axis must reach although nothing happened at them.
PlacedEvents place_events(const GcLogBatch& batch, const Figures& figures,
                          const std::vector<LogMoment>& edges, LogAxis& axis);

}  // namespace jvmpulse
