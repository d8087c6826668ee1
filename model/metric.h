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
  std::string_view name;  // in full, as on the page
  MetricType type = MetricType::kGauge;
  std::string_view help;
  std::array<std::string_view, kMaxLabels> labels{};  // without `target`
  Scope scope = Scope::kTarget;
};

}  // namespace jvmpulse
