#include "exporter/sampling/source_set.h"

#include <utility>

namespace jvmpulse {

void SourceSet::schedule(const SourceTarget& target, const Settings& settings,
                         const std::function<bool(const Source&)>& is_needed, std::vector<Job>& jobs) {
  for (std::size_t row = 0; row < slots_.size(); ++row) {
    const Source& source = table_[row];
    Slot& slot = slots_[row];
    const bool has_subject =
        target.process || source.subject == Subject::kLog || source.subject == Subject::kMachine;
    const bool needed = has_subject && is_needed(source);
    slot.withheld = needed && source.withheld != nullptr ? source.withheld(settings) : std::nullopt;
    if (!needed || slot.withheld) {
      slot.running.reset();
      continue;
    }
    if (!slot.running) slot.running = source.start(target);
    slot.running->schedule(settings, jobs);
  }
}

std::vector<SourceOutcome> SourceSet::take_into(Facts& facts) {
  std::vector<SourceOutcome> outcomes;
  for (std::size_t row = 0; row < slots_.size(); ++row) {
    const Source& source = table_[row];
    const Slot& slot = slots_[row];
    if (slot.withheld) source.set_problem(facts, *slot.withheld);
    if (!slot.withheld && !slot.running) continue;
    State state = slot.running ? slot.running->take_into(facts) : *slot.withheld;
    if (state.reason != Reason::kNotRead) outcomes.push_back({source.fact, source.title, std::move(state)});
  }
  return outcomes;
}

void SourceSet::schedule_probes(std::vector<Job>& jobs) {
  for (const Slot& slot : slots_) {
    if (slot.running) slot.running->schedule_probe(jobs);
  }
}

bool SourceSet::take_probes() {
  bool has_changed = false;
  for (const Slot& slot : slots_) has_changed |= slot.running && slot.running->take_probe();
  return has_changed;
}

Nanos SourceSet::cost_of(FactId fact) const {
  for (std::size_t row = 0; row < slots_.size(); ++row) {
    if (table_[row].fact == fact && slots_[row].running) return slots_[row].running->cost();
  }
  return {};
}

void SourceSet::request(FactId fact) {
  for (std::size_t row = 0; row < slots_.size(); ++row) {
    if (table_[row].fact == fact && slots_[row].running) slots_[row].running->request();
  }
}

void SourceSet::forget_program(CollectorSet& collectors) {
  for (std::size_t row = 0; row < slots_.size(); ++row) {
    const Source& source = table_[row];
    if (source.subject != Subject::kProgram && source.subject != Subject::kLog) continue;
    slots_[row] = {};
    collectors.restart_readers_of(source.fact);
  }
}

}  // namespace jvmpulse
