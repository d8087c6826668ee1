#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "collectors/gc/g1/g1_log_model.h"
#include "collectors/gc/g1/g1_metrics.h"
#include "collectors/plugin.h"

namespace jvmpulse {

// Where G1's pauses spend their time, what the JVM expected of them, and its pause model rebuilt from the
// log. A log with too little detail gives the series that it has inputs for, and a state that says so.
class G1Collector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& settings, Figures& figures, Report& report) override;

 private:
  static constexpr std::size_t kPhaseCount = 10;

  void note_logged_figures(const GcPause& pause);
  void report_logged_figures(Report& report) const;

  std::optional<G1LogModel> model_;
  std::array<std::optional<double>, kPhaseCount> phase_seconds_;
  std::optional<double> young_prediction_;
  std::optional<double> mixed_prediction_;
  std::optional<double> goal_;
  std::optional<std::int64_t> buffered_cards_;
  int evacuations_ = 0;  // Counted only as far as it matters.
  bool detailed_ = false;
  bool in_backlog_ = true;
};

Plugin g1_model_plugin();

}  // namespace jvmpulse
