#include "sources/hotspot/profile/profile_builder.h"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

namespace jvmpulse {
namespace {

constexpr int kBriefThreads = 0;
constexpr int kUnmountedThreads = -1;
// The process's CPU time is coarser than its threads', and is not read at the same moment.
constexpr std::chrono::milliseconds kErrorOfProcessTime(40);
constexpr double kRelativeErrorOfProcessTime = 0.02;

std::chrono::nanoseconds times_factor(std::chrono::nanoseconds time, double factor) {
  return std::chrono::round<std::chrono::nanoseconds>(time * factor);
}

double ratio_of_times(std::chrono::nanoseconds part, std::chrono::nanoseconds whole) {
  return whole.count() > 0 ? static_cast<double>(part.count()) / static_cast<double>(whole.count()) : 0;
}

}  // namespace

bool ProfileBuilder::Key::operator<(const Key& other) const {
  if (is_truncated != other.is_truncated) return other.is_truncated;
  return std::lexicographical_compare(stack.rbegin(), stack.rend(), other.stack.rbegin(), other.stack.rend(),
                                      [](const StackFrame& one, const StackFrame& another) {
                                        return std::tie(one.method, one.line, one.is_inlined) <
                                               std::tie(another.method, another.line, another.is_inlined);
                                      });
}

ProfileBuilder::ProfileBuilder(ProfileKind kind, Time period, std::size_t most_frames)
    : profile_{.kind = kind, .period = period}, most_frames_(most_frames) {
  name(kBriefThreads, "brief threads");
  name(kUnmountedThreads, "virtual threads");
}

void ProfileBuilder::add_tick(int tid, JavaStack stack, bool is_rooted) {
  if (!is_rooted) ++profile_.unrooted;
  const bool is_truncated = !is_rooted && !stack.empty();
  add(threads_[tid].running, {std::move(stack), is_truncated}, profile_.period);
}

void ProfileBuilder::add_dump(const ThreadDump& dump, Time time) {
  dumped_ += time;
  for (const ThreadStack& thread : dump.threads) {
    if (thread.tid <= 0) continue;
    if (!thread.name.empty()) name(thread.tid, thread.name);
    threads_[thread.tid].in_dumps += time;
    if (thread.carries == 0) add_waiting(thread.tid, thread, time);
  }
  const VirtualThreads* const all = dump.known_virtual_threads();
  if (all == nullptr) return;
  const Time of_unmounted = times_factor(time, all->unmounted_weight);
  for (const ThreadStack& thread : all->sample) {
    if (thread.tid > 0) {
      add_waiting(thread.tid, thread, time);
    } else {
      threads_[kUnmountedThreads].in_dumps += of_unmounted;
      add_waiting(kUnmountedThreads, thread, of_unmounted);
    }
  }
}

// One that runs has its ticks, and one with no Java frames waits for nothing of the application's.
void ProfileBuilder::add_waiting(int tid, const ThreadStack& thread, Time time) {
  if (thread.stack ? thread.stack->empty() : thread.stack.failed_with(Reason::kThreadRuns)) return;
  if (!thread.stack) profile_.unrooted += periods_in(time);
  add(threads_[tid].waiting, {thread.stack ? *thread.stack : JavaStack{}}, time);
}

void ProfileBuilder::add(Stacks& stacks, Key key, Time time) {
  if (frames_ + key.stack.size() > most_frames_ && !stacks.contains(key)) {
    if (!is_full_) thin();
    if (frames_ + key.stack.size() > most_frames_) {
      ++profile_.lost;
      key = {};
    }
  }
  key.stack.shrink_to_fit();
  const auto [entry, is_new] = stacks.try_emplace(std::move(key));
  if (is_new) frames_ += entry->first.stack.size();
  entry->second += time;
}

// The rarest stacks go first.
void ProfileBuilder::thin() {
  profile_.is_thinned = true;
  const std::size_t wanted = most_frames_ / 4 * 3;
  bool may_merge = true;
  for (Time limit = 2 * profile_.period; may_merge && frames_ > wanted && limit < Time::max() / 2;
       limit *= 2) {
    may_merge = false;
    for (auto& [tid, thread] : threads_) {
      may_merge |= merge_neighbours(thread.running, limit);
      may_merge |= merge_neighbours(thread.waiting, limit);
    }
  }
  is_full_ = frames_ > wanted;
}

// One of each pair gets the time of both, with a chance by its own. So the frames that they share keep their
// time exactly, and the others do on average. Gives whether a pair is left.
bool ProfileBuilder::merge_neighbours(Stacks& stacks, Time lighter_than) {
  for (auto first = stacks.begin(); first != stacks.end() && std::next(first) != stacks.end();) {
    auto second = std::next(first);
    if (std::max(first->second, second->second) >= lighter_than) {
      first = second;
      continue;
    }
    const auto next = std::next(second);
    const Time both = first->second + second->second;
    if (std::bernoulli_distribution(ratio_of_times(second->second, both))(random_)) std::swap(first, second);
    first->second = both;
    frames_ -= second->first.stack.size();
    stacks.erase(second);
    first = next;
  }
  return stacks.size() > 1;
}

StackProfile ProfileBuilder::finish(Time duration, const std::map<int, SampledTime>& times,
                                    Time process_cpu) {
  profile_.duration = duration;
  for (const auto& [tid, time] : times) threads_.try_emplace(tid);
  Time unseen = process_cpu;
  for (auto& [tid, thread] : threads_) {
    const auto time = times.find(tid);
    unseen -= finish_thread(tid, thread, time == times.end() ? SampledTime{} : time->second,
                            ratio_of_times(duration, dumped_));
  }
  if (unseen < kErrorOfProcessTime + times_factor(process_cpu, kRelativeErrorOfProcessTime)) unseen = {};
  const Time others = unseen + too_brief_;
  if (periods_in(others) > 0) emit(kBriefThreads, {}, true, periods_in(others), others);
  return std::move(profile_);
}

// Gives its CPU time.
ProfileBuilder::Time ProfileBuilder::finish_thread(int tid, Thread& thread, const SampledTime& time,
                                                   double dump_scale) {
  const Time period = profile_.period;
  profile_.lost += time.lost;
  Time ticked{};
  for (const auto& [key, weight] : thread.running) ticked += weight;
  // Its ticks also stand for those that were lost. Any more time went to the kernel, where the clock may not
  // tick. Of the threads that used less than a period, those that ticked stand for the others.
  const Time proven = std::max(ticked - time.clocks * period, Time{});
  const Time sampled = ticked == Time{}
                           ? ticked
                           : std::clamp(time.clocked, std::max(proven, period), ticked + time.lost * period);
  const Time unsampled =
      time.unclocked + (time.clocked < period ? Time{} : std::max(time.clocked - sampled, Time{}));
  const Time cpu = std::max(proven, time.clocked) + time.unclocked;
  // To the wall clock, a thread also runs while it waits for a CPU.
  const Time running = profile_.kind == ProfileKind::kWall ? cpu + time.queued : cpu;
  const double stretch = cpu > Time{} ? ratio_of_times(running, cpu) : 1;
  const double tick_scale = ratio_of_times(sampled, ticked) * stretch;

  // A thread that runs in native code shows in both the dumps and the ticks.
  Time waited{};
  for (auto& [key, weight] : thread.waiting) {
    const auto same = thread.running.find(key);
    const Time ran = same == thread.running.end() ? Time{} : times_factor(same->second, tick_scale);
    weight = std::max(times_factor(weight, dump_scale) - ran, Time{});
    waited += weight;
  }
  const Time left = times_factor(thread.in_dumps, dump_scale) - running;
  const double wait_scale = std::clamp(ratio_of_times(left, waited), 0.0, 1.0);

  Time stackless = times_factor(unsampled, stretch);
  std::int64_t stackless_count = periods_in(stackless);
  while (!thread.running.empty()) {
    auto entry = thread.running.extract(thread.running.begin());
    const Time weight = times_factor(entry.mapped(), tick_scale);
    if (entry.key().stack.empty()) {
      stackless += weight;
      stackless_count += entry.mapped() / period;
    } else {
      emit(tid, std::move(entry.key()), true, entry.mapped() / period, weight);
    }
  }
  if (stackless_count > 0 || (stackless > Time{} && !thread.name.empty())) {
    emit(tid, {}, true, stackless_count, stackless);
  } else {
    too_brief_ += stackless;
  }
  while (!thread.waiting.empty()) {
    auto entry = thread.waiting.extract(thread.waiting.begin());
    const Time weight = times_factor(entry.mapped(), wait_scale);
    if (periods_in(weight) > 0) emit(tid, std::move(entry.key()), false, periods_in(weight), weight);
  }
  return cpu;
}

void ProfileBuilder::emit(int tid, Key key, bool is_running, std::int64_t count, Time time) {
  profile_.samples.push_back({.tid = std::max(tid, 0),
                              .thread_name = threads_.at(tid).name,
                              .stack = std::move(key.stack),
                              .is_running = is_running,
                              .count = count,
                              .time = time,
                              .is_truncated = key.is_truncated});
}

}  // namespace jvmpulse
