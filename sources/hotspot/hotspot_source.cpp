#include "sources/hotspot/hotspot_source.h"

#include "base/backoff.h"
#include "sources/hotspot/hotspot_reader.h"
#include "sources/hotspot/memory/jvm_memory.h"

namespace jvmpulse {

struct HotSpotSource::Parts {
  explicit Parts(std::shared_ptr<const Process> watched) : process(std::move(watched)), kernel(process) {}

  std::shared_ptr<const Process> process;
  hotspot::ProcfsThreads kernel;
  Backoff search;
  Result<hotspot::JvmMemory> memory;
  Result<std::unique_ptr<hotspot::HotSpotReader>> reader;
};

HotSpotSource::HotSpotSource(std::shared_ptr<const Process> process)
    : parts_(std::make_unique<Parts>(std::move(process))) {}

HotSpotSource::~HotSpotSource() = default;

Result<HotSpotReading> HotSpotSource::read() {
  auto& [process, kernel, search, memory, reader] = *parts_;
  const Problem gone{.reason = Reason::kProcessGone};
  if (memory && !memory->is_still_the_jvm()) return gone;
  if (!reader && search.due(process->host->now())) {
    if (!memory) memory = hotspot::JvmMemory::open(*process);
    reader = memory ? hotspot::HotSpotReader::open(*memory, memory->library(), kernel) : memory.problem();
  }
  if (!reader) return reader.problem();
  kernel.begin_tick();
  HotSpotReading reading = (*reader)->read(process->host->now());
  if (!memory->is_still_the_jvm()) return gone;
  return reading;
}

}  // namespace jvmpulse
