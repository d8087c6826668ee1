#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace jvmpulse {

// What a target is known by beside its name. What is unknown is empty.
struct TargetLabels {
  std::string pod_uid;
  std::string container_id;
};

// Who a target is.
struct TargetIdentity {
  std::uint64_t id = 0;    // one for each life: a JVM that restarts under its old name has a new one
  std::string name;        // the label `target`
  std::optional<int> pid;  // empty for a target that is only a log
  TargetLabels labels;
};

}  // namespace jvmpulse
