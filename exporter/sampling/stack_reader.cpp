#include "exporter/sampling/stack_reader.h"

#include <map>
#include <thread>
#include <utility>

#include "base/clock.h"
#include "sources/hotspot/profile/profile_task.h"
#include "sources/hotspot/stacks/dump_task.h"

namespace jvmpulse {
namespace {

// A process loses its memory some time before it has ended.
constexpr Nanos kLongestExit = std::chrono::seconds(1);

bool ends_within(const Process& process, Nanos time) {
  const Nanos deadline = steady_now() + time;
  while (!process.read_stat().failed_with(Reason::kProcessGone)) {
    if (steady_now() >= deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return true;
}

bool runs_unseen(const ThreadStack& thread) {
  return thread.stack.failed_with(Reason::kThreadRuns) ||
         (!thread.stack && thread.state == JavaState::kRunnable);
}

// A virtual thread comes before its carrier, whose samples are its own.
std::vector<ThreadStack*> threads_to_sample(ThreadDump& dump) {
  std::vector<ThreadStack*> found;
  const auto look_in = [&](std::vector<ThreadStack>& threads) {
    for (ThreadStack& thread : threads) {
      if (thread.tid != 0 && runs_unseen(thread)) found.push_back(&thread);
    }
  };
  if (VirtualThreads* all = dump.known_virtual_threads()) look_in(all->sample);
  look_in(dump.threads);
  return found;
}

}  // namespace

void add_sampled_stacks(TakenDump& taken, const StackProfile& profile) {
  std::map<int, const ProfileSample*> most_frequent;
  for (const ProfileSample& sample : profile.samples) {
    if (sample.stack.empty()) continue;
    const ProfileSample*& best = most_frequent[sample.tid];
    if (best == nullptr || sample.count > best->count) best = &sample;
  }
  for (ThreadStack* thread : threads_to_sample(taken.dump)) {
    const auto sample = most_frequent.extract(thread->tid);
    if (!sample) continue;
    thread->stack = sample.mapped()->stack;
    taken.sampled[{thread->java_id, thread->tid}] = sample.mapped()->is_truncated;
  }
  taken.running_unsampled = profile.running_unsampled;
}

StackReader::StackReader(TargetIdentity identity, SourceTarget target, const Settings& settings,
                         std::function<bool()> is_unwanted)
    : identity_(std::move(identity)),
      target_(std::move(target)),
      reads_memory_(settings.read_memory),
      thread_rules_(settings.thread_rules),
      is_unwanted_(std::move(is_unwanted)) {}

template <typename Value, typename MakeTask>
Result<std::shared_ptr<const Posted<Value>>> StackReader::run(Nanos duration, MakeTask make_task) const {
  if (!target_.process) return Problem{.reason = Reason::kNotAJvm, .detail = "only its GC log is in sight"};
  if (!reads_memory_) return Problem{.reason = Reason::kMemoryNotRead};
  const auto result = std::make_shared<LatestResult<Value>>();
  const TaskHandle task = target_.tasks->start(make_task(result));
  const std::optional<Problem> trouble = await(task, steady_now() + duration + kPatience);
  auto posted = result->get();
  if (!trouble && posted && posted->value) return posted;
  const bool read_failed = posted && posted->value.failed_with(Reason::kReadError);
  if (ends_within(*target_.process, read_failed ? kLongestExit : Nanos::zero()))
    return Problem{.reason = Reason::kProcessGone};
  if (trouble) return *trouble;
  return posted ? posted->value.problem() : Problem{.reason = Reason::kNotRead};
}

std::optional<Problem> StackReader::await(const TaskHandle& task, Nanos deadline) const {
  while (!task.wait_for(std::chrono::milliseconds(100))) {
    if (is_unwanted_ && is_unwanted_()) return Problem{.reason = Reason::kNotRead};
    if (steady_now() > deadline) return Problem{.reason = Reason::kBlocked};
  }
  return std::nullopt;
}

StackOrigin StackReader::origin_now() const {
  return {.target = identity_, .wall_time = wall_now(), .thread_rules = thread_rules_};
}

Result<TakenDump> StackReader::dump() const {
  TakenDump taken{.origin = origin_now()};
  {
    const auto posted = run<ThreadDump>(
        {}, [&](const auto& result) { return make_dump_task(target_.process, target_.hotspot, result); });
    if (!posted) return posted.problem();
    taken.dump = *(*posted)->value;
    taken.origin.coverage = (*posted)->coverage;
  }
  if (threads_to_sample(taken.dump).empty()) return taken;
  if (const auto brief = profile(ProfileKind::kCpu, kRunningThreadsSampledFor)) {
    add_sampled_stacks(taken, *brief->profile);
  } else {
    taken.running_unsampled = brief.problem();
  }
  return taken;
}

Result<TakenProfile> StackReader::profile(ProfileKind kind, Nanos duration) const {
  StackOrigin origin = origin_now();
  const auto posted = run<StackProfile>(duration, [&](const auto& result) {
    return make_profile_task(target_.process, target_.hotspot, {.kind = kind, .duration = duration}, result);
  });
  if (!posted) return posted.problem();
  const StackProfile& profile = *(*posted)->value;
  // An empty profile would look like an idle JVM.
  if (profile.samples.empty() && profile.running_unsampled) return *profile.running_unsampled;
  origin.coverage = (*posted)->coverage;
  return TakenProfile{std::move(origin), {*posted, &profile}};
}

}  // namespace jvmpulse
