#include "exporter/views/stacks/stack_wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "base/format.h"
#include "base/text.h"
#include "collectors/stacks/own_code.h"
#include "exporter/discovery/target_choice.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kMostExamples = 3;

std::string as_sentence(std::string_view text) {
  return text.empty() || text.ends_with('.') ? std::string(text) : std::string(text) + '.';
}

std::string title_by_id(const ThreadDump& dump, std::int64_t java_id) {
  const auto has_id = [&](const ThreadStack* thread) { return thread->java_id == java_id; };
  const auto threads = all_threads_of(dump);
  const auto found = std::ranges::find_if(threads, has_id);
  return found == threads.end() ? fmt::format("#{}", java_id) : thread_title(**found);
}

// "a, b, c and 5 more".
std::string some_of(std::vector<std::string> examples, std::size_t count) {
  examples.resize(std::min(examples.size(), kMostExamples));
  return joined(examples) +
         (count > examples.size() ? fmt::format(" and {} more", count - examples.size()) : "");
}

std::string virtual_threads_note(const VirtualThreads& all) {
  std::vector<std::string> states;
  for (std::size_t state = 0; state < all.by_state.size(); ++state) {
    if (all.by_state[state] >= 0.5)
      states.push_back(fmt::format("{:.0f} {}", all.by_state[state], kVirtualStateNames[state]));
  }
  const bool is_sample = std::cmp_less(all.sample.size(), all.count);
  return fmt::format("{}{}{}. {} of {} pinned; {} queued.{}", counted(all.count, "virtual thread"),
                     states.empty() ? "" : ": ", joined(states), all.pinned_carriers,
                     counted(all.carriers, "carrier"), counted(all.queued, "task"),
                     is_sample ? fmt::format(" The stacks of {} were read, so the counts of states and of "
                                             "groups are estimates.",
                                             all.sample.size())
                               : "");
}

Nanos total_time_of(const StackProfile& profile) {
  Nanos total{};
  for (const ProfileSample& sample : profile.samples) total += sample.time;
  return total;
}

}  // namespace

std::string frame_text(const StackFrame& frame) { return frame_text(*frame.method, frame.line); }

std::string frame_text(const JavaMethod& method, int line) {
  std::string place = method.source_file.empty() ? "Unknown Source" : method.source_file;
  if (line > 0 && !method.source_file.empty()) place += fmt::format(":{}", line);
  return fmt::format("{}({})", name_of(method), method.is_native ? "Native Method" : place);
}

std::string problem_text(const Problem& problem) {
  const ReasonInfo& info = describe(problem.reason);
  return printable(joined({std::string(info.cause), problem.detail.empty() ? "" : '(' + problem.detail + ')',
                           as_sentence(problem.remedy.empty() ? info.remedy : problem.remedy)},
                          " "));
}

std::string missing_stack_text(const ThreadStack& thread, const TakenDump& taken) {
  if (thread.stack) return "";
  const Problem& problem = thread.stack.problem();
  std::string why = problem_text(problem);
  if (problem.reason == Reason::kThreadRuns) {
    why = taken.running_unsampled ? "The thread runs Java code. " + problem_text(*taken.running_unsampled)
                                  : "The thread ran Java code, and gave no sample of its own just after.";
  }
  return fmt::format("No stack ({}): {}", describe(problem.reason).name, why);
}

std::string sampled_stack_text(const ThreadStack& thread, const TakenDump& taken) {
  return fmt::format(
      "Sampled: the thread runs, and was most often here just after the dump. Its locks {}are not known.",
      taken.sampled.at({thread.java_id, thread.tid}) ? "and its outer frames " : "");
}

std::vector<const ThreadStack*> all_threads_of(const ThreadDump& dump) {
  std::vector<const ThreadStack*> threads;
  threads.reserve(dump.threads.size());
  for (const ThreadStack& thread : dump.threads) threads.push_back(&thread);
  if (const VirtualThreads* all = dump.known_virtual_threads()) {
    for (const ThreadStack& thread : all->sample) threads.push_back(&thread);
  }
  return threads;
}

std::string thread_title(const ThreadStack& thread) {
  return thread.name.empty() ? fmt::format("#{}", thread.java_id) : thread.name;
}

std::vector<StackGroup> ranked_groups(const TakenDump& taken) {
  std::vector<StackGroup> groups = group_stacks(taken.dump, taken.origin.thread_rules);
  std::ranges::stable_sort(groups, std::greater(), [](const StackGroup& group) {
    const bool is_at_work = group.activity && group.activity != Activity::kIdle;
    return std::tuple(group.count, is_at_work, !group.first().stack || !group.first().stack->empty());
  });
  return groups;
}

std::string group_title(const StackGroup& group) {
  const ThreadStack& first = group.first();
  const bool is_estimate = group.count > static_cast<double>(group.threads.size());
  const std::string who = first.virtual_state ? counted(group.count, "virtual thread")
                                              : counted(group.count, "thread") + " of " + group.pool.name;
  const std::string place = first.stack ? place_of(*first.stack) : "";
  const std::string what = joined({std::string(group.activity ? name_of(*group.activity) : ""),
                                   first.virtual_state == VirtualState::kPinned ? "pinned" : "",
                                   place.empty() ? "" : "at " + place,
                                   !first.stack           ? "no stack"
                                   : first.stack->empty() ? "no Java frames"
                                                          : ""});
  return fmt::format("{}{}: {}", is_estimate ? "About " : "", who, what);
}

