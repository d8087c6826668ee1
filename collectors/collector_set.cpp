#include "collectors/collector_set.h"

#include <algorithm>
#include <exception>
#include <map>
#include <utility>

#include "collectors/state_archive.h"

namespace jvmpulse {
namespace {

template <typename Id>
bool lists(const std::vector<Id>& ids, Id id) {
  return std::find(ids.begin(), ids.end(), id) != ids.end();
}

std::vector<FactId> sources_with_steps(const Plugin& plugin, const std::vector<PlannedPlugin>& plan) {
  std::vector<FactId> sources = plugin.sources;
  for (const PlannedPlugin& other : plan) {
    const auto is_needed = [&](FigureId figure) { return lists(plugin.needs, figure); };
    const Plugin& step = other.plugin;
    if (step.presence != Presence::kInternal || std::none_of(step.gives.begin(), step.gives.end(), is_needed))
      continue;
    for (const FactId fact : step.sources) {
      if (!lists(sources, fact)) sources.push_back(fact);
    }
  }
  return sources;
}

State collect_guarded(Collector& collector, const Facts& facts, const Settings& settings,
                      Collected& collected) {
  const std::size_t samples_before = collected.report.samples.size();
  try {
    return collector.collect(facts, settings, collected.figures, collected.report);
  } catch (const std::exception& error) {
    collected.report.samples.resize(samples_before);
    return Problem{Reason::kInternalError, error.what()};
  }
}

}  // namespace

void add_outcome(Collected& collected, std::string_view collector, State state, Nanos duration) {
  collected.report.add(kCollectorState, 1,
                       {collector, name_of(state.availability()), describe(state.reason).name});
  collected.report.add(kCollectorDuration, to_seconds(duration), {collector});
  collected.outcomes.push_back({collector, std::move(state)});
}

void CollectorSet::select(const std::vector<PlannedPlugin>& plan, Scope scope) {
  std::vector<Member> selected;
  for (const PlannedPlugin& planned : plan) {
    const Plugin& plugin = planned.plugin;
    if (plugin.scope != scope) continue;
    const auto running = std::find_if(members_.begin(), members_.end(),
                                      [&](const Member& member) { return member.name == plugin.name; });
    selected.push_back(
        {.name = plugin.name,
         .shown = planned.shown,
         .sources = sources_with_steps(plugin, plan),
         .make = plugin.make,
         .collector = running == members_.end() ? plugin.make() : std::move(running->collector)});
  }
  members_ = std::move(selected);
  sources_.clear();
  for (const Member& member : members_) {
    for (const FactId fact : member.sources) {
      if (!lists(sources_, fact)) sources_.push_back(fact);
    }
  }
}

bool CollectorSet::needs(FactId fact) const { return lists(sources_, fact); }

void CollectorSet::restart_readers_of(FactId fact) {
  for (Member& member : members_) {
    // The source of threads tells only changes, so a collector that began anew would never learn of the rest.
    if (member.reads(fact) && !member.reads(&Facts::threads)) member.collector = member.make();
  }
}

std::string CollectorSet::save(Keep keep) const {
  std::map<std::string, std::string> parts;
  for (const Member& member : members_) {
    StateArchive archive;
    (*member.collector.*keep)(archive);
    if (std::string part = archive.take(); !part.empty()) parts.emplace(member.name, std::move(part));
  }
  return save_as_bytes([&](StateArchive& archive) { archive(parts); });
}

bool CollectorSet::restore(Keep keep, std::string_view saved) {
  std::map<std::string, std::string, std::less<>> parts;
  if (!restore_from_bytes(saved, [&](StateArchive& archive) { archive(parts); })) return false;
  bool is_whole = true;
  for (Member& member : members_) {
    const auto part = parts.find(member.name);
    const auto restore_part = [&](StateArchive& archive) { (*member.collector.*keep)(archive); };
    if (part == parts.end() || restore_from_bytes(part->second, restore_part)) continue;
    is_whole = false;
    if (keep == &Collector::keep) member.collector = member.make();
  }
  return is_whole;
}

bool CollectorSet::Member::reads(FactId fact) const { return lists(sources, fact); }

Collected CollectorSet::collect(const Facts& facts, const Settings& settings, const SourceCost& cost_of,
                                const std::optional<MachineFigures>& machine) {
  Collected collected;
  collected.figures.machine = machine;
  std::vector<Sample>& samples = collected.report.samples;
  samples.reserve(last_sample_count_);
  collected.report.label_text.reserve(last_label_bytes_);
  collected.outcomes.reserve(members_.size());
  for (const Member& member : members_) {
    const Nanos started = now_();
    const std::size_t samples_before = samples.size();
    State state = collect_guarded(*member.collector, facts, settings, collected);
    // A bug is never kept quiet.
    if (!member.shown && state.reason != Reason::kInternalError) {
      samples.resize(samples_before);
      continue;
    }
    Nanos duration = now_() - started;
    if (cost_of) {
      for (const FactId fact : member.sources) duration += cost_of(fact);
    }
    add_outcome(collected, member.name, std::move(state), duration);
  }
  last_sample_count_ = samples.size();
  last_label_bytes_ = collected.report.label_text.size();
  return collected;
}

}  // namespace jvmpulse
