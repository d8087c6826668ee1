#include "collectors/sources/vm/vm_source.h"

#include "collectors/sources/io/backoff.h"
#include "collectors/sources/vm/memory/jvm_memory.h"
#include "collectors/sources/vm/vm_reader.h"

namespace jvmpulse {

struct VmSource::Parts {
  explicit Parts(std::shared_ptr<const Process> watched) : process(std::move(watched)), kernel(process) {}

  std::shared_ptr<const Process> process;
  hotspot::ProcfsThreads kernel;
  Backoff search;
  Result<hotspot::JvmMemory> memory;
  Result<std::unique_ptr<hotspot::VmReader>> reader;
};

VmSource::VmSource(std::shared_ptr<const Process> process)
    : parts_(std::make_unique<Parts>(std::move(process))) {}

VmSource::~VmSource() = default;

Result<VmReading> VmSource::read() {
  auto& [process, kernel, search, memory, reader] = *parts_;
  const Problem gone{.reason = Reason::kProcessGone};
  if (memory && !memory->is_still_the_jvm()) return gone;
  if (!reader && search.due()) {
    if (!memory) memory = hotspot::JvmMemory::open(*process);
    reader = memory ? hotspot::VmReader::open(*memory, memory->library(), kernel) : memory.problem();
  }
  if (!reader) return reader.problem();
  kernel.begin_tick();
  VmReading reading = (*reader)->read(process->host->now());
  if (!memory->is_still_the_jvm()) return gone;
  return reading;
}

}  // namespace jvmpulse
