#pragma once

#include <memory>

#include "sources/hotspot/hotspot_handle.h"
#include "sources/hotspot/hotspot_reading.h"
#include "sources/linux/proc/process.h"
#include "sources/linux/threads/ran_threads.h"

namespace jvmpulse {

// What one JVM's memory says in each tick.
class HotSpotSource {
 public:
  HotSpotSource(std::shared_ptr<const Process> process, std::shared_ptr<HotSpotHandle> handle,
                std::shared_ptr<RanThreads> ran);
  ~HotSpotSource();

  Result<HotSpotReading> read();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace jvmpulse
