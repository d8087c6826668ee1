#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "exporter/discovery/target_names.h"
#include "model/target_identity.h"
#include "sources/linux/proc/process.h"

namespace jvmpulse {

// Who a process is, worked out once when it is found.
struct Profile {
  std::string command_name;  // from its main class or jar, else its comm
  TargetLabels labels;
  Lineage kinship;
  ProcessOrigin origin;
  // Each sets it apart from others of its name, and is the same at each start.
  std::string digest;  // four hex digits
  std::string mark;    // the ending of its pod's name, or else the digest

  // Neither changes when it restarts, so they order those who want one name alike for each start of jvmpulse.
  std::int64_t pod_created = 0;
  std::string traits;  // may hold passwords: never show it
};

// `main` is what read_main_argument() gave.
Profile profile_of(const Process& process, std::string_view main);

}  // namespace jvmpulse
