#pragma once

#include <string_view>

#include "engines/copy_scan_summary.h"
#include "model/report.h"
#include "predictors/forecaster.h"

namespace jvmpulse {

/// The copy/scan series of one source: its newest collection and the forecasts of the next. The exporter and
/// the library share it, so that they cannot drift apart.
class CopyScanSeries {
 public:
  /// `source` must outlive this object.
  explicit CopyScanSeries(std::string_view source) : source_(source) {}

  /// Makes `collection` the newest one.
  void show(const CopyScanSummary& collection);
  /// Feeds the newest collection to the forecasts, once. Call it when no revision of it can follow.
  void learn(const ForecastTuning& tuning);

  std::string_view source() const { return source_; }
  const CopyScanSummary& newest() const { return newest_; }
  /// Whether any collection so far had a figure.
  bool has_figures() const { return has_figures_; }
  void report(Report& report, const ForecastTuning& tuning) const;

 private:
  std::string_view source_;
  CopyScanSummary newest_;
  bool learned_ = false;
  bool has_figures_ = false;
  Forecaster ratio_;
  Forecaster factor_;
};

}  // namespace jvmpulse
