#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

#include "engines/durations.h"
#include "sources/jvm/gc_kind.h"

namespace jvmpulse {

// What a target is known by beside its name. Each text is printable, and empty while unknown.
struct TargetLabels {
  std::string service;  // what people call it; every process has one
  std::string pod_namespace;
  std::string pod;
  std::string container;
  std::string pod_uid;
  std::string container_id;
};

// Who started a process, which says whether its end and the next start are a restart.
struct ProcessOrigin {
  // The container or unit whose first process it is, or descends from, in terms that outlast a restart. Empty
  // if there is none, or a timer starts it.
  std::string supervised_as;
  std::string first_process;  // changes with each start of that container or unit
  // A probe or a person ran it: inside a container or unit but apart from its first process, or at a
  // terminal.
  bool is_visitor = false;
};

// Who a target is.
struct TargetIdentity {
  std::optional<Nanos> uptime_at(Nanos now) const {
    return started ? std::optional(std::max(now - *started, Nanos{})) : std::nullopt;
  }

  std::uint64_t id = 0;  // one for each life: a JVM that restarts under its old name has a new one
  std::string name;      // the label `target`; it changes when a JVM takes over from the one that it replaces
  std::optional<int> pid;  // empty for a target that is only a log
  // Its number in its own pid namespace, which a command run inside its container takes. Empty if unknown.
  std::optional<int> own_pid;
  TargetLabels labels;
  std::optional<Nanos> started_at;  // since the Unix epoch; it moves with a step of the wall clock
  std::optional<Nanos> started;     // monotonic, as Facts::now
  ProcessOrigin origin;
};

// What kind of JVM a target is. Each text is printable, and empty while unknown.
struct JvmDescription {
  std::string vm;  // "hotspot" or "openj9"
  std::string version;
  GcKind gc;
};

}  // namespace jvmpulse
