#pragma once

#include <memory>

#include "collectors/sources/proc/process.h"
#include "collectors/sources/vm/vm_reading.h"

namespace jvmpulse {

// The memory of one JVM, as --read-memory allows it to be read.
class VmSource {
 public:
  explicit VmSource(std::shared_ptr<const Process> process);
  ~VmSource();

  Result<VmReading> read();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace jvmpulse
