#include "sources/hotspot/hotspot_source.h"

#include "base/backoff.h"
#include "sources/hotspot/hotspot_reader.h"

namespace jvmpulse {

struct HotSpotSource::Parts {
  Parts(std::shared_ptr<const Process> watched, std::shared_ptr<HotSpotHandle> shared,
        std::shared_ptr<RanThreads> ran)
      : process(std::move(watched)), handle(std::move(shared)), kernel(process, std::move(ran)) {}

  std::shared_ptr<const Process> process;
  std::shared_ptr<HotSpotHandle> handle;
  hotspot::ProcfsThreads kernel;
  Backoff search;
  Result<std::shared_ptr<const hotspot::HotSpotJvm>> jvm;
  Result<std::unique_ptr<hotspot::HotSpotReader>> reader;
};

HotSpotSource::HotSpotSource(std::shared_ptr<const Process> process, std::shared_ptr<HotSpotHandle> handle,
                             std::shared_ptr<RanThreads> ran)
    : parts_(std::make_unique<Parts>(std::move(process), std::move(handle), std::move(ran))) {}

HotSpotSource::~HotSpotSource() = default;

Result<HotSpotReading> HotSpotSource::read() {
  auto& [process, handle, kernel, search, jvm, reader] = *parts_;
  const Problem gone{.reason = Reason::kProcessGone};
  if (jvm && !(*jvm)->memory().is_still_the_jvm()) return gone;
  if (!reader && search.due(process->host->now())) {
    if (!jvm) jvm = handle->open(*process);
    reader = jvm ? hotspot::HotSpotReader::open(*jvm, kernel) : jvm.problem();
  }
  if (!reader) return reader.problem();
  kernel.begin_tick();
  HotSpotReading reading = (*reader)->read(process->host->now());
  if (!(*jvm)->memory().is_still_the_jvm()) return gone;
  return reading;
}

}  // namespace jvmpulse