std::vector<std::string> group_details(const StackGroup& group, const TakenDump& taken) {
  std::vector<std::string> names;
  std::map<std::int64_t, std::string> lock_types;  // by owner
  std::set<std::string> peers;
  for (const ThreadStack* thread : group.threads) {
    if (names.size() < kMostExamples) names.push_back(thread_title(*thread));
    if (thread->waits_for && thread->waits_for->owner)
      lock_types.emplace(*thread->waits_for->owner, thread->waits_for->lock.type);
    if (!thread->peer.empty()) peers.insert(thread->peer);
  }
  std::vector<std::string> locks;
  for (const auto& [owner, type] : lock_types) {
    if (locks.size() == kMostExamples) break;
    locks.push_back(
        fmt::format("{} held by {}", type.empty() ? "a lock" : type, title_by_id(taken.dump, owner)));
  }
  std::vector<std::string> details{"Threads: " + some_of(names, group.threads.size())};
  if (!locks.empty()) details.push_back("Waiting for: " + some_of(locks, lock_types.size()));
  if (!peers.empty()) details.push_back("Peers: " + some_of({peers.begin(), peers.end()}, peers.size()));
  if (taken.is_sampled(group.first())) details.push_back(sampled_stack_text(group.first(), taken));
  if (!group.first().stack) details.push_back(missing_stack_text(group.first(), taken));
  return details;
}

std::vector<std::string> deadlock_texts(const ThreadDump& dump) {
  std::vector<std::string> texts;
  for (const auto& cycle : dump.deadlocks) {
    std::vector<std::string> names;
    names.reserve(cycle.size());
    for (const std::int64_t java_id : cycle) names.push_back(title_by_id(dump, java_id));
    texts.push_back("Deadlock: these threads wait for each other: " + joined(names) + '.');
  }
  return texts;
}

std::vector<std::string> notes_on(const TakenDump& taken) {
  std::vector<std::string> notes;
  if (taken.origin.coverage < 1)
    notes.push_back(fmt::format("Only {} of the threads were read.", throughput_text(taken.origin.coverage)));
  std::map<Reason, std::pair<int, const ThreadStack*>> left_out;
  for (const ThreadStack* thread : all_threads_of(taken.dump)) {
    if (!thread->stack) ++left_out.try_emplace(thread->stack.problem().reason, 0, thread).first->second.first;
  }
  for (const auto& [reason, threads] : left_out)
    notes.push_back(counted(threads.first, "thread") + ": " + missing_stack_text(*threads.second, taken));
  if (taken.dump.heap_unread)
    notes.push_back("Some threads lack their Java name, state and locks. " +
                    problem_text(*taken.dump.heap_unread));
  if (taken.dump.deadlocks_unchecked)
    notes.push_back("A deadlock may have been missed. " + problem_text(*taken.dump.deadlocks_unchecked));
  for (const ConnectionPool& pool : taken.dump.connection_pools) {
    notes.push_back(fmt::format("A HikariCP pool has {} of at most {} in use, and {}.",
                                counted(pool.in_use, "connection"), pool.most_connections,
                                counted(pool.waiters, "waiting thread")));
  }
  if (!taken.dump.virtual_threads)
    notes.push_back("Virtual threads are left out. " + problem_text(taken.dump.virtual_threads.problem()));
  if (const VirtualThreads* all = taken.dump.known_virtual_threads())
    notes.push_back(virtual_threads_note(*all));
  return notes;
}

std::vector<std::string> notes_on(const TakenProfile& taken) {
  const StackProfile& profile = *taken.profile;
  std::vector<std::string> notes;
  if (profile.samples.empty()) notes.emplace_back("No sample was taken: the JVM used next to no CPU.");
  if (profile.running_unsampled)
    notes.push_back("Stacks of running threads are missing. " + problem_text(*profile.running_unsampled));
  if (taken.origin.coverage < 1)
    notes.push_back(fmt::format("It covers {} of what it should.", throughput_text(taken.origin.coverage)));
  if (profile.unrooted > 0)
    notes.push_back(counted(profile.unrooted, "sample") +
                    " had a stack that is truncated, or could not be verified.");
  if (profile.is_thinned)
    notes.emplace_back("It had too many stacks, so some rare ones count for a similar one.");
  if (profile.lost > 0)
    notes.push_back(counted(profile.lost, "sample") + " did not fit in the kernel's buffer.");
  const bool has_running_stacks = std::ranges::any_of(profile.samples, [](const ProfileSample& sample) {
    return sample.is_running && !sample.stack.empty();
  });
  if (has_running_stacks && !profile.has_kernel_time)
    notes.emplace_back("Time in the kernel is not sampled. That takes the capability PERFMON.");
  if (has_running_stacks && profile.inlining_blurs) {
    notes.emplace_back(
        "Inlining blurs it: the time of inlined code may count for its caller or a nearby line. For exact "
        "places, start the JVM with -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints.");
  }
  return notes;
}

std::string headline_of(const TakenDump& taken) {
  return fmt::format("{}: {} at {} UTC", name_and_pid(taken.origin.target),
                     counted(taken.dump.threads.size(), "thread"),
                     date_text(to_seconds(taken.origin.wall_time)));
}

std::string headline_of(const TakenProfile& taken) {
  const StackProfile& profile = *taken.profile;
  return fmt::format("{}: {} profile of {} from {} UTC; {:.2f} s over all threads",
                     name_and_pid(taken.origin.target), profile.kind == ProfileKind::kCpu ? "CPU" : "wall",
                     time_span(to_seconds(profile.duration)), date_text(to_seconds(taken.origin.wall_time)),
                     to_seconds(total_time_of(profile)));
}

}  // namespace jvmpulse
