#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "model/gc_figures.h"
#include "model/report.h"

namespace jvmpulse {

// A cause as it may appear in a label or on a terminal.
std::string cause_label(const GcPause& pause);

// How many pauses there were, how long they took and why.
class GcPauseTotals {
 public:
  static constexpr std::size_t kMaxCauses = 32;

  void add(const StreamedPause& streamed);
  void describe(PauseFigures& figures) const;
  void report(const PauseStream& stream, Report& report) const;

 private:
  std::array<std::optional<Histogram>, kPauseKindCount> histograms_;
  std::map<std::pair<PauseKind, std::string>, std::uint64_t> causes_;
  std::optional<double> user_seconds_;
  std::optional<double> system_seconds_;
  std::optional<int> workers_;
  std::uint64_t evacuation_failures_ = 0;
  std::uint64_t merged_ = 0;
};

}  // namespace jvmpulse
