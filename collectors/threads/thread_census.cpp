#include "collectors/threads/thread_census.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "collectors/threads/thread_names.h"

namespace jvmpulse {
namespace {

constexpr Nanos kCpuToTakeAName = std::chrono::microseconds(50);
// Readings that come closer together than this are taken as one.
constexpr Nanos kShortestDutySpan = std::chrono::milliseconds(50);

// The earliest that it can be. A new thread ends a rest, so it has come within the last beat.
Nanos birth_of(const ThreadChange& found, Nanos last_reading, Nanos now, const Settings& settings) {
  if (now - last_reading < settings.interval * 3 / 2) return last_reading;
  return std::max(last_reading, now - std::max(settings.interval, found.cpu + found.runqueue));
}

}  // namespace

PoolTick& PoolTick::operator+=(const PoolTick& other) {
  threads += other.threads;
  for (std::size_t state = 0; state < states.size(); ++state) states[state] += other.states[state];
  lock_waiters += other.lock_waiters;
  allocated += other.allocated;
  cpu += other.cpu;
  runqueue += other.runqueue;
  recent_cores += other.recent_cores;
  busiest_duty = std::max(busiest_duty, other.busiest_duty);
  return *this;
}

std::optional<Nanos> ThreadCensus::apply(const ThreadActivity& activity, const JavaThreadBook& java,
                                         const Settings& settings) {
  std::erase_if(pools_, [](const auto& pool) { return pool.second.threads == 0; });
  for (auto& [id, pool] : pools_) {
    pool = {.threads = pool.threads, .states = pool.states, .lock_waiters = pool.lock_waiters};
  }
  if (rules_ != settings.thread_rules) {
    rules_ = settings.thread_rules;
    regroup();
  }
  learn_names(activity, java);
  for (const int tid : java.touched()) {
    if (const auto known = threads_.find(tid); known != threads_.end()) apply_java(tid, known->second, java);
  }
  for (const ThreadChange& change : activity.changes) apply_change(change, activity.at, java, settings);
  measure_duties(activity.at, settings);

  const auto span =
      reading_times_.empty() ? std::nullopt : std::optional(activity.at - reading_times_.back());
  reading_times_.push_back(activity.at);
  while (reading_times_.front() < activity.at - settings.gauge_window()) reading_times_.pop_front();
  return span;
}

// Before any of the new threads joins a pool, so that none is opened under a name that varies.
void ThreadCensus::learn_names(const ThreadActivity& activity, const JavaThreadBook& java) {
  bool has_learnt = false;
  for (const ThreadChange& change : activity.changes) {
    if (change.kind != ThreadChange::Kind::kFound) continue;
    const JavaThread* thread = java.find(change.tid);
    const std::string& name = thread != nullptr && !thread->name.empty() ? thread->name : change.name;
    has_learnt = stems_.learn(thread_name_of(name).shown) || has_learnt;
  }
  if (has_learnt) regroup();
}

void ThreadCensus::regroup() {
  for (auto& [tid, thread] : threads_) {
    count(thread, -1);
    join_pool(thread);
  }
}

void ThreadCensus::apply_change(const ThreadChange& change, Nanos now, const JavaThreadBook& java,
                                const Settings& settings) {
  using Kind = ThreadChange::Kind;
  const auto [entry, is_new] = threads_.try_emplace(change.tid);
  Thread& thread = entry->second;
  if (is_new) {
    if (!reading_times_.empty())
      thread.watched_since = birth_of(change, reading_times_.back(), now, settings);
    thread.has_parents_name = !reading_times_.empty() && change.cpu < kCpuToTakeAName;
    thread.kernel_name = change.name;
    if (const JavaThread* java_thread = java.find(change.tid)) thread.whole_name = java_thread->name;
    name_afresh(thread);
    apply_java(change.tid, thread, java);
  } else if (change.kind == Kind::kRenamed) {
    thread.kernel_name = change.name;
    if (thread.whole_name.empty()) {
      count(thread, -1);
      if (std::exchange(thread.has_parents_name, false)) thread.name = SteadyName(change.name);
      thread.name.rename(change.name);
      join_pool(thread);
    }
  }
  PoolTick& pool = thread.pool->second;
  pool.cpu += change.cpu;
  pool.runqueue += change.runqueue;
  if (change.kind == Kind::kEnded) {
    count(thread, -1);
    running_.erase(change.tid);
    threads_.erase(entry);
  } else if (change.cpu > Nanos::zero() && !reading_times_.empty()) {
    Running& ran = running(change.tid, thread, settings);
    ran.cpu += change.cpu;
    ran.runqueue += change.runqueue;
  }
}

// A thread that has left the JVM keeps its name until the kernel, too, has seen it end.
void ThreadCensus::apply_java(int tid, Thread& thread, const JavaThreadBook& book) {
  const JavaThread* java = book.find(tid);
  count(thread, -1);
  thread.state = java != nullptr ? std::optional(java->state) : std::nullopt;
  thread.waits_for_lock = java != nullptr && java->waits_for_lock;
  const bool has_new_name = java != nullptr && !java->name.empty() && java->name != thread.whole_name;
  if (has_new_name && !thread.whole_name.empty()) {
    thread.whole_name = java->name;
    thread.name.rename(java->name);
    join_pool(thread);
  } else if (has_new_name || (!book.is_kept() && !thread.whole_name.empty())) {
    thread.whole_name = has_new_name ? java->name : "";
    name_afresh(thread);
  } else {
    count(thread, 1);
  }
  if (java == nullptr || java->allocated == 0) return;
  // Native code may attach one thread to the JVM many times, and each life counts from 0.
  const std::uint64_t before = java->allocated >= thread.allocated ? thread.allocated : 0;
  thread.pool->second.allocated += static_cast<double>(java->allocated - before);
  thread.allocated = java->allocated;
}

void ThreadCensus::name_afresh(Thread& thread) {
  thread.name = SteadyName(thread.whole_name.empty() ? thread.kernel_name : thread.whole_name);
  join_pool(thread);
}

void ThreadCensus::join_pool(Thread& thread) {
  thread.name.shorten_if_varying(stems_);
  thread.pool = pools_.try_emplace(thread.name.pool(rules_)).first;
  count(thread, 1);
}

void ThreadCensus::count(const Thread& thread, int sign) {
  PoolTick& pool = thread.pool->second;
  pool.threads += sign;
  if (thread.state) pool.states.at(static_cast<std::size_t>(*thread.state)) += sign;
  if (thread.waits_for_lock) pool.lock_waiters += sign;
}

ThreadCensus::Running& ThreadCensus::running(int tid, const Thread& thread, const Settings& settings) {
  if (const auto known = running_.find(tid); known != running_.end()) return known->second;
  const Nanos since = std::max(reading_times_.back(), thread.watched_since);
  Running woken{.thread = &thread, .engine = DutyCycle(kShortestDutySpan, since, Nanos{})};
  // It slept through the earlier ticks of the window.
  for (std::size_t index = 1; index < reading_times_.size(); ++index) {
    if (reading_times_[index] <= thread.watched_since) continue;
    woken.duties.add(0, reading_times_[index] - reading_times_[index - 1], settings.gauge_window());
  }
  woken.waits = woken.duties;
  return running_.emplace(tid, std::move(woken)).first->second;
}

void ThreadCensus::measure_duties(Nanos now, const Settings& settings) {
  const Nanos window = settings.gauge_window();
  for (auto entry = running_.begin(); entry != running_.end();) {
    Running& running = entry->second;
    const bool measured = running.engine.read(now, running.cpu) && running.engine.last();
    if (measured) {
      const Nanos wall = running.engine.last()->wall;
      running.duties.add(running.engine.last()->duty(), wall, window);
      running.waits.add(ratio_of(std::exchange(running.runqueue, {}), wall), wall, window);
    }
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
                       .name = running.thread->name.shown().text,
                       .role = name_of(pool.role),
                       .pool = pool.name,
                       .duty = duty,
                       .waiting = std::min(1 - duty, running.waits.mean().value_or(0))});
  }
  return busiest;
}

std::optional<NamedThread> ThreadCensus::find(int tid) const {
  const auto found = threads_.find(tid);
  if (found == threads_.end()) return std::nullopt;
  return NamedThread{found->second.name.shown().text, found->second.pool->first};
}

}  // namespace jvmpulse
