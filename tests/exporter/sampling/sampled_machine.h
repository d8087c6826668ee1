#pragma once

#include <gmock/gmock.h>

#include "exporter/config/config_origin.h"
#include "exporter/sampling/sampler.h"
#include "tests/support/fake_machine.h"
#include "tests/support/samples.h"

namespace jvmpulse {

// The whole sampler, over a fake machine.
class SampledMachine : public testing::Test {
 protected:
  Config config_of(const std::string& yaml) const {
    Config config{.procfs = machine.tree.path("proc"),
                  .sysfs = machine.tree.path("sys"),
                  .logs = machine.tree.path("log")};
    apply_config_file(parse_yaml(yaml, "test.yml"), config);
    return config;
  }

  void configure(const std::string& yaml) {
    const Config config = config_of(yaml);
    if (sampler_) return sampler_->configure(config);
    sampler_.emplace(config, machine.clock(), patience);
  }
  void set_pace(Sampler::Pace pace) { sampler_->set_pace(std::move(pace)); }
  void end_rests() { sampler_->end_rests(); }

  // A JVM named Shop, as pid 100. Its main thread has run, as a real one has.
  void start_shop() {
    machine.start(100, {"java", "com.acme.Shop"});
    machine.run(100, 100, std::chrono::milliseconds(10));
  }

  void sample() {
    if (!sampler_) configure("");
    snapshot = sampler_->tick();
  }
  void tick(Nanos after = std::chrono::seconds(1)) {
    machine.advance(after);
    sample();
  }

  std::map<std::string, int> targets() const {
    std::map<std::string, int> pids;
    for (const TargetSnapshot& target : snapshot->targets)
      pids[target.identity.name] = target.identity.pid.value_or(0);
    return pids;
  }

  // The machine's for a metric of the machine, else the first target's.
  const Report& report_with(const Metric& metric) const {
    return metric.scope == Scope::kMachine ? snapshot->machine.report
                                           : snapshot->targets.at(0).collected.report;
  }
  std::optional<double> value(const Metric& metric, LabelValues labels = {}) const {
    return value_in(report_with(metric), metric, labels);
  }

  std::string reason(std::string_view collector) const {
    auto outcomes = snapshot->machine.outcomes;
    for (const TargetSnapshot& target : snapshot->targets) {
      outcomes.insert(outcomes.end(), target.collected.outcomes.begin(), target.collected.outcomes.end());
    }
    for (const CollectorOutcome& outcome : outcomes) {
      if (outcome.collector == collector) return std::string(describe(outcome.state.reason).name);
    }
    return "not running";
  }

  FakeMachine machine;
  Nanos patience = std::chrono::minutes(1);
  std::shared_ptr<const Snapshot> snapshot;

 private:
  std::optional<Sampler> sampler_;
};

inline auto is_about(double value) { return testing::Optional(testing::DoubleNear(value, 1e-6)); }

}  // namespace jvmpulse
