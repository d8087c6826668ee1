#pragma once

#include <optional>
#include <vector>

#include "base/result.h"
#include "model/checkup.h"
#include "model/cpu_figures.h"
#include "model/finding.h"
#include "model/gc_figures.h"
#include "model/gc_symptoms.h"
#include "model/heap_figures.h"
#include "model/hotspot_figures.h"
#include "model/leak_figures.h"
#include "model/member_of.h"
#include "model/native_figures.h"
#include "model/pause_stream.h"
#include "model/resource_figures.h"
#include "model/sizing_figures.h"
#include "model/stack_figures.h"
#include "model/stop_figures.h"
#include "model/target_exit.h"
#include "model/target_identity.h"
#include "model/thread_figures.h"

namespace jvmpulse {

struct Facts;

// What the collectors have worked out about one target in one tick, for later collectors, for findings and
// for every view. Each member is given by one plugin, and is empty while unknown.
struct Figures {
  std::optional<MachineFigures> machine;
  JvmDescription jvm;
  LifeFigures life;

  std::optional<CpuFigures> cpu;
  CpuLimitFigures cpu_limits;
  Result<EntitlementFigures> entitlement;
  std::optional<ThrottlingFigures> throttling;
  std::optional<CpuDemandFigures> cpu_demand;

  std::optional<ThreadFigures> threads;
  std::optional<LockFigures> locks;
  std::optional<PoolLoadFigures> pool_load;
  HotSpotFigures hotspot;
  std::optional<StackFigures> stacks;
  std::optional<HotCodeFigures> hot_code;

  HeapFigures heap;
  LeakFigures leaks;
  HeapOutlookFigures heap_outlook;
  std::optional<MemoryFigures> memory;
  NativeFigures native;
  ResourceFigures resources;

  Result<PauseStream> pause_stream;
  std::optional<PauseFigures> pauses;
  std::optional<GcLogFigures> gc_log;
  std::optional<StallFigures> stalls;
  GcForecastFigures gc_forecasts;
  std::vector<G1PredictedPause> g1_predictions;
  std::optional<CopyScanFigures> copy_scan;

  std::optional<PauseBurden> pause_burden;
  GcSymptomFigures gc_symptoms;
  std::optional<StopFigures> stops;
  std::vector<Finding> findings;           // most urgent first
  std::vector<PastFinding> past_findings;  // in a replay, all that have held so far; most urgent first
  std::vector<CheckOutcome> checks;
  std::optional<Verdict> verdict;  // the sum of the findings and the checks
  std::optional<SizingFigures> sizing;

  // Facts that take long work, such as a dump of stacks. Any collector may add one that its plugin lists as a
  // source. That source then starts a task on the slow lane, and a later tick's facts have the result.
  std::vector<MemberOf<Facts>> requests;
  // Any collector may set it, for a sign of trouble or a change that the next beat's sample should follow up.
  // A target rests only while none does.
  bool is_in_doubt = false;
};

using FigureId = MemberOf<Figures>;

}  // namespace jvmpulse
