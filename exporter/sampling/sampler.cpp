#include "exporter/sampling/sampler.h"

#include <unistd.h>

#include <algorithm>

#include "exporter/config/yaml_file.h"

namespace jvmpulse {
namespace {

std::shared_ptr<const Host> open_host(const Config& config, MonotonicClock clock) {
  auto host = Host::open(config.procfs, config.sysfs, std::move(clock), config.logs);
  if (!host) throw ConfigError("path.procfs: " + host.problem().detail);
  return *host;
}

// In our own /proc, whatever --path.procfs says.
Result<Process> open_ourselves() {
  const auto host = Host::open("/proc", "/sys");
  return host ? Process::open(*host, ::getpid()) : host.problem();
}

}  // namespace

Sampler::Sampler(const Config& config, MonotonicClock clock, Nanos patience)
    : host_(open_host(config, std::move(clock))),
      discovery_(host_),
      machine_(host_),
      machine_collectors_(host_->now),
      watchdog_(patience) {
  if (auto ourselves = open_ourselves())
    ourselves_.emplace(std::make_shared<const Process>(std::move(*ourselves)));
  configure(config);
}

void Sampler::configure(const Config& config) {
  config_ = std::make_shared<const Config>(config);
  machine_collectors_.select(config.plugins(Scope::kMachine));
  target_plugins_ = config.plugins(Scope::kTarget);
  plugins_changed_ = true;
}

std::shared_ptr<const Snapshot> Sampler::tick() {
  read_sources();
  const Facts common{.now = host_->now(),
                     .wall_time = std::chrono::system_clock::now().time_since_epoch(),
                     .machine = machine_.take()};
  auto snapshot = std::make_shared<Snapshot>(
      Snapshot{.taken_at = common.now, .wall_time = common.wall_time, .machine = collect_machine(common)});

  for (auto entry = targets_.begin(); entry != targets_.end();) {
    Target& target = entry->second;
    const FoundTarget& found = target.found;
    Facts facts = common;
    facts.subject = found.process.get();
    target.sources.take_into(facts);
    if (facts.process.failed_with(Reason::kProcessGone)) {
      ended_.push_back(found.process);
      entry = targets_.erase(entry);
      continue;
    }
    const auto cost_of = [&](Source source) { return target.sources.cost_of(source); };
    snapshot->targets.push_back({.name = found.name,
                                 .pid = found.process ? std::optional(found.process->pid) : std::nullopt,
                                 .collected = target.collectors.collect(facts, *found.settings, cost_of)});
    ++entry;
  }
  std::sort(snapshot->targets.begin(), snapshot->targets.end(),
            [](const TargetSnapshot& left, const TargetSnapshot& right) { return left.name < right.name; });
  return snapshot;
}

// Discovery shares the batch of the known targets, because each hand-over to the watchdog costs a wake-up.
void Sampler::read_sources() {
  std::vector<Job> jobs;
  machine_.schedule(jobs);
  for (auto& [life, target] : targets_) {
    // Only here, so that a collector and its source always start afresh together.
    if (plugins_changed_) target.collectors.select(target_plugins_);
    target.sources.schedule(target.found, target.collectors, jobs);
  }
  plugins_changed_ = false;
  if (ourselves_) ourselves_->schedule(jobs);
  const auto survey = [config = config_, ended = ended_](Discovery& discovery) {
    return discovery.survey(config, ended);
  };
  if (discovery_.schedule(jobs, survey)) ended_.clear();
  watchdog_.run(std::move(jobs));

  auto surveyed = discovery_.take();
  discovery_problem_ = surveyed ? surveyed->problem : surveyed.problem();
  if (surveyed) adopt(std::move(surveyed->targets));
}

void Sampler::adopt(std::vector<FoundTarget> found) {
  auto former = std::exchange(targets_, {});
  std::vector<Job> first_reads;
  for (FoundTarget& target : found) {
    const std::shared_ptr<LogSlot> life = target.logs;
    if (targets_.insert(former.extract(life)).inserted) {
      targets_.at(life).found = std::move(target);
      continue;
    }
    Target& added = targets_.emplace(life, start_target(std::move(target), former)).first->second;
    added.collectors.select(target_plugins_);
    added.sources.schedule(added.found, added.collectors, first_reads);
  }
  watchdog_.run(std::move(first_reads));
}

// A watched process that has become another program, as a launcher becomes a JVM, keeps its CPU counters.
Sampler::Target Sampler::start_target(FoundTarget found, Targets& former) const {
  const auto before = std::find_if(former.begin(), former.end(), [&](const auto& entry) {
    const auto& process = entry.second.found.process;
    return process && found.process && process->pid == found.process->pid &&
           process->started == found.process->started;
  });
  if (before == former.end()) return {.found = std::move(found), .collectors = CollectorSet(host_->now)};
  Target target = std::move(former.extract(before).mapped());
  target.found = std::move(found);
  target.sources.forget_program();
  for (const Source source : {Source::kJvmStats, Source::kGcLog}) target.collectors.drop_readers_of(source);
  return target;
}

Collected Sampler::collect_machine(Facts facts) {
  if (ourselves_) facts.process = ourselves_->take();
  const auto cost_of = [&](Source source) { return source == Source::kMachine ? machine_.cost() : Nanos{}; };
  Collected collected = machine_collectors_.collect(facts, config_->settings, cost_of);
  collected.add_outcome("discovery", discovery_problem_ ? *discovery_problem_ : State::ok(),
                        discovery_.cost());
  return collected;
}

}  // namespace jvmpulse
