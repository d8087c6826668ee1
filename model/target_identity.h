#pragma once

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

// Who a target is.
struct TargetIdentity {
  std::uint64_t id = 0;  // one for each life: a JVM that restarts under its old name has a new one
  std::string name;      // the label `target`; it changes when a JVM takes over from the one that it replaces
  std::optional<int> pid;  // empty for a target that is only a log
  // Its number in its own pid namespace, which a command run inside its container takes. Empty if unknown.
  std::optional<int> own_pid;
  TargetLabels labels;
  std::optional<Nanos> started_at;  // since the Unix epoch
};

// What kind of JVM a target is. Each text is printable, and empty while unknown.
struct JvmDescription {
  std::string vm;  // "hotspot" or "openj9"
  std::string version;
  GcKind gc;
};

}  // namespace jvmpulse
