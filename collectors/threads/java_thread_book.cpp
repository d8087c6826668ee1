#include "collectors/threads/java_thread_book.h"

#include <algorithm>

namespace jvmpulse {

void JavaThreadBook::apply(const Result<HotSpotReading>& reading) {
  is_kept_ = !reading.failed_with(Reason::kMemoryNotRead);
  if (!is_kept_) {
    for (const auto& [tid, thread] : threads_) touched_.insert(tid);
    threads_.clear();
  }
  if (!reading || !reading->threads) return;
  for (const int tid : reading->threads->ended) {
    if (threads_.erase(tid) > 0) touched_.insert(tid);
  }
  for (const JavaThread& thread : reading->threads->changed) {
    threads_[thread.tid] = thread;
    touched_.insert(thread.tid);
  }
}

const JavaThread* JavaThreadBook::find(int tid) const {
  const auto found = threads_.find(tid);
  return found == threads_.end() ? nullptr : &found->second;
}

bool JavaThreadBook::awaits_name(int tid) const {
  const JavaThread* thread = find(tid);
  return thread != nullptr && thread->name.empty() && thread->state == JavaState::kUnknown;
}

std::optional<ThreadActivity> JavaThreadBook::hold_back_unnamed(const ThreadActivity& activity) {
  ThreadActivity passed{.at = activity.at,
                        .unattributed = activity.unattributed,
                        .has_runqueue = activity.has_runqueue,
                        .sweeps = activity.sweeps};
  passed.changes.reserve(activity.changes.size());
  for (const ThreadChange& change : activity.changes) hold_or_pass(change, passed);

  const auto may_wait = [&](const auto& held) {
    return awaits_name(held.first) && activity.at - held.second.since < kLongestHold;
  };
  if (!first_at_) first_at_ = activity.at;
  if (!has_begun_ && activity.at - *first_at_ < kLongestHold &&
      std::any_of(held_.begin(), held_.end(), may_wait)) {
    return std::nullopt;
  }
  for (auto held = held_.begin(); held != held_.end();) {
    const bool waits = has_begun_ && may_wait(*held);
    if (!waits) passed.changes.push_back(std::move(held->second.found));
    held = waits ? std::next(held) : held_.erase(held);
  }
  has_begun_ = true;
  return passed;
}

void JavaThreadBook::hold_or_pass(const ThreadChange& change, ThreadActivity& passed) {
  using Kind = ThreadChange::Kind;
  const auto held = held_.find(change.tid);
  if (held == held_.end()) {
    if (change.kind == Kind::kFound && (!has_begun_ || awaits_name(change.tid))) {
      held_[change.tid] = {change, passed.at};
    } else {
      passed.changes.push_back(change);
    }
    return;
  }
  ThreadChange& found = held->second.found;
  found.cpu += change.cpu;
  found.runqueue += change.runqueue;
  if (change.kind == Kind::kRenamed) found.name = change.name;
  if (change.kind != Kind::kEnded) return;
  passed.changes.push_back(std::move(found));
  passed.changes.push_back({.kind = Kind::kEnded, .tid = change.tid});
  held_.erase(held);
}

}  // namespace jvmpulse
