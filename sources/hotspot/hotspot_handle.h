#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "base/result.h"
#include "sources/hotspot/table_pool.h"
#include "sources/hotspot/trace/shared_trace.h"
#include "sources/linux/proc/process.h"

namespace jvmpulse {
namespace hotspot {
class HotSpotJvm;
}

// One target's way into its JVM's memory. The first reader to ask opens it, the others get the same, and it
// closes when the last has let go. Any thread may ask.
class HotSpotHandle {
 public:
  explicit HotSpotHandle(std::shared_ptr<hotspot::TablePool> tables = std::make_shared<hotspot::TablePool>())
      : tables_(std::move(tables)) {}

  Result<std::shared_ptr<const hotspot::HotSpotJvm>> open(const Process& process);
  SharedTrace& traces() { return traces_; }

 private:
  std::shared_ptr<hotspot::TablePool> tables_;
  SharedTrace traces_;
  std::mutex mutex_;
  std::weak_ptr<const hotspot::HotSpotJvm> jvm_;
  // Yama writes each refusal into the kernel's log, so it is asked again only once its scope has changed.
  std::optional<Problem> yama_refusal_;
  int refused_at_scope_ = 0;
};

}  // namespace jvmpulse
