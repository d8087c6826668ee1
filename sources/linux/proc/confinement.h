#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/directory.h"

namespace jvmpulse {

// The AppArmor profile or the SELinux type that confines jvmpulse, if any.
class Confinement {
 public:
  Confinement() = default;
  explicit Confinement(const Directory& procfs);

  // AppArmor writes each refusal to the kernel's log, even where the read goes on to succeed, as those of a
  // process's `stat` and of its profile's name do. So nothing tells beforehand whether a process is refused.
  bool logs_refusals() const { return logs_refusals_; }
  // Whether AppArmor refuses us the process. A yes costs a line in that log.
  bool is_refused(const Directory& procfs, int pid) const;

  // The cause of a refusal that uid, gid and capabilities do not explain, if it can be this confinement.
  std::optional<Problem> blame(const Directory& process_directory, const std::string& detail) const;

 private:
  enum class Module { kNone, kAppArmor, kSelinux };
  static Module module_of(const std::string& label);

  std::string label_;
  Module module_ = Module::kNone;
  bool logs_refusals_ = false;
};

// Whether the kernel asks for the right to trace before it shows this entry of /proc/PID, or all of it.
bool takes_right_to_trace(std::string_view entry);

}  // namespace jvmpulse
