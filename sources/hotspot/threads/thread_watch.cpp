#include "sources/hotspot/threads/thread_watch.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace jvmpulse::hotspot {
namespace {

constexpr int kTriesAtThreadList = 4;
constexpr std::size_t kFewestProbes = 64;
constexpr std::size_t kMostHiddenRetried = 16;

}  // namespace

ThreadWatch::ThreadWatch(MemoryReader& memory, const HotSpotJvm& jvm, KernelThreads& kernel)
    : memory_(memory),
      heap_(memory, jvm),
      kernel_(kernel),
      native_(memory, jvm.tables()),
      monitors_(memory, jvm.tables(), heap_) {}

JavaThreads ThreadWatch::read(Time now) {
  elapsed_ = tick_++ == 0 ? Time::zero() : now - now_;
  if (tick_ == 1) first_at_ = now;
  now_ = now;
  note_those_that_ran();
  monitors_.begin_tick();
  heap_is_still_ = heap_.references().begin();
  refresh_list();
  visit_newest();
  visit_due();

  JavaThreads news{.ended = std::exchange(ended_, {}), .unchecked = why_unchecked(cool_and_explain_unread())};
  for (const Address address : std::exchange(changed_, {}))
    news.changed.push_back(threads_.at(address).known);
  news.most_contended = most_contended_lock(threads_, waiters_);
  news.deadlocks = find_deadlocks(threads_, waiters_);
  news.has_young_chain = has_young_chain(threads_, waiters_);
  news.executors = list_executors();
  return news;
}

std::optional<Problem> ThreadWatch::why_unchecked(std::optional<Problem> unread) const {
  if (unread) return unread;
  if (const int doubtful = count_doubtful_waits(threads_, waiters_)) {
    return Problem{Reason::kObjectsMoving,
                   fmt::format("ZGC may have moved the locks of {} threads", doubtful)};
  }
  // Later, a wait that is too young to judge is too young to matter.
  if (now_ - first_at_ >= kServesFor) return std::nullopt;
  const auto is_unread = [&](Address address) { return threads_.at(address).unread_since == first_at_; };
  if (std::any_of(warm_.begin(), warm_.end(), is_unread) || has_young_chain(threads_, waiters_)) {
    return Problem{Reason::kFirstSample, "some threads have not been watched for long enough"};
  }
  return std::nullopt;
}

Result<std::vector<Executor>> ThreadWatch::list_executors() const {
  const auto is_long_hidden = [&](const auto& entry) {
    return entry.second == first_at_ || now_ - entry.second >= kServesFor;
  };
  if (std::any_of(hidden_.begin(), hidden_.end(), is_long_hidden)) {
    return Problem{Reason::kObjectsMoving, "ZGC may have moved the executors' objects"};
  }
  return executors_.list(threads_);
}

void ThreadWatch::refresh_list() {
  Result<std::vector<Address>> list;
  for (int tries = 0; !list && tries < kTriesAtThreadList; ++tries) {
    list = attempt([&] { return native_.list(list_, list_in_doubt_); });
  }
  if (!list) {
    // The last list serves for a moment.
    if (list_.empty() || now_ - listed_at_ > kServesFor) native_.list(list_, true);
    return;
  }
  listed_at_ = now_;
  list_in_doubt_ = false;
  if (*list == list_) return;
  // The older threads are mostly the same.
  const auto [old_rest, new_rest] = std::mismatch(list_.begin(), list_.end(), list->begin(), list->end());
  const std::unordered_set<Address> listed(new_rest, list->end());
  std::for_each(old_rest, list_.end(), [&](Address address) {
    if (!listed.contains(address)) forget(address);
  });
  list_ = std::move(*list);
}

// New threads come last in the list, and may have the very addresses of some that have ended.
void ThreadWatch::visit_newest() {
  std::vector<std::pair<Address, ThreadProbe>> newest;
  for (std::size_t left = list_.size(); left > 0; --left) {
    const Address address = list_[left - 1];
    const Extent extent = native_.extent_of(address);
    const auto probe =
        attempt([&] { return native_.probe(address, memory_.bytes(extent.address, extent.size)); });
    if (!probe) continue;
    const auto known = threads_.find(address);
    const int tid_before = known == threads_.end() ? 0 : known->second.own_tid;
    if (!identify(address, *probe)) continue;
    if (threads_.at(address).own_tid == tid_before) break;
    newest.emplace_back(address, *probe);
  }
  // Only now, so that each can be found as the holder of another's lock.
  for (const auto& [address, probe] : newest) visit(address, probe, true);
}

