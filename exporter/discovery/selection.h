#pragma once

#include <optional>
#include <string>

#include "collectors/sources/proc/process.h"
#include "exporter/config/config.h"

namespace jvmpulse {

// How the configuration wants one process watched.
struct Selection {
  std::string name;             // a rule's; empty for the process's own
  std::size_t fingerprint = 0;  // the same for the same command, run again
  bool by_user = false;         // by pid, pattern or rule, rather than merely found
  std::shared_ptr<const Settings> settings;
};

// From its main class or jar, else its comm. No other argument is ever shown.
std::string own_name_of(const Process& process, std::string_view main);

// Empty if the process is not to be watched.
std::optional<Selection> select_process(const Process& process, const Config& config);

}  // namespace jvmpulse
