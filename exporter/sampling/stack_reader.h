#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "exporter/sampling/source.h"
#include "model/pool_id.h"
#include "model/target_identity.h"
#include "sources/hotspot/profile/profile.h"
#include "sources/hotspot/stacks/thread_dump.h"

namespace jvmpulse {

// Whose stacks they are, and when they were read.
struct StackOrigin {
  TargetIdentity target;
  Nanos wall_time{};  // since the Unix epoch, at the start
  std::vector<ThreadRule> thread_rules;
  double coverage = 1;
};

struct TakenDump {
  // Whether its stack is from a CPU profile.
  bool is_sampled(const ThreadStack& thread) const { return sampled.contains({thread.java_id, thread.tid}); }

  StackOrigin origin;
  ThreadDump dump;
  // By Java id and tid, of which either may be unknown: whether the stack lacks its outer frames.
  std::map<std::pair<std::int64_t, int>, bool> sampled;
  std::optional<Problem> running_unsampled;  // why other running threads have none
};

struct TakenProfile {
  StackOrigin origin;
  std::shared_ptr<const StackProfile> profile;  // never null
};

// Gives each running thread that has no stack the one in which `profile` saw it most often.
void add_sampled_stacks(TakenDump& taken, const StackProfile& profile);

// Takes a dump or a profile of one target on the slow lane, for a caller who waits: a command, a route or
// `top`.
class StackReader {
 public:
  static constexpr Nanos kRunningThreadsSampledFor = std::chrono::milliseconds(200);
  // How much longer than its duration a task may take.
  static constexpr Nanos kPatience = std::chrono::seconds(30);

  // `is_unwanted` is asked ten times a second. When it holds, the work ends with the reason kNotRead.
  StackReader(TargetIdentity identity, SourceTarget target, const Settings& settings,
              std::function<bool()> is_unwanted = {});

  Result<TakenDump> dump() const;
  Result<TakenProfile> profile(ProfileKind kind, Nanos duration) const;

 private:
  template <typename Value, typename MakeTask>
  Result<std::shared_ptr<const Posted<Value>>> run(Nanos duration, MakeTask make_task) const;
  std::optional<Problem> await(const TaskHandle& task, Nanos deadline) const;
  StackOrigin origin_now() const;

  TargetIdentity identity_;
  SourceTarget target_;
  bool reads_memory_;
  std::vector<ThreadRule> thread_rules_;
  std::function<bool()> is_unwanted_;
};

}  // namespace jvmpulse
