#include "exporter/sampling/exit_watch.h"

#include <algorithm>
#include <utility>

#include "collectors/exits/exit_verdict.h"

namespace jvmpulse {

void ExitWatch::schedule(std::vector<Job>& jobs) {
  source_.schedule(jobs, [](ExitSource& source) {
    source.note_alive();
    return std::optional<ExitEvidence>();
  });
}

void ExitWatch::note(const Facts& facts) {
  source_.take();
  samples_.note(facts);
}

std::optional<TargetExit> ExitWatch::conclude(const Facts& facts, const Figures& last, Watchdog& watchdog) {
  std::vector<Job> jobs;
  source_.schedule(jobs, [](ExitSource& source) { return source.read_evidence(); });
  watchdog.run(std::move(jobs));
  const auto evidence = source_.take().optional().value_or(std::nullopt);
  if (!evidence && !facts.process.failed_with(Reason::kProcessGone)) return std::nullopt;

  TargetExit exit = judge_exit(evidence.value_or(ExitEvidence()), samples_, last);
  exit.at = facts.now;
  exit.wall_time = facts.wall_time;
  exit.lifetime = facts.target.uptime_at(facts.now);
  exit.origin = facts.target.origin;
  exit.max_heap = last.heap.max;
  if (last.memory && last.memory->container) exit.memory_limit = last.memory->container->limit;
  exit.heap_was_full = last.gc_symptoms.now && last.gc_symptoms.now->full_heap;
  return exit;
}

void ExitHistory::add(EndedTarget ended) {
  // Their commands name a pid that is gone.
  for (Finding& finding : ended.last.findings) finding.remedy = finding.advice;
  ledger_.add(ended.identity.name, ended.exit);
  ended_.insert(ended_.begin(), std::make_shared<const EndedTarget>(std::move(ended)));
}

void ExitHistory::keep(const std::set<std::string>& living, Nanos now) {
  ledger_.keep(living, now);
  std::erase_if(ended_, [&](const auto& ended) { return now - ended->exit.at > kShownFor; });
  // Orderly ends give way first, but not before they have been shown.
  const auto gives_way = [&](const auto& ended) {
    return ended->exit.reason == ExitReason::kOrderly && ended->exit.at < now;
  };
  while (ended_.size() > kMostShown && ended_.back()->exit.at < now) {
    const auto oldest = std::find_if(ended_.rbegin(), ended_.rend(), gives_way);
    ended_.erase(std::prev(oldest == ended_.rend() ? ended_.end() : oldest.base()));
  }
}

}  // namespace jvmpulse
