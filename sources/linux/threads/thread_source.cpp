#include "sources/linux/threads/thread_source.h"

#include <algorithm>
#include <thread>

namespace jvmpulse {

using namespace std::chrono_literals;

Result<ThreadActivity> ThreadSource::read() {
  if (!tasks_) {
    auto tasks = TaskReader::open(*process_);
    if (!tasks) return tasks.problem();
    tasks_ = std::move(*tasks);
    activity_.has_runqueue = tasks_->has_schedstat();
  }
  if (auto problem = sample()) return std::move(*problem);
  ran_->note(list_those_that_ran(), std::exchange(fallen_still_, {}));
  auto changes = std::exchange(activity_.changes, {});
  ThreadActivity activity = activity_;
  activity.changes = std::move(changes);
  return activity;
}

ThreadSource::Time ThreadSource::tolerance() const {
  // A sweep is put off until the CPU time that it would find is about what it costs.
  constexpr Time kSweepCostPerThread = 10us;
  return std::max<Time>(is_exact() ? 2ms : 2 * ClockTicks(1),
                        kSweepCostPerThread * static_cast<std::int64_t>(threads_.size()));
}

std::optional<Problem> ThreadSource::sample() {
  ++tick_;
  const Time before = activity_.at;
  const auto total = read_total_and_active();
  if (!total) return total.problem();
  check_some_names(activity_.at - before);

  const Time credited_to_active = credited_;
  if (is_mostly_idle()) refresh_dormant(*total);
  const auto unexplained = [&] { return *total - credited_ - remainder_at_sweep_; };
  // Agreement to the nanosecond shows that no other thread has run, which is all that a sweep could tell.
  if (is_exact() && unexplained() == Time::zero()) swept_at_ = activity_.at;
  if (membership_in_doubt_ || tasks_->count() != threads_.size() || unexplained() > tolerance()) {
    if (auto problem = reconcile_with_listing()) return problem;
  }
  const bool sweeps = activity_.sweeps == 0 || activity_.at - swept_at_ >= kLongestBetweenSweeps ||
                      unexplained() > tolerance();
  if (sweeps) {
    refresh_all();
    if (membership_in_doubt_ && !trouble_) trouble_ = reconcile_with_listing();
    if (trouble_) return std::exchange(trouble_, {});
    // The oldest are the JVM's own, which wake now and then.
    for (auto oldest = threads_.begin(); oldest != threads_.end() && dormant_.size() < kMostDormant; ++oldest)
      dormant_.push_back(oldest->first);
    ++activity_.sweeps;
    swept_at_ = activity_.at;
    remainder_at_sweep_ = *total - credited_;
    activity_.unattributed = std::max(activity_.unattributed, remainder_at_sweep_);
  }
  // While this stays the same, no thread has run but those that were read.
  const Time uncredited = *total - credited_;
  knows_all_that_ran_ = is_exact() && (sweeps || uncredited == most_uncredited_);
  most_uncredited_ = credited_ == credited_to_active ? std::max(most_uncredited_, uncredited) : uncredited;
  return std::exchange(trouble_, {});
}

bool ThreadSource::is_mostly_idle() const {
  return is_exact() && threads_.size() >= kManyIdle + 8 * active_.size();
}

// The total comes first and the active threads right after it. One that runs on in between makes the
// uncredited time seem to fall, and hides whether others have run. Unless the process is busy, it soon stops.
Result<ThreadSource::Time> ThreadSource::read_total_and_active() {
  constexpr int kMostTries = 3;
  for (int tries = 1;; ++tries) {
    auto total = read_total();
    if (!total) return total;
    const Time before = std::exchange(activity_.at, process_->host->now());
    const Time used = *total - std::exchange(total_, *total);
    const bool is_busy = tries == 1 && 2 * used > activity_.at - before;
    refresh_active();
    if (total_ - credited_ >= most_uncredited_ || tries == kMostTries || is_busy || !is_mostly_idle())
      return total;
    std::this_thread::sleep_for(2ms);
  }
}

RanThreads::Tids ThreadSource::list_those_that_ran() const {
  if (!knows_all_that_ran_) return std::nullopt;
  std::vector<int> tids(activity_.changes.size());
  std::ranges::transform(activity_.changes, tids.begin(), &ThreadChange::tid);
  return tids;
}

Result<ThreadSource::Time> ThreadSource::read_total() const {
  if (const auto clock = clock_->read(*process_)) return clock->cpu;
  const auto stat = process_->read_stat();
  if (!stat) return stat.problem();
  return stat->user + stat->system;
}

void ThreadSource::refresh_active() {
  for (auto next = active_.begin(); next != active_.end();) {
    const auto [tid, thread] = *next++;
    const bool is_active = activity_.at < thread->active_until;
    // One that has fallen idle has its name checked now, since it gets no more turns.
    if (is_active ? !refresh(tid, *thread) : thread->name_in_doubt && !check_identity(tid, *thread)) {
      retire(threads_.find(tid));
    } else if (!is_active) {
      thread->held.reset();
      active_.erase(tid);
      note_dormant(tid);
    }
  }
}

void ThreadSource::note_dormant(int tid) {
  std::erase(dormant_, tid);
  dormant_.push_front(tid);
  if (dormant_.size() > kMostDormant) dormant_.pop_back();
}

void ThreadSource::refresh_dormant(Time total) {
  for (auto tid = dormant_.begin(); tid != dormant_.end() && total - credited_ > most_uncredited_; ++tid) {
    const auto thread = threads_.find(*tid);
    if (thread != threads_.end() && thread->second.read_in_tick != tick_ && !refresh(*tid, thread->second))
      retire(thread);
  }
}

void ThreadSource::refresh_all() {
  for (auto entry = threads_.begin(); entry != threads_.end();) {
    const bool due = entry->second.read_in_tick != tick_;
    entry = due && !refresh(entry->first, entry->second) ? retire(entry) : std::next(entry);
  }
}

void ThreadSource::mark_active(int tid, Thread& thread) {
  if (activity_.at >= thread.active_until) active_[tid] = &thread;
  thread.active_until = activity_.at + kActiveFor;
}

// Any other trouble, such as a shortage of descriptors, fails this tick but forgets no thread.
template <typename T>
bool ThreadSource::still_lives(const Result<T>& failed_read) {
  if (failed_read.failed_with(Reason::kProcessGone)) return false;
  trouble_ = failed_read.problem();
  return true;
}

bool ThreadSource::refresh(int tid, Thread& thread) {
  thread.read_in_tick = tick_;
  Result<File> opened = thread.held ? Result<File>() : tasks_->open_times(tid);
  if (!thread.held && !opened) return still_lives(opened);
  const auto times = tasks_->read_times(thread.held ? thread.held->file() : *opened);
  if (!times) return still_lives(times);
  if (*times == thread.times) {
    if (thread.ran_in_tick != tick_ && std::exchange(thread.ran_in_tick, 0) != 0)
      fallen_still_.push_back(tid);
    return true;
  }
  thread.ran_in_tick = tick_;

  // A held file names one thread for good. By tid alone, a waking thread or a falling time may be another's.
  const bool woke = activity_.at >= thread.active_until;
  const bool may_be_another = !thread.held && (woke || times->run < thread.times.run || !tasks_->is_live());
  if (may_be_another && !check_identity(tid, thread)) return false;
  thread.name_in_doubt = !may_be_another;
  credit(ThreadChange::Kind::kRan, tid, thread, *times);
  mark_active(tid, thread);
  if (opened && tasks_->is_live()) thread.held = HeldFile::try_hold(std::move(*opened), *process_->host);
  return true;
}

bool ThreadSource::check_identity(int tid, Thread& thread) {
  const auto stat = tasks_->read_stat(tid);
  if (!stat) return still_lives(stat);
  if (stat->started != thread.started) return false;
  thread.name_in_doubt = false;
  if (stat->comm != thread.name) {
    thread.name = stat->comm;
    names_settle_at_ = activity_.at + kActiveFor;
    activity_.changes.push_back({.kind = ThreadChange::Kind::kRenamed, .tid = tid, .name = thread.name});
  }
  return true;
}

// A JVM's threads name themselves, so only one that ran can have a new name. They take turns, which are
// slow while no name has been new for a while.
void ThreadSource::check_some_names(Time passed) {
  const auto seconds = std::chrono::round<std::chrono::seconds>(std::max<Time>(passed, 1s)).count();
  std::size_t most = static_cast<std::size_t>(seconds) * kNameChecksPerSecond;
  if (activity_.at >= names_settle_at_) most = settled_names_.due(activity_.at) ? 1 : 0;
  std::size_t checks = 0;
  auto next = active_.lower_bound(next_name_check_);
  for (std::size_t left = active_.size(); left > 0 && checks < most; --left) {
    if (next == active_.end()) next = active_.begin();
    const auto [tid, thread] = *next++;
    if (!thread->name_in_doubt) continue;
    ++checks;
    next_name_check_ = tid + 1;
    if (!check_identity(tid, *thread)) retire(threads_.find(tid));
  }
}

std::optional<Problem> ThreadSource::reconcile_with_listing() {
  const auto tids = tasks_->list();
  if (!tids) return tids.problem();
  for (auto entry = threads_.begin(); entry != threads_.end();) {
    // A listing can skip a living thread while others end, so absence from it is only a reason to look.
    const bool listed = std::binary_search(tids->begin(), tids->end(), entry->first);
    entry = listed || check_identity(entry->first, entry->second) ? std::next(entry) : retire(entry);
  }
  for (const int tid : *tids) {
    if (!threads_.contains(tid)) adopt(tid);
  }
  membership_in_doubt_ = trouble_.has_value();
  return std::exchange(trouble_, {});
}

void ThreadSource::adopt(int tid) {
  const auto stat = tasks_->read_stat(tid);
  const auto file = stat ? tasks_->open_times(tid) : stat.problem();
  const auto times = file ? tasks_->read_times(*file) : file.problem();
  if (!times) {
    still_lives(times);
    return;
  }
  Thread& thread = threads_[tid];
  thread.started = stat->started;
  thread.name = stat->comm;
  thread.read_in_tick = tick_;
  // A newborn still bears its parent's name, and is likely to run on.
  if (activity_.sweeps > 0) {
    mark_active(tid, thread);
    names_settle_at_ = activity_.at + kActiveFor;
  }
  credit(ThreadChange::Kind::kFound, tid, thread, *times);
  activity_.changes.back().name = thread.name;
}

ThreadSource::Threads::iterator ThreadSource::retire(Threads::iterator thread) {
  activity_.changes.push_back({.kind = ThreadChange::Kind::kEnded, .tid = thread->first});
  membership_in_doubt_ = true;
  active_.erase(thread->first);
  return threads_.erase(thread);
}

void ThreadSource::credit(ThreadChange::Kind kind, int tid, Thread& thread, const SchedStat& times) {
  const Time cpu = std::max(Time{}, times.run - thread.times.run);
  const Time runqueue = std::max(Time{}, times.runqueue - thread.times.runqueue);
  activity_.changes.push_back({.kind = kind, .tid = tid, .cpu = cpu, .runqueue = runqueue});
  credited_ += cpu;
  thread.times = times;
}

}  // namespace jvmpulse
