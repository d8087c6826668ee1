#pragma once

#include <cstdint>

#include "base/directory.h"

namespace jvmpulse {

// The capabilities that jvmpulse runs with.
class OwnCapabilities {
 public:
  explicit OwnCapabilities(const Directory& procfs);

  bool has(unsigned capability) const { return (bits_ >> capability & 1U) != 0; }
  bool may_trace() const;
  bool may_read_any_file() const;
  // The bits of those that the process may use and we lack. Any one closes it to us, unless we may trace.
  std::uint64_t lacking_for(const Directory& process_directory) const;

 private:
  std::uint64_t bits_;
};

// Whether the process could gain every capability, as the node's and a privileged container's can.
bool is_privileged(const Directory& process_directory);

}  // namespace jvmpulse
