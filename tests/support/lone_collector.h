#pragma once

#include <string_view>

#include "collectors/collector_set.h"
#include "exporter/sampling/collector_table.h"
#include "tests/support/samples.h"

namespace jvmpulse {

// One collector of the table, with all that it needs running behind it.
class LoneCollector {
 public:
  explicit LoneCollector(std::string_view name) {
    set_.select(plan_plugins(all_plugins(), [&](const Plugin& plugin) { return plugin.name == name; }));
  }

  State collect(const Facts& facts, const Settings& settings, Figures& figures, Report& report) {
    Collected collected = set_.collect(facts, settings);
    figures = std::move(collected.figures);
    report = std::move(collected.report);
    std::erase_if(report.samples, [](const Sample& sample) {
      return sample.metric == &kCollectorState || sample.metric == &kCollectorDuration;
    });
    return collected.outcomes.at(0).state;
  }

  State collect(const Facts& facts, const Settings& settings, Report& report) {
    Figures figures;
    return collect(facts, settings, figures, report);
  }

 private:
  CollectorSet set_;
};

}  // namespace jvmpulse
