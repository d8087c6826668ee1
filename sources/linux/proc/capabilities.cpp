#include "sources/linux/proc/capabilities.h"

#include <linux/capability.h>

#include <charconv>

#include "base/text.h"

namespace jvmpulse {
namespace {

std::uint64_t capabilities_in(const Directory& directory, const std::string& name, std::string_view key) {
  const std::string status = directory.read_kernel_file(name).optional().value_or("");
  const std::string_view digits = find_keyed_line(status, key).value_or("0");
  std::uint64_t bits = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), bits, 16);
  return bits;
}

}  // namespace

OwnCapabilities::OwnCapabilities(const Directory& procfs)
    : bits_(capabilities_in(procfs, "self/status", "CapEff:")) {}

bool OwnCapabilities::may_trace() const { return (bits_ >> CAP_SYS_PTRACE & 1U) != 0; }

bool OwnCapabilities::may_read_any_file() const {
  return (bits_ & (1U << CAP_DAC_READ_SEARCH | 1U << CAP_DAC_OVERRIDE)) != 0;
}

std::uint64_t OwnCapabilities::lacking_for(const Directory& process_directory) const {
  return capabilities_in(process_directory, "status", "CapPrm:") & ~bits_;
}

bool is_privileged(const Directory& process_directory) {
  return (capabilities_in(process_directory, "status", "CapBnd:") >> CAP_SYS_MODULE & 1U) != 0;
}

}  // namespace jvmpulse
