#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/resource_figures.h"
#include "sources/jvm/gclog/gc_pause.h"

namespace jvmpulse {

// Worst first.
enum class Severity : std::uint8_t {
  kCritical,  // the service is failing, or is about to: act now
  kWarning,   // it is slow, or will fail later
  kInfo,      // worth knowing; it pages nobody
};

// The value of the `severity` label.
constexpr std::string_view name_of(Severity severity) {
  constexpr std::array<std::string_view, 3> kNames{"critical", "warning", "info"};
  return kNames.at(static_cast<std::size_t>(severity));
}

// The main figures that a finding can be about. The views light them up.
enum class Topic : std::uint8_t {
  kCpu,
  kThrottling,
  kContention,
  kPauseShare,
  kLongestPause,
  kStalls,
  kHeap,
  kMemory
};

// Something that is wrong with a target now, or will be. The texts are plain, and may quote a pool's name.
struct Finding {
  std::string_view name;   // the value of the `finding` label
  std::string_view title;  // one line, without a full stop
  std::string evidence;    // a sentence or two with the measured numbers
  std::string remedy;      // one thing to do
  Severity severity = Severity::kWarning;
  std::string subject;      // the one thing to look at, steady while the finding holds; may be empty
  std::string_view advice;  // the remedy in general terms, which names no process
  std::span<const Topic> topics;
  std::optional<Resource> resource;
};

// A moment as a log stamps it.
struct LogMoment {
  std::optional<Seconds> uptime;
  std::optional<Seconds> time;  // since the Unix epoch
  std::uint32_t run = 0;        // see GcLogInfo::run
};

struct LogStretch {
  LogMoment first;
  LogMoment last;
};

// A finding that held at some time in a replayed log.
struct PastFinding {
  static constexpr std::size_t kMostTimes = 100;

  Finding finding;  // as it read at its worst
  LogMoment first;
  LogMoment last;
  int stretches = 0;
  bool holds_at_end = false;
  std::vector<LogStretch> times;  // when it held; the last stands for all that are past kMostTimes
  // What its figures are of, if they changed while it held: a stretch, if they tell the share of pauses, or
  // else a moment.
  std::optional<LogStretch> worst;
  std::optional<Seconds> worst_length;  // of such a stretch
};

}  // namespace jvmpulse
