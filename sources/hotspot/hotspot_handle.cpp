#include "sources/hotspot/hotspot_handle.h"

#include "sources/hotspot/hotspot_jvm.h"
#include "sources/hotspot/memory/jvm_memory.h"

namespace jvmpulse {

Result<std::shared_ptr<const hotspot::HotSpotJvm>> HotSpotHandle::open(const Process& process) {
  const std::scoped_lock lock(mutex_);
  if (auto jvm = jvm_.lock(); jvm && jvm->memory().is_still_the_jvm()) return jvm;
  if (yama_refusal_ && hotspot::read_yama_scope(*process.host) == refused_at_scope_) return *yama_refusal_;
  auto memory = hotspot::JvmMemory::open(process);
  yama_refusal_.reset();
  if (memory.failed_with(Reason::kYamaForbids)) {
    yama_refusal_ = memory.problem();
    refused_at_scope_ = hotspot::read_yama_scope(*process.host);
  }
  if (!memory) return memory.problem();
  const hotspot::Address library = memory->library();
  auto jvm =
      hotspot::HotSpotJvm::open(std::make_shared<hotspot::JvmMemory>(std::move(*memory)), library, *tables_);
  if (jvm) jvm_ = *jvm;
  return jvm;
}

}  // namespace jvmpulse
