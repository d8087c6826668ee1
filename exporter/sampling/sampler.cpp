#include "exporter/sampling/sampler.h"

#include <unistd.h>

#include <algorithm>
#include <set>

#include "base/clock.h"
#include "collectors/exits/exits_collector.h"
#include "exporter/config/yaml_file.h"
#include "exporter/log.h"
#include "exporter/sampling/rest.h"

namespace jvmpulse {
namespace {

std::shared_ptr<const Host> open_host(const Config& config, MonotonicClock clock) {
  auto host = Host::open(config.procfs, config.sysfs, std::move(clock), config.logs);
  if (!host) throw ConfigError("path.procfs: " + host.problem().detail);
  return *host;
}

// In our own /proc, whatever --path.procfs says. Under AppArmor, each Host costs a line in the kernel's log.
std::shared_ptr<const Process> open_ourselves(const std::shared_ptr<const Host>& watched) {
  const auto host = watched->own_pid_namespace ? watched : Host::open("/proc", "/sys");
  auto process = host ? Process::open(*host, ::getpid()) : host.problem();
  return process ? std::make_shared<const Process>(std::move(*process)) : nullptr;
}

// For a target that was not due. A view must not take its events for new ones.
TargetSnapshot carry_over(TargetSnapshot last, const TargetIdentity& identity) {
  last.identity = identity;
  Figures& figures = last.collected.figures;
  if (figures.pause_stream) figures.pause_stream->pauses.clear();
  figures.gc_forecasts.pauses.clear();
  figures.g1_predictions.clear();
  figures.requests.clear();
  return last;
}

}  // namespace

Sampler::Sampler(const Config& config, MonotonicClock clock, Nanos patience)
    : host_(open_host(config, std::move(clock))),
      discovery_(host_, patience / 2),
      ourselves_{.host = host_,
                 .process = open_ourselves(host_),
                 .cpu_clock = std::make_shared<CpuClock>(),
                 .tasks = lane_.make_group()},
      machine_collectors_(host_->now),
      watchdog_(patience, kPatienceWhileRunnable) {
  configure(config);
}

void Sampler::configure(const Config& config) {
  config_ = std::make_shared<const Config>(config);
  plan_ = config.plan();
  machine_collectors_.select(plan_, Scope::kMachine);
  plan_changed_ = true;
  counts_exits_ = std::any_of(plan_.begin(), plan_.end(), [](const PlannedPlugin& planned) {
    return planned.plugin.name == kExitsCollectorName;
  });
}

void Sampler::record_to(Recorder& recorder) {
  continuity_.emplace(recorder, host_, exits_, machine_collectors_);
  discovery_.idle_reader()->resume(continuity_->names());
}

void Sampler::finish_record() {
  for (const auto& [id, target] : targets_) continuity_->save(*target.life, target.found, target.collectors);
  continuity_->finish();
}

std::shared_ptr<const Snapshot> Sampler::tick() {
  watchdog_.run(begin_tick());
  return end_tick();
}

std::shared_ptr<const Snapshot> Sampler::end_tick() {
  const bool has_new_record = continuity_ && continuity_->begin_tick();
  for (auto& [id, target] : targets_)
    target.is_stirred = !target.is_read && (target.sources.take_probes() || has_new_record);
  take_survey();
  read_what_has_changed();
  if (!machine_is_read_) return previous_;
  Facts common{.now = host_->now(), .wall_time = wall_now()};
  common.exits = &exits_.ledger();
  common.dropped_log_lines = dropped_log_lines();
  auto machine_sources = machine_sources_.take_into(common);
  const Facts of_machine = common;
  common.process = {};
  if (continuity_) continuity_->settle_left_lives(common);
  std::vector<Reading> readings = take_readings(common);

  auto snapshot =
      std::make_shared<Snapshot>(Snapshot{.taken_at = common.now,
                                          .wall_time = common.wall_time,
                                          .machine = collect_machine(of_machine, std::move(machine_sources)),
                                          .ended = exits_.ended()});
  for (Reading& reading : readings) snapshot->targets.push_back(collect_target(reading, snapshot->machine));
  for (const auto& [id, target] : targets_) {
    const TargetSnapshot* const last = target.is_read ? nullptr : last_shown(id);
    if (last != nullptr) snapshot->targets.push_back(carry_over(*last, target.found.identity));
  }
  list_targets();
  if (continuity_) continuity_->end_tick(common);
  std::sort(snapshot->targets.begin(), snapshot->targets.end(),
            [](const TargetSnapshot& left, const TargetSnapshot& right) {
              return left.identity.name < right.identity.name;
            });
  for (const TargetSnapshot& shown : snapshot->targets) {
    if (auto& watch = targets_.at(shown.identity.id).exit_watch)
      watch->note_figures({snapshot, &shown.collected.figures}, common.now);
  }
  return previous_ = snapshot;
}

std::vector<Job> Sampler::begin_tick() {
  tick_began_ = host_->now();
  const Nanos latest_due = tick_began_ + config_->settings.interval / 2;
  std::vector<Job> jobs;
  machine_is_read_ = false;
  const auto is_due = [&](const Target& target) { return plan_changed_ || target.due <= latest_due; };
  if (plan_changed_ || machine_due_ <= latest_due ||
      std::ranges::any_of(targets_, is_due, &Targets::value_type::second))
    schedule_machine(jobs);
  for (auto& [id, target] : targets_) {
    // Only here, so that a collector and its source always start afresh together.
    if (plan_changed_) target.collectors.select(plan_);
    target.is_read = false;
    if (is_due(target)) {
      schedule_reads(target, jobs);
    } else {
      target.sources.schedule_probes(jobs);
    }
  }
  plan_changed_ = false;
  const auto survey = [config = config_, ended = ended_,
                       is_due = machine_is_read_](Discovery& discovery) -> Result<Survey> {
    if (!is_due && ended.empty() && !discovery.may_have_news()) return Problem{.reason = Reason::kNotRead};
    return discovery.survey(config, ended);
  };
  if (discovery_.schedule(jobs, survey)) ended_.clear();
  return jobs;
}

void Sampler::end_rests() {
  machine_due_ = {};
  for (auto& [id, target] : targets_)
    target.due = std::min(target.due, target.read_at + config_->settings.interval);
}

void Sampler::schedule_machine(std::vector<Job>& jobs) {
  machine_is_read_ = true;
  machine_due_ = tick_began_ + (pace_ ? kLongestRest : Nanos::zero());
  const auto is_needed = [&](const Source& source) {
    return source.subject == Subject::kMachine || machine_collectors_.needs(source.fact);
  };
  machine_sources_.schedule(ourselves_, config_->settings, is_needed, jobs);
}

void Sampler::read_what_has_changed() {
  std::vector<Job> jobs;
  for (auto& [id, target] : targets_) {
    if (target.is_stirred && !target.is_read) schedule_reads(target, jobs);
  }
  if (!machine_is_read_ && std::ranges::any_of(targets_, &Target::is_read, &Targets::value_type::second))
    schedule_machine(jobs);
  watchdog_.run(std::move(jobs));
}

void Sampler::take_survey() {
  auto surveyed = discovery_.take();
  if (surveyed.failed_with(Reason::kNotRead)) return;
  discovery_problem_ = surveyed ? surveyed->problem : surveyed.problem();
  if (!surveyed) return;
  if (continuity_ && surveyed->names) continuity_->note_names(std::move(*surveyed->names));
  adopt(std::move(surveyed->targets));
}

SourceTarget Sampler::parts_of(const Target& target) const {
  return {.host = host_,
          .process = target.found.process,
          .logs = target.found.logs,
          .cpu_clock = target.cpu_clock,
          .ran_threads = target.ran_threads,
          .tasks = target.tasks,
          .hotspot = target.hotspot};
}

void Sampler::schedule_reads(Target& target, std::vector<Job>& jobs) const {
  target.is_read = true;
  const auto is_needed = [&](const Source& source) {
    if (source.subject == Subject::kMachine) return false;
    // The process's own source also shows when it has ended.
    return source.fact == &Facts::process || target.collectors.needs(source.fact);
  };
  const FoundTarget& found = target.found;
  target.sources.schedule(parts_of(target), *found.settings, is_needed, jobs);
  if (!counts_exits_ || !found.process) return target.exit_watch.reset();
  if (!target.exit_watch) target.exit_watch.emplace(found.process);
  target.exit_watch->schedule(jobs);
}

void Sampler::adopt(std::vector<FoundTarget> found) {
  auto former = std::exchange(targets_, {});
  std::vector<Job> first_reads;
  for (FoundTarget& target : found) {
    const std::uint64_t id = target.identity.id;
    if (targets_.insert(former.extract(id)).inserted) {
      targets_.at(id).found = std::move(target);
      continue;
    }
    Target& added = targets_.emplace(id, start_target(std::move(target), former)).first->second;
    added.collectors.select(plan_);
    if (added.life != nullptr) {
      continuity_->inherit(added.found, added.collectors);  // it has become another program
    } else if (continuity_) {
      added.life = &continuity_->begin(added.found, added.collectors);
    }
    schedule_reads(added, first_reads);
  }
  for (auto& [id, target] : former) {
    target.is_dropped = true;
    if (!target.is_read) schedule_reads(target, first_reads);  // for the evidence of how it ended
  }
  targets_.merge(former);
  watchdog_.run(std::move(first_reads));
}

// A watched process that has become another program, as a launcher becomes a JVM, keeps its CPU counters.
Sampler::Target Sampler::start_target(FoundTarget found, Targets& former) const {
  const auto before = std::find_if(former.begin(), former.end(), [&](const auto& entry) {
    const auto& process = entry.second.found.process;
    return process && found.process && process->pid == found.process->pid &&
           process->started == found.process->started;
  });
  if (before == former.end()) {
    auto tasks = lane_.make_group(liveness_of(found.process));
    return {.found = std::move(found),
            .tasks = std::move(tasks),
            .hotspot = std::make_shared<HotSpotHandle>(vm_tables_),
            .collectors = CollectorSet(host_->now)};
  }
  Target target = std::move(former.extract(before).mapped());
  target.found = std::move(found);
  target.sources.forget_program(target.collectors);
  target.exit_watch.reset();
  return target;
}

std::vector<Sampler::Reading> Sampler::take_readings(const Facts& common) {
  std::vector<Reading> readings;
  readings.reserve(targets_.size());
  std::set<std::string> living;
  for (auto entry = targets_.begin(); entry != targets_.end();) {
    Target& target = entry->second;
    if (!target.is_read) {
      if (target.exit_watch) living.insert(target.found.identity.name);
      ++entry;
      continue;
    }
    Facts facts = common;
    facts.target = target.found.identity;
    facts.subject = target.found.process.get();
    auto sources = target.sources.take_into(facts);
    if (target.exit_watch) target.exit_watch->note(facts);
    if (target.is_dropped || facts.process.failed_with(Reason::kProcessGone)) {
      target.tasks->close();
      const TargetExit* exit = record_exit(target, facts);
      if (continuity_) continuity_->end(*target.life, target.found, target.collectors, exit);
      entry = targets_.erase(entry);
      continue;
    }
    if (target.exit_watch) living.insert(facts.target.name);
    readings.push_back({&target, std::move(facts), std::move(sources)});
    ++entry;
  }
  exits_.keep(living, common.now);
  return readings;
}

const TargetExit* Sampler::record_exit(Target& target, const Facts& facts) {
  if (!target.is_dropped) ended_.push_back(target.found.process);
  // One that was never shown has no count to add to. So no end is counted twice, however late discovery is.
  const TargetSnapshot* const last = last_shown(facts.target.id);
  if (!target.exit_watch || last == nullptr) return nullptr;
  const Figures& figures = last->collected.figures;
  auto exit = target.exit_watch->conclude(facts, figures, watchdog_);
  if (!exit) return nullptr;
  exits_.add({last->identity, std::move(*exit), target.exit_watch->last_working(figures)});
  return &exits_.ended().front()->exit;
}

Collected Sampler::collect_machine(const Facts& facts, std::vector<SourceOutcome> sources) {
  const auto cost_of = [&](FactId fact) { return machine_sources_.cost_of(fact); };
  Collected collected = machine_collectors_.collect(facts, config_->settings, cost_of);
  collected.sources = std::move(sources);
  add_outcome(collected, "discovery", discovery_problem_ ? *discovery_problem_ : State::ok(),
              discovery_.cost());
  if (continuity_) continuity_->report_health(collected);
  return collected;
}

TargetSnapshot Sampler::collect_target(Reading& reading, const Collected& machine) {
  Target& target = *reading.target;
  const Facts facts = std::move(reading.facts);
  const auto cost_of = [&](FactId fact) { return target.sources.cost_of(fact); };
  Collected collected =
      target.collectors.collect(facts, *target.found.settings, cost_of, machine.figures.machine);
  collected.sources = std::move(reading.sources);
  for (const FactId fact : collected.figures.requests) target.sources.request(fact);
  if (continuity_) continuity_->note(*target.life, target.found, target.collectors, facts, collected.figures);
  TargetSnapshot sampled{target.found.identity, std::move(collected), facts.now};
  target.read_at = target.due = tick_began_;
  // One that a probe has stirred is read once more, to see what it does now.
  if (pace_) target.due += std::max(config_->settings.interval, target.is_stirred ? Nanos() : pace_(sampled));
  return sampled;
}

const TargetSnapshot* Sampler::last_shown(std::uint64_t id) const {
  if (!previous_) return nullptr;
  const auto last = std::find_if(previous_->targets.begin(), previous_->targets.end(),
                                 [&](const TargetSnapshot& shown) { return shown.identity.id == id; });
  return last == previous_->targets.end() ? nullptr : &*last;
}

void Sampler::list_targets() {
  const std::scoped_lock lock(listed_mutex_);
  std::erase_if(listed_, [&](const auto& entry) { return !targets_.contains(entry.first); });
  for (const auto& [id, target] : targets_) {
    if (!listed_.contains(id)) listed_.emplace(id, parts_of(target));
  }
}

std::optional<SourceTarget> Sampler::find_target(std::uint64_t id) const {
  const std::scoped_lock lock(listed_mutex_);
  const auto listed = listed_.find(id);
  return listed == listed_.end() ? std::nullopt : std::optional(listed->second);
}

}  // namespace jvmpulse
