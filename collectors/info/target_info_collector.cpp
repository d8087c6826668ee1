#include "collectors/info/target_info_collector.h"

#include "base/text.h"

namespace jvmpulse {
namespace {

class TargetInfoCollector : public Collector {
 public:
  State collect(const Facts& facts, const Settings& /*settings*/, Figures& figures, Report& report) override {
    // What a process has told stays, so that a failed read does not start a new series. A log alone may go
    // on with another JVM's text.
    if (facts.subject == nullptr && facts.gc_log) jvm_ = {};
    if (facts.subject != nullptr) {
      if (facts.subject->vm == Vm::kHotSpot) learn(jvm_.vm, "hotspot");
      if (facts.subject->vm == Vm::kOpenJ9) learn(jvm_.vm, "openj9");
    }
    if (facts.jvm_stats) {
      learn(jvm_.version, facts.jvm_stats->version);
      if (!jvm_.gc.is_known()) jvm_.gc = facts.jvm_stats->gc;
    }
    if (facts.gc_log) {
      learn(jvm_.vm, facts.gc_log->info.vm);
      learn(jvm_.version, facts.gc_log->info.version);
      if (!jvm_.gc.is_known()) jvm_.gc = facts.gc_log->info.collector;
    }
    figures.jvm = jvm_;
    const std::string pid = facts.target.pid ? std::to_string(*facts.target.pid) : "";
    report.add(kTargetInfo, 1, {pid, jvm_.vm, jvm_.version, jvm_.gc.name()});
    report_labels(facts.target.labels, report);
    if (const auto started = facts.target.started_at) report.add(kProcessStartTime, to_seconds(*started));
    return State::ok();
  }

 private:
  static void learn(std::string& known, std::string_view told) {
    constexpr std::size_t kLongestLabel = 64;
    if (known.empty()) known = printable(told.substr(0, kLongestLabel));
  }

  static void report_labels(const TargetLabels& labels, Report& report) {
    if (!labels.service.empty())
      report.add(kTargetServiceInfo, 1, {labels.service, labels.pod_namespace, labels.pod, labels.container});
    if (labels.pod_uid.empty() && labels.container_id.empty()) return;
    report.add(kTargetContainerInfo, 1, {labels.pod_uid, labels.container_id});
  }

  JvmDescription jvm_;
};

}  // namespace

Plugin target_info_plugin() {
  return {.name = "target_info",
          .summary = "What each target is.",
          .sources = {&Facts::jvm_stats, &Facts::gc_log},
          .gives = {&Figures::jvm},
          .metrics = {&kTargetInfo, &kTargetContainerInfo, &kTargetServiceInfo, &kProcessStartTime},
          .make = make_collector<TargetInfoCollector>,
          .replays = true};
}

}  // namespace jvmpulse
