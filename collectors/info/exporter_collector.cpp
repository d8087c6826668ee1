#include "collectors/info/exporter_collector.h"

namespace jvmpulse {
namespace {

class ExporterCollector : public Collector {
 public:
  State collect(const Facts& facts, const Settings& /*settings*/, Figures& /*figures*/,
                Report& report) override {
    report.add(kBuildInfo, 1, {JVMPULSE_VERSION, __VERSION__});
    report.add(kDroppedLogLines, static_cast<double>(facts.dropped_log_lines));
    if (!facts.process) return facts.process.problem();
    report.add(kExporterCpuSeconds, to_seconds(facts.process->cpu));
    report.add(kExporterResidentMemory, static_cast<double>(facts.process->resident_bytes));
    return State::ok();
  }
};

}  // namespace

Plugin exporter_plugin() {
  return {.name = "exporter",
          .summary = "jvmpulse's own version, CPU and memory.",
          .scope = Scope::kMachine,
          .sources = {&Facts::process},
          .metrics = {&kBuildInfo, &kExporterCpuSeconds, &kExporterResidentMemory, &kDroppedLogLines},
          .make = make_collector<ExporterCollector>};
}

}  // namespace jvmpulse
