#pragma once

#include <memory>

#include "sources/hotspot/hotspot_reading.h"
#include "sources/linux/proc/process.h"

namespace jvmpulse {

// The memory of one JVM, as --read-memory allows it to be read.
class HotSpotSource {
 public:
  explicit HotSpotSource(std::shared_ptr<const Process> process);
  ~HotSpotSource();

  Result<HotSpotReading> read();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace jvmpulse
