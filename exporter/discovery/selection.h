#pragma once

#include <optional>
#include <string>

#include "exporter/config/config.h"
#include "sources/linux/proc/process.h"

namespace jvmpulse {

// How the configuration wants one process watched.
struct Selection {
  std::string name;      // a rule's; empty for the process's own
  bool by_user = false;  // by pid, pattern or rule, rather than merely found
  std::shared_ptr<const Settings> settings;
};

// Whether --target.exclude names it, which overrules any other choice.
bool is_excluded(const Process& process, const Config& config);

// Empty if the process is not to be watched.
std::optional<Selection> select_process(const Process& process, const Config& config);

}  // namespace jvmpulse
