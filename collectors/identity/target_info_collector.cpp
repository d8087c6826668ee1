#include "collectors/identity/target_info_collector.h"

#include "collectors/sources/io/text.h"

namespace jvmpulse {
namespace {

// What it has learnt stays, so that a failed read does not start a new series.
class TargetInfoCollector : public Collector {
 public:
  State collect(const Facts& facts, const Settings& /*settings*/, Report& report) override {
    if (facts.subject != nullptr) {
      if (facts.subject->vm == Vm::kHotSpot) learn(vm_, "hotspot");
      if (facts.subject->vm == Vm::kOpenJ9) learn(vm_, "openj9");
    }
    if (facts.jvm_stats) {
      learn(version_, facts.jvm_stats->version);
      learn(gc_, facts.jvm_stats->gc);
    }
    if (facts.gc_log) {
      learn(vm_, facts.gc_log->info.vm);
      learn(version_, facts.gc_log->info.version);
      learn(gc_, facts.gc_log->info.collector);
    }
    const std::string pid = facts.subject != nullptr ? std::to_string(facts.subject->pid) : "";
    report.add(kTargetInfo, 1, {pid, vm_, version_, gc_});
    if (facts.subject != nullptr) report_container(facts.subject->container, report);
    return State::ok();
  }

 private:
  static void learn(std::string& known, std::string_view told) {
    constexpr std::size_t kLongestLabel = 64;
    if (known.empty()) known = printable(told.substr(0, kLongestLabel));
  }

  static void report_container(const ContainerIdentity& container, Report& report) {
    if (container.pod_uid.empty() && container.container_id.empty()) return;
    report.add(kTargetContainerInfo, 1, {container.pod_uid, container.container_id});
  }

  std::string vm_;
  std::string version_;
  std::string gc_;
};

}  // namespace

Plugin target_info_plugin() {
  return {.name = "target_info",
          .summary = "What each target is, from the sources that the other collectors read.",
          .metrics = {&kTargetInfo, &kTargetContainerInfo},
          .make = make_collector<TargetInfoCollector>};
}

}  // namespace jvmpulse
