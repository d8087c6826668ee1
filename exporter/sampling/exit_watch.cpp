#include "exporter/sampling/exit_watch.h"

#include <algorithm>
#include <utility>

#include "collectors/exits/exit_verdict.h"
#include "collectors/state_archive.h"
#include "findings/steady_finding.h"

namespace jvmpulse {

void keep_state(StateArchive& archive, ProcessOrigin& origin) {
  archive(origin.supervised_as, origin.first_process, origin.is_visitor);
}

void keep_state(StateArchive& archive, TargetExit& exit) {
  archive(exit.reason, exit.evidence, exit.at, exit.wall_time, exit.lifetime, exit.has_error_status,
          exit.origin, exit.max_heap, exit.memory_limit, exit.heap_was_full);
  archive.require(exit.reason <= ExitReason::kUnknown);
}

void keep_state(StateArchive& archive, ExitLedger::Account& account) {
  archive(account.counts, account.recent, account.last_alive);
}

void keep_state(StateArchive& archive, EndedTarget& ended) {
  TargetIdentity& target = ended.identity;
  TargetLabels& labels = target.labels;
  std::vector<SavedFinding> findings(ended.last.findings.size());
  std::ranges::transform(ended.last.findings, findings.begin(), SavedFinding::of);
  std::string gc(ended.last.jvm.gc.name());
  archive(target.name, target.pid, target.started_at, labels.service, labels.pod_namespace, labels.pod,
          labels.container, labels.pod_uid, labels.container_id, ended.exit, ended.last.jvm.vm,
          ended.last.jvm.version, gc, ended.last.heap.used, ended.last.heap.max, findings);
  if (archive.is_restoring()) describe_last_state(ended.last, gc, findings);
}

void describe_last_state(Figures& last, std::string_view gc, const std::vector<SavedFinding>& findings) {
  for (int kind = 0; kind <= GcKind::kNoGc; ++kind) {
    if (const GcKind known(static_cast<GcKind::Value>(kind)); known.name() == gc) last.jvm.gc = known;
  }
  for (const SavedFinding& saved : findings) {
    if (auto finding = saved.finding()) last.findings.push_back(std::move(*finding));
  }
  std::ranges::stable_sort(last.findings, {}, &Finding::severity);
}
namespace {

// A JVM that ends stops its threads, removes its counters and gives back its memory, which can take seconds.
bool looks_torn_down(const Figures& before, const Figures& now) {
  const auto memory_of = [](const Figures& figures) {
    return figures.memory && figures.memory->process ? figures.memory->process->anonymous : 0;
  };
  const auto threads_of = [](const Figures& figures) {
    double count = 0;
    if (!figures.threads) return count;
    for (const PoolFigures& pool : figures.threads->pools) count += pool.threads.value_or(0);
    return count;
  };
  return (before.heap.used && !now.heap.used) || memory_of(now) < memory_of(before) / 2 ||
         threads_of(now) < threads_of(before) / 2;
}

}  // namespace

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

void ExitWatch::note_figures(std::shared_ptr<const Figures> figures, Nanos now) {
  constexpr Nanos kLongestTeardown = std::chrono::seconds(30);
  is_torn_down_ = working_ && now - working_at_ <= kLongestTeardown && looks_torn_down(*working_, *figures);
  if (is_torn_down_) return;
  working_ = std::move(figures);
  working_at_ = now;
}

Figures ExitWatch::last_working(const Figures& last) const {
  if (!is_torn_down_) return last;
  Figures figures = *working_;
  figures.life = last.life;
  for (const Finding& finding : last.findings) {
    if (std::ranges::count(figures.findings, finding.name, &Finding::name) == 0)
      figures.findings.push_back(finding);
  }
  std::stable_sort(figures.findings.begin(), figures.findings.end(),
                   [](const Finding& a, const Finding& b) { return a.severity < b.severity; });
  return figures;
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

void ExitHistory::keep_state(StateArchive& archive, Nanos shift) {
  ExitLedger::Accounts accounts = ledger_.accounts();
  std::vector<EndedTarget> ended;
  ended.reserve(ended_.size());
  for (const auto& one : ended_) {
    const Figures& last = one->last;
    ended.push_back(
        {one->identity, one->exit, {.jvm = last.jvm, .heap = last.heap, .findings = last.findings}});
  }
  archive(accounts, ended);
  if (!archive.is_restoring()) return;
  ended_.clear();
  for (auto& [name, account] : accounts) {
    account.last_alive += shift;
    for (TargetExit& exit : account.recent) exit.at += shift;
  }
  ledger_.restore(std::move(accounts));
  for (EndedTarget& one : ended) {
    one.exit.at += shift;
    ended_.push_back(std::make_shared<const EndedTarget>(std::move(one)));
  }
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
