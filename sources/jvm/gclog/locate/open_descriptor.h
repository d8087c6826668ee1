#pragma once

#include <optional>

#include "sources/linux/proc/process_files.h"

namespace jvmpulse {

// Finds out, time after time, whether a process has a file open for writing.
class OpenDescriptor {
 public:
  // Empty if its descriptors cannot be listed. One system call, while the answer stays yes.
  std::optional<bool> is_open(const Process& process, const FileId& file);

 private:
  int last_descriptor_ = -1;
};

bool is_open_as(const Process& process, int descriptor, const FileId& file);

}  // namespace jvmpulse
