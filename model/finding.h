#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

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
};

// A finding that held at some time in a replayed log.
struct PastFinding {
  Finding finding;  // as it read in its longest stretch
  LogMoment first;
  LogMoment last;
  int stretches = 0;
  bool holds_at_end = false;
};

}  // namespace jvmpulse
