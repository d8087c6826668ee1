#pragma once

#include <optional>
#include <vector>

#include "collectors/core/member_of.h"
#include "collectors/cpu/cpu_figures.h"
#include "collectors/findings/checkup.h"
#include "collectors/findings/finding.h"
#include "collectors/findings/pause_burden.h"
#include "collectors/findings/symptoms/gc_symptoms.h"
#include "collectors/gc/copy_scan/copy_scan_figures.h"
#include "collectors/gc/g1/g1_figures.h"
#include "collectors/gc/gc_figures.h"
#include "collectors/gc/pause_stream.h"
#include "collectors/gc/stalls/stall_figures.h"
#include "collectors/health/health_figures.h"
#include "collectors/identity/jvm_description.h"
#include "collectors/identity/target_exit.h"
#include "collectors/memory/heap_figures.h"
#include "collectors/memory/resource_figures.h"
#include "collectors/sizing/sizing_figures.h"
#include "collectors/sources/io/result.h"
#include "collectors/threads/thread_figures.h"
#include "collectors/vm/vm_figures.h"

namespace jvmpulse {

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
  VmFigures vm;

  HeapFigures heap;
  HeapOutlookFigures heap_outlook;
  std::optional<MemoryFigures> memory;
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
  std::optional<HealthFigures> health;
  std::vector<Finding> findings;           // most urgent first
  std::vector<PastFinding> past_findings;  // in a replay, all that have held so far; most urgent first
  std::optional<Checkup> checkup;
  std::optional<SizingFigures> sizing;
};

using FigureId = MemberOf<Figures>;

}  // namespace jvmpulse
