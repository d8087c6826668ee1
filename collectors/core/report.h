#pragma once

#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "collectors/core/histogram.h"
#include "collectors/core/metric.h"
#include "collectors/findings/finding.h"
#include "collectors/gc/reported_pause.h"

namespace jvmpulse {

// In the order of Metric::labels. Outside text goes through printable() first.
using LabelValues = std::initializer_list<std::string_view>;

struct Sample {
  const Metric* metric = nullptr;
  std::array<std::string, kMaxLabels> labels;
  double value = 0;
  std::shared_ptr<const Histogram> histogram;  // in place of the value
};

// A single thread, which is too fleeting to be a series.
struct BusyThread {
  int tid = 0;
  std::string name;
  std::string_view role;
  std::string pool;
  double duty = 0;  // over the gauge window
};

// What the collectors wrote about one target, or about the machine, in one tick.
struct Report {
  // A value that is unknown or not finite adds nothing: its series is absent.
  void add(const Metric& metric, std::optional<double> value, LabelValues labels = {});
  void add(const Metric& metric, const Histogram& histogram, LabelValues labels = {});

  // The first sample of `metric` whose labels begin with `labels`.
  std::optional<double> value(const Metric& metric, LabelValues labels = {}) const;
  std::vector<const Sample*> samples_of(const Metric& metric) const;

  std::vector<Finding> findings;  // most urgent first
  std::vector<Sample> samples;
  std::vector<BusyThread> busiest_threads;  // busiest first
  std::vector<ReportedPause> pauses;        // those read in this tick, oldest first
};

}  // namespace jvmpulse
