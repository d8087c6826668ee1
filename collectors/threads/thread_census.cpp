#include "collectors/threads/thread_census.h"

#include <algorithm>

#include "collectors/sources/io/text.h"

namespace jvmpulse {

PoolTick& PoolTick::operator+=(const PoolTick& other) {
  threads += other.threads;
  cpu += other.cpu;
  runqueue += other.runqueue;
  recent_cores += other.recent_cores;
  busiest_duty = std::max(busiest_duty, other.busiest_duty);
  return *this;
}

std::optional<Nanos> ThreadCensus::apply(const ThreadActivity& activity, const Settings& settings) {
  std::erase_if(pools_, [](const auto& pool) { return pool.second.threads == 0; });
  for (auto& [id, pool] : pools_) pool = {.threads = pool.threads};
  if (rules_ != settings.thread_rules) {
    rules_ = settings.thread_rules;
    for (auto& [tid, thread] : threads_) {
      --thread.pool->second.threads;
      join_pool(thread);
    }
  }
  for (const ThreadChange& change : activity.changes) apply_change(change, settings);
  measure_duties(activity.at, settings);

  const auto span =
      reading_times_.empty() ? std::nullopt : std::optional(activity.at - reading_times_.back());
  reading_times_.push_back(activity.at);
  while (reading_times_.front() < activity.at - settings.gauge_window()) reading_times_.pop_front();
  return span;
}

void ThreadCensus::apply_change(const ThreadChange& change, const Settings& settings) {
  using Kind = ThreadChange::Kind;
  const auto [entry, is_new] = threads_.try_emplace(change.tid);
  Thread& thread = entry->second;
  if (is_new && !reading_times_.empty()) thread.watched_since = reading_times_.back();
  if (is_new || change.kind == Kind::kRenamed) {
    if (!is_new) --thread.pool->second.threads;
    thread.name = change.name;
    join_pool(thread);
  }
  PoolTick& pool = thread.pool->second;
  pool.cpu += change.cpu;
  pool.runqueue += change.runqueue;
  if (change.kind == Kind::kEnded) {
    --pool.threads;
    running_.erase(change.tid);
    threads_.erase(entry);
  } else if (change.cpu > Nanos::zero() && !reading_times_.empty()) {
    running(change.tid, thread, settings).cpu += change.cpu;
  }
}

void ThreadCensus::join_pool(Thread& thread) {
  thread.pool = pools_.try_emplace(pool_of_thread(thread.name, rules_)).first;
  ++thread.pool->second.threads;
}

ThreadCensus::Running& ThreadCensus::running(int tid, const Thread& thread, const Settings& settings) {
  if (const auto known = running_.find(tid); known != running_.end()) return known->second;
  Running woken{.thread = &thread,
                .engine = DutyCycle(settings.interval / 2, reading_times_.back(), Nanos{})};
  // It slept through the earlier ticks of the window.
  for (std::size_t index = 1; index < reading_times_.size(); ++index) {
    if (reading_times_[index] <= thread.watched_since) continue;
    woken.duties.add(0, reading_times_[index] - reading_times_[index - 1], settings.gauge_window());
  }
  return running_.emplace(tid, std::move(woken)).first->second;
}

void ThreadCensus::measure_duties(Nanos now, const Settings& settings) {
  const Nanos window = settings.gauge_window();
  for (auto entry = running_.begin(); entry != running_.end();) {
    Running& running = entry->second;
    const bool measured = running.engine.read(now, running.cpu) && running.engine.last();
    if (measured) running.duties.add(running.engine.last()->duty(), running.engine.last()->wall, window);
    running.duty = running.duties.mean().value_or(0);
    running.thread->pool->second += {.recent_cores = running.duty, .busiest_duty = running.duty};
    entry = measured && running.duty == 0 ? running_.erase(entry) : std::next(entry);
  }
}

std::vector<BusyThread> ThreadCensus::busiest(std::size_t count) const {
  std::vector<std::pair<double, int>> ranked;
  ranked.reserve(running_.size());
  for (const auto& [tid, running] : running_) ranked.emplace_back(running.duty, tid);
  const auto last = ranked.begin() + static_cast<std::ptrdiff_t>(std::min(count, ranked.size()));
  std::partial_sort(ranked.begin(), last, ranked.end(), std::greater<>());
  ranked.erase(last, ranked.end());

  std::vector<BusyThread> busiest;
  for (const auto& [duty, tid] : ranked) {
    const Running& running = running_.at(tid);
    const PoolId& pool = running.thread->pool->first;
    busiest.push_back({.tid = tid,
                       .name = printable(running.thread->name),
                       .role = name_of(pool.role),
                       .pool = pool.name,
                       .duty = duty});
  }
  return busiest;
}

}  // namespace jvmpulse
