#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "predictors/forecaster.h"

namespace jvmpulse {

// Means are over the gauge window.

struct MachineFigures {
  int cpus = 0;
  std::optional<double> usage_cores;
  std::optional<double> utilization_ratio;
  std::optional<double> steal_ratio;
};

struct CpuFigures {
  double usage_cores = 0;
  std::optional<double> peak_cores;
  std::optional<double> utilization_ratio;  // of the entitlement
  Forecast next_5s;
};

// Each limit that applies to a process, in cores, binding or not.
struct CpuLimitFigures {
  std::optional<int> affinity;
  std::optional<int> cpuset;
  std::optional<int> usable_cpus;  // those that it may run on at one time, whatever its quota
  std::optional<double> quota;
  std::optional<double> override;
  std::optional<double> hypervisor;
};

// The limit that binds.
struct EntitlementFigures {
  double cores = 0;
  std::string_view limit;  // "affinity", "cpuset", "quota", "override" or "hypervisor"
  int whole_cpus = 0;
};

struct ThrottlingFigures {
  std::optional<double> ratio;     // of the quota's periods
  std::int64_t total_periods = 0;  // that were throttled
  double total_seconds = 0;
};

// The limit that would have covered the bursts of nearly all recent seconds.
struct CpuDemandFigures {
  double cores = 0;
  bool is_exact = false;    // else throttling hid the true demand, which is higher
  double busy_cores = 0;    // used in nine seconds out of ten, and no less than the mean
  double load_seconds = 0;  // for which it has been watched since its start-up

  std::string_view bound() const { return is_exact ? "exact" : "lower"; }
};

}  // namespace jvmpulse