void ThreadWatch::note_those_that_ran() {
  const auto tids = kernel_.take_those_that_ran();
  if (!tids || 2 * (ran_.size() + tids->size()) > list_.size()) {
    probes_owed_ = list_.size();
    return;
  }
  for (const int tid : *tids) {
    if (const auto found = by_tid_.find(tid); found != by_tid_.end()) ran_.push_back(found->second);
  }
}

void ThreadWatch::visit_due() {
  std::vector<Address> due = executors_.take_speakers_due();
  std::transform(
      hidden_.begin(),
      std::next(hidden_.begin(), static_cast<std::ptrdiff_t>(std::min(hidden_.size(), kMostHiddenRetried))),
      std::back_inserter(due), [](const auto& entry) { return entry.first; });
  take_turns(next_examination_, turns_due(list_.size(), kExamineAllWithin), due);
  take_turns_of_notifiable(due);
  const std::size_t insisted = due.size();
  due.insert(due.end(), waiters_.begin(), waiters_.end());
  due.insert(due.end(), warm_.begin(), warm_.end());
  std::ranges::copy_if(ran_, std::back_inserter(due), [&](Address address) {
    return threads_.contains(address) && !warm_.contains(address);
  });
  // A thread that could not be identified so far has no tid to be found by.
  if (threads_.size() < list_.size()) probes_owed_ = list_.size();
  const std::size_t probes =
      std::min(probes_owed_, std::max(kFewestProbes, turns_due(list_.size(), kProbeAllWithin)));
  take_turns(next_probe_, probes, due);

  std::vector<Extent> extents;
  extents.reserve(due.size());
  for (const Address address : due) extents.push_back(native_.extent_of(address));
  memory_.gather(extents, [&](std::size_t index, std::string_view bytes) {
    visit(due[index], native_.probe(due[index], bytes), index < insisted);
  });
  ran_.clear();
  probes_owed_ -= probes;
}

std::size_t ThreadWatch::turns_due(std::size_t threads, Time within) const {
  const auto turns_by = [&](Time time) {
    return static_cast<std::size_t>(std::chrono::duration<double>(time - first_at_) / within *
                                    static_cast<double>(threads));
  };
  return std::min(threads, turns_by(now_) - turns_by(now_ - elapsed_));
}

void ThreadWatch::take_turns_of_notifiable(std::vector<Address>& due) {
  for (std::size_t left = turns_due(notifiable_.size(), kExamineNotifiableWithin); left > 0; --left) {
    const auto next = notifiable_.upper_bound(last_notifiable_);
    last_notifiable_ = next == notifiable_.end() ? *notifiable_.begin() : *next;
    due.push_back(last_notifiable_);
  }
}

void ThreadWatch::take_turns(std::size_t& cursor, std::size_t count, std::vector<Address>& due) const {
  // Backwards, so that no thread loses its turn when an older one ends.
  for (std::size_t left = std::min(list_.size(), count); left > 0; --left) {
    cursor = cursor == 0 || cursor > list_.size() ? list_.size() - 1 : cursor - 1;
    due.push_back(list_[cursor]);
  }
}

void ThreadWatch::forget(Address address) {
  const auto found = threads_.find(address);
  if (found == threads_.end()) return;
  if (ended_.size() < NativeThreads::kMostThreads) ended_.push_back(found->second.known.tid);
  changed_.erase(address);
  executors_.remove(address);
  if (const auto entry = by_tid_.find(found->second.known.tid);
      entry != by_tid_.end() && entry->second == address) {
    by_tid_.erase(entry);
  }
  notifiable_.erase(address);
  warm_.erase(address);
  waiters_.erase(address);
  hidden_.erase(address);
  threads_.erase(found);
}

std::optional<Problem> ThreadWatch::cool_and_explain_unread() {
  int unread = 0;
  Problem why;
  for (auto next = warm_.begin(); next != warm_.end();) {
    WatchedThread& thread = threads_.at(*next);
    if (thread.unread_since && now_ - *thread.unread_since >= kServesFor) {
      if (++unread == 1) why = thread.why_unread;
      if (thread.known.state != JavaState::kUnknown && thread.state_is_stale) {
        thread.known.state = JavaState::kUnknown;
        thread.known.waits_for_lock = false;
        changed_.insert(*next);
      }
    }
    const bool has_cooled = !thread.unread_since && now_ - thread.active_at >= kWarmFor;
    if (has_cooled && !thread.wait) thread.trail = Trail();
    next = has_cooled ? warm_.erase(next) : std::next(next);
  }
  if (unread == 0) return std::nullopt;
  return Problem{why.reason,
                 fmt::format("the state or lock of {} threads cannot be read; {}", unread, why.detail)};
}

}  // namespace jvmpulse::hotspot
