#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "sources/jvm/gclog/g1/g1_details.h"

namespace jvmpulse {

/// What the world was stopped for. Collectors that do the same job under different names share a kind.
enum class PauseKind : std::uint8_t {
  kYoung,        ///< The young generation alone, G1's Concurrent Start and Prepare Mixed included.
  kMixed,        ///< The young generation and some old regions.
  kFull,         ///< The whole heap.
  kInitialMark,  ///< Starts concurrent marking.
  kRemark,       ///< Ends concurrent marking.
  kCleanup,      ///< G1's accounting after marking.
  kRelocate,     ///< Starts or ends concurrent compaction.
  kUpdateRefs,   ///< Starts or ends Shenandoah's updating of references.
  kDegenerated,  ///< A concurrent cycle finished with the world stopped.
  kConcurrent,   ///< Within a concurrent cycle, where the source cannot tell which of its pauses it was.
  kOther,
};
inline constexpr std::size_t kPauseKindCount = static_cast<std::size_t>(PauseKind::kOther) + 1;

/// The value of the `kind` label.
constexpr std::string_view name_of(PauseKind kind) {
  constexpr std::array<std::string_view, kPauseKindCount> kNames = {
      "young",    "mixed",       "full",        "initial_mark", "remark", "cleanup",
      "relocate", "update_refs", "degenerated", "concurrent",   "other"};
  return kNames[static_cast<std::size_t>(kind)];
}

/// The heap around one collection, in bytes.
struct HeapChange {
  std::int64_t before = 0;
  std::int64_t after = 0;
  std::optional<std::int64_t> capacity;  ///< Committed afterwards.
};

/// One stop of the world, from any JVM's log. What the log does not say is absent, never 0.
struct GcPause {
  PauseKind kind = PauseKind::kOther;
  std::string cause;  ///< Such as "G1 Evacuation Pause"; empty if there is none.
  Seconds duration{};
  bool evacuation_failed = false;
  bool follows_restart = false;    ///< The first pause of a JVM that replaced another in the same stream.
  bool first_since_start = false;  ///< The log shows that no pause of this JVM came before.

  std::optional<Seconds> end_uptime;  ///< Since the JVM started.
  std::optional<Seconds> end_time;    ///< Since the Unix epoch; a stamp without a zone is read as UTC.
  std::optional<Seconds> user_cpu;    ///< Of the whole process, during the pause.
  std::optional<Seconds> system_cpu;

  /// ZGC and Shenandoah free memory between pauses: the first pause after a cycle carries that cycle's
  /// change.
  std::optional<HeapChange> heap;
  /// Whether `heap` is from a collection that also reclaimed old objects, so that `after` nears the live
  /// size.
  bool heap_includes_old = false;
  /// Only where the log states it; else the collector derives it from successive `heap` values.
  std::optional<std::int64_t> allocated_bytes;
  std::optional<std::int64_t> promoted_bytes;  ///< Moved into the old generation.
  std::optional<std::int64_t> copied_bytes;    ///< All bytes moved, the promoted ones included.

  std::optional<int> workers;
  std::optional<Seconds> stall;          ///< Summed over the workers. G1: their Termination time.
  std::optional<Seconds> parallel_time;  ///< Wall time of the stage in which `stall` was spent.

  std::optional<Seconds> jvm_prediction;  ///< What the JVM expected as the pause began.
  std::optional<Seconds> pause_goal;

  std::optional<G1Details> g1;  ///< For G1's young and mixed pauses.

  std::uint32_t run = 0;  ///< See GcLogInfo::run.
};

}  // namespace jvmpulse
