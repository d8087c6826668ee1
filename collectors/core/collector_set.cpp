#include "collectors/core/collector_set.h"

#include <algorithm>
#include <exception>

namespace jvmpulse {
namespace {

State collect_guarded(Collector& collector, const Facts& facts, const Settings& settings, Report& report) {
  const std::size_t samples_before = report.samples.size();
  try {
    return collector.collect(facts, settings, report);
  } catch (const std::exception& error) {
    report.samples.resize(samples_before);
    return Problem{Reason::kInternalError, error.what()};
  }
}

template <typename Fact>
State state_of(const Result<Fact>& fact) {
  return fact ? State::ok() : State(fact.problem());
}

std::vector<SourceOutcome> source_outcomes(const Facts& facts) {
  std::vector<SourceOutcome> outcomes{
      {Source::kMachine, state_of(facts.machine)},
      {Source::kProcess, state_of(facts.process)},
      {Source::kLimits, facts.limits ? state_of(facts.limits->cgroup) : state_of(facts.limits)},
      {Source::kThreads, state_of(facts.threads)},
      {Source::kJvmStats, state_of(facts.jvm_stats)},
      {Source::kGcLog, facts.gc_log ? Problem{Reason::kNone, facts.gc_log->path} : facts.gc_log.problem()}};
  std::erase_if(outcomes, [](const SourceOutcome& one) { return one.state.reason == Reason::kNotRead; });
  return outcomes;
}

}  // namespace

void Collected::add_outcome(std::string_view collector, State state, Nanos duration) {
  report.add(kCollectorState, 1, {collector, name_of(state.health()), describe(state.reason).name});
  report.add(kCollectorDuration, to_seconds(duration), {collector});
  outcomes.push_back({collector, std::move(state)});
}

void CollectorSet::select(const std::vector<Plugin>& plugins) {
  std::vector<Member> selected;
  for (const Plugin& plugin : plugins) {
    const auto running = std::find_if(members_.begin(), members_.end(),
                                      [&](const Member& member) { return member.name == plugin.name; });
    selected.push_back({plugin.name, plugin.sources,
                        running == members_.end() ? plugin.make() : std::move(running->collector)});
  }
  members_ = std::move(selected);
}

bool CollectorSet::needs(Source source) const {
  return std::any_of(members_.begin(), members_.end(),
                     [&](const Member& member) { return member.needs(source); });
}

void CollectorSet::drop_readers_of(Source source) {
  std::erase_if(members_, [&](const Member& member) { return member.needs(source); });
}

bool CollectorSet::Member::needs(Source source) const {
  return std::find(sources.begin(), sources.end(), source) != sources.end();
}

Collected CollectorSet::collect(const Facts& facts, const Settings& settings, const SourceCost& cost_of) {
  Collected collected;
  Report& report = collected.report;
  report.samples.reserve(last_sample_count_);
  for (const Member& member : members_) {
    const Nanos started = now_();
    State state = collect_guarded(*member.collector, facts, settings, report);
    Nanos duration = now_() - started;
    if (cost_of) {
      for (const Source source : member.sources) duration += cost_of(source);
    }
    collected.add_outcome(member.name, std::move(state), duration);
  }
  collected.sources = source_outcomes(facts);
  last_sample_count_ = report.samples.size();
  return collected;
}

}  // namespace jvmpulse
