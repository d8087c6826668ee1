#include "exporter/sampling/exit_watch.h"

#include <algorithm>
#include <utility>

#include "collectors/exits/exit_verdict.h"

namespace jvmpulse {

void ExitWatch::schedule(std::vector<Job>& jobs) {
  source_.schedule(jobs, [](ExitSource& witness) {
    witness.note_alive();
    return std::optional<ExitEvidence>();
  });
}

void ExitWatch::note(const Facts& facts) {
  source_.take();
  // What a log held before we came is old news.
  const bool is_news = std::exchange(log_caught_up_, facts.gc_log && facts.gc_log->caught_up);
  if (is_news && facts.gc_log && !facts.gc_log->out_of_memory.empty()) logged_out_of_memory_at_ = facts.now;
}

std::optional<TargetExit> ExitWatch::conclude(const Facts& facts, const Figures& last, Watchdog& watchdog) {
  constexpr Nanos kLastMoments = std::chrono::seconds(10);
  std::vector<Job> jobs;
  source_.schedule(jobs, [](ExitSource& witness) { return witness.read_evidence(); });
  watchdog.run(std::move(jobs));
  const auto evidence = source_.take().optional().value_or(std::nullopt);
  if (!evidence && !facts.process.failed_with(Reason::kProcessGone)) return std::nullopt;

  const auto is_heap_full = [](const Finding& finding) { return finding.name == "heap_full"; };
  TargetExit exit =
      judge_exit(evidence.value_or(ExitEvidence()),
                 {.logged_out_of_memory =
                      logged_out_of_memory_at_ && facts.now - *logged_out_of_memory_at_ <= kLastMoments,
                  .heap_was_full = std::any_of(last.findings.begin(), last.findings.end(), is_heap_full)});
  exit.at = facts.now;
  exit.wall_time = facts.wall_time;
  if (const auto started = facts.target.started_at)
    exit.lifetime = std::max(facts.wall_time - *started, Nanos{});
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
