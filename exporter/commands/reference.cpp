#include "exporter/commands/reference.h"

#include <fmt/format.h>

#include "collectors/collector_set.h"
#include "collectors/forecast_series.h"
#include "exporter/sampling/collector_table.h"
#include "exporter/sampling/continuity.h"
#include "exporter/views/metrics/metrics_route.h"
#include "findings/rule.h"

namespace jvmpulse {
namespace {

constexpr std::string_view kReferenceIntroduction = R"(# Metrics

<!-- Made by `jvmpulse metrics`, from the declarations beside each collector. -->

A value that is unknown is an absent series, never 0; `jvmpulse_collector_state` gives the [reason](#reasons).
Each heading is a collector, which `--no-collector.NAME` switches off.
`--metrics.set=lean` keeps those marked as lean, without histograms' buckets.
[Forecasts](forecasts.md) explains the label `estimate`.
)";

std::string table_of_metrics(const std::vector<const Metric*>& metrics) {
  constexpr std::array kTypeNames{"gauge", "counter", "histogram", "summary"};
  std::string table = "| Metric | Type | Labels | Lean | Meaning |\n|---|---|---|---|---|\n";
  for (const Metric* metric : metrics) {
    std::vector<std::string_view> labels(metric->labels.begin(), metric->labels.end());
    std::erase(labels, "");
    if (metric->scope == Scope::kTarget) labels.insert(labels.begin(), "target");
    table += fmt::format("| `{}` | {} | {} | {} | {} |\n", metric->name,
                         kTypeNames.at(static_cast<std::size_t>(metric->type)), fmt::join(labels, ", "),
                         metric->lean ? "yes" : "", metric->help);
  }
  return table;
}

}  // namespace

std::string render_findings_reference() {
  std::string table = "| Finding | Severity | Check | What it means | What to do |\n|---|---|---|---|---|\n";
  for (const Severity severity : {Severity::kCritical, Severity::kWarning, Severity::kInfo}) {
    for (const Rule& rule : all_rules()) {
      if (rule.severity != severity) continue;
      table += fmt::format("| `{}` | {} | {} | {} | {} |\n", rule.name, name_of(severity), rule.check.name,
                           rule.meaning, rule.advice);
    }
  }
  return table;
}

std::string render_metrics_reference() {
  std::string page(kReferenceIntroduction);
  for (const Plugin& plugin : all_collectors()) {
    page += fmt::format("\n## {}\n\n{}{}\n\n{}", plugin.name, plugin.summary,
                        plugin.presence == Presence::kOn ? "" : " Off by default.",
                        table_of_metrics(plugin.metrics));
  }
  page +=
      "\n## Shared by all collectors\n\n`target` is empty for the machine's, for `discovery`, the search for "
      "targets, and for `record`, the writing of the record.\n\n";
  page += table_of_metrics({&kCollectorState, &kCollectorDuration, &kForecastScored, &kForecastExceeded,
                            &kSnapshotAge, &kSampleInterval, &kReloadSuccessful, &kRecordSize,
                            &kRecordDroppedRows});
  page += "\n## Reasons\n\n| Reason | State | Cause |\n|---|---|---|\n";
  for (const ReasonInfo& reason : all_reasons()) {
    page += fmt::format("| `{}` | {} | {} |\n", reason.name, name_of(reason.availability), reason.cause);
  }
  return page;
}

}  // namespace jvmpulse
