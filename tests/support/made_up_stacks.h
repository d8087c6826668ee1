#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "collectors/collector_set.h"
#include "exporter/sampling/collector_table.h"
#include "sources/hotspot/profile/profile.h"
#include "sources/hotspot/stacks/thread_dump.h"
#include "tests/support/samples.h"

namespace jvmpulse {

// From frames such as "shop.Orders.find:88", the innermost first. One that ends in "!" is native.
inline JavaStack stack_of(std::initializer_list<std::string_view> frames, const JavaStack& callers = {}) {
  JavaStack stack;
  for (std::string_view frame : frames) {
    const std::size_t end = std::min(frame.find_first_of(":!"), frame.size());
    const std::size_t dot = frame.rfind('.', end);
    const JavaMethod method{.class_name = std::string(frame.substr(0, dot)),
                            .name = std::string(frame.substr(dot + 1, end - dot - 1)),
                            .is_native = frame.ends_with('!')};
    stack.push_back(
        {.method = std::make_shared<const JavaMethod>(method),
         .line = frame.substr(end).starts_with(':') ? std::stoi(std::string(frame.substr(end + 1))) : 0});
  }
  stack.insert(stack.end(), callers.begin(), callers.end());
  return stack;
}

inline JavaStack parked_in(std::initializer_list<std::string_view> frames, const JavaStack& callers = {}) {
  return stack_of({"jdk.internal.misc.Unsafe.park!", "java.util.concurrent.locks.LockSupport.park:341"},
                  stack_of(frames, callers));
}

// A JVM that gives each dump and profile in the tick after it is asked for.
class JvmWithStacks : public testing::Test {
 protected:
  explicit JvmWithStacks(std::vector<std::string_view> collectors = {"stacks", "findings"}) {
    set_.select(plan_plugins(all_plugins(), [&](const Plugin& plugin) {
      return std::ranges::count(collectors, plugin.name) > 0;
    }));
    dump.virtual_threads = std::optional<VirtualThreads>();
    java.executors = std::vector<Executor>();
  }

  // Gives the last of them, which is valid until the next call.
  ThreadStack& start(int count, const std::string& pool, const Result<JavaStack>& stack,
                     const ThreadStack& like = {}) {
    for (int index = 0; index < count; ++index) {
      ThreadStack& thread = dump.threads.emplace_back(like);
      thread.java_id = thread.tid = static_cast<int>(dump.threads.size());
      thread.name = pool + '-' + std::to_string(thread.tid);
      thread.stack = stack;
      changes_.push_back({.kind = ThreadChange::Kind::kFound, .tid = thread.tid, .name = "java"});
      java.changed.push_back({thread.tid, thread.name, JavaState::kWaiting});
    }
    return dump.threads.back();
  }

  template <typename Change>
  void run(int seconds, Change before_each) {
    for (int second = 0; second < seconds; ++second) {
      before_each();
      tick();
    }
  }
  void run(int seconds) {
    run(seconds, [] {});
  }

  const Finding* finding(std::string_view name) const {
    const auto found = std::ranges::find(collected.figures.findings, name, &Finding::name);
    return found == collected.figures.findings.end() ? nullptr : &*found;
  }
  // Throws if it does not hold.
  Finding found(std::string_view name) const {
    return (finding(name) ? std::optional(*finding(name)) : std::nullopt).value();
  }
  Reason obstacle_of(std::string_view check) const {
    for (const CheckOutcome& outcome : collected.figures.checks) {
      if (outcome.check.name == check && outcome.problem) return outcome.problem->reason;
    }
    return Reason::kNone;
  }
  std::optional<double> value(const Metric& metric, LabelValues labels = {}) const {
    return value_in(collected.report, metric, labels);
  }

  ThreadDump dump;
  std::optional<Problem> dump_fails;
  StackProfile profile;
  JavaThreads java;
  std::shared_ptr<const ConnectionScan> connections;  // null for a JVM that listens on no port
  std::map<int, Nanos> cpu;                           // that threads use in each tick, by tid
  std::map<int, Nanos> runqueue;                      // likewise
  int dumps = 0;
  int profiles = 0;
  Collected collected;

 private:
  void tick() {
    answer_requests();
    facts_.now += std::chrono::seconds(1);
    for (const auto& [tid, used] : cpu)
      changes_.push_back({.tid = tid, .cpu = used, .runqueue = runqueue[tid]});
    facts_.threads =
        ThreadActivity{.at = facts_.now, .changes = std::exchange(changes_, {}), .has_runqueue = true};
    facts_.hotspot = HotSpotReading{.processors = 4, .threads = java};
    facts_.waits = WaitsReading{.at = facts_.now, .connections = connections};
    java.changed.clear();
    collected = set_.collect(facts_, Settings{});
  }

  void answer_requests() {
    const auto is_asked = [&](FactId fact) {
      return std::ranges::count(collected.figures.requests, fact) > 0;
    };
    dump.at = profile.at = facts_.now + std::chrono::milliseconds(10);
    if (is_asked(&Facts::stacks)) {
      ++dumps;
      facts_.stacks = std::make_shared<const ThreadDump>(dump);
      if (dump_fails) facts_.stacks = *dump_fails;
    }
    if (is_asked(&Facts::profile)) {
      ++profiles;
      facts_.profile = std::make_shared<const StackProfile>(profile);
    }
  }

  CollectorSet set_;
  std::vector<ThreadChange> changes_;
  Facts facts_{.target = {.pid = 4711},
               .stacks = std::shared_ptr<const ThreadDump>(),
               .profile = std::shared_ptr<const StackProfile>()};
};

}  // namespace jvmpulse
