#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "collectors/sources/io/directory.h"

namespace jvmpulse {

// The AppArmor profile or the SELinux type that confines jvmpulse, if any. Safe to share between threads.
class Confinement {
 public:
  explicit Confinement(const Directory& procfs);

  // AppArmor writes each refusal to the kernel's log, even where the read succeeds, as that of `stat` does.
  bool logs_refusals() const { return module_ == Module::kAppArmor; }
  // Whether AppArmor would refuse us the process, and log that. It is tried once for each other profile.
  bool would_log_refusal(const Directory& procfs, const Directory& process_directory);

  // The cause of a refusal that uid, gid and capabilities do not explain, if it can be this confinement.
  std::optional<Problem> blame(const Directory& process_directory, const std::string& detail) const;

 private:
  enum class Module { kNone, kAppArmor, kSelinux };
  static Module module_of(const std::string& label);

  std::string label_;
  Module module_;
  std::mutex mutex_;
  std::map<std::string, bool> is_refused_;  // by the other's label
};

// Whether the kernel asks for the right to trace before it shows this entry of /proc/PID, or all of it.
bool takes_right_to_trace(std::string_view entry);

}  // namespace jvmpulse
