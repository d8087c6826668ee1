#pragma once

#include <array>
#include <string_view>

namespace jvmpulse {

// A summary has no quantiles: its samples are histograms without bounds.
enum class MetricType { kGauge, kCounter, kHistogram, kSummary };

// Whether a metric's series carry the `target` label.
enum class Scope { kTarget, kMachine };

inline constexpr std::size_t kMaxLabels = 4;

// A metric family. Each is declared once, as an `inline constexpr` beside its collector, and is known by its
// address. The page and docs/metrics.md are both made from this.
struct Metric {
  struct Label {
    std::string_view name;
    std::string_view value;
  };

  std::string_view name;  // in full, as on the page
  MetricType type = MetricType::kGauge;
  std::string_view help;
  std::array<std::string_view, kMaxLabels> labels{};  // without `target`
  Scope scope = Scope::kTarget;
  // Whether it is in the lean set: the shipped alerts need it, or it is the first thing to look at when one
  // fires.
  bool lean = false;
  Label lean_leaves_out;  // the series that have this label
};

// Which series are on /metrics.
enum class MetricSet { kFull, kLean };

constexpr bool is_lean(const Metric& metric, const std::array<std::string_view, kMaxLabels>& labels) {
  // The drop-in names are there only when asked for.
  if (!metric.name.starts_with("jvmpulse_")) return true;
  const auto [left_out, value] = metric.lean_leaves_out;
  for (std::size_t index = 0; index < kMaxLabels && !left_out.empty(); ++index) {
    if (metric.labels[index] == left_out && labels[index] == value) return false;
  }
  return metric.lean;
}

}  // namespace jvmpulse
