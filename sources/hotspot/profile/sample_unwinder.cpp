#include "sources/hotspot/profile/sample_unwinder.h"

#include <utility>

#include "sources/hotspot/profile/sample_search.h"

namespace jvmpulse::hotspot {

SampleUnwinder::SampleUnwinder(MemoryReader& memory, const HotSpotJvm& jvm, CodeMap& code,
                               FrameWalker& walker)
    : tools_{memory, code, walker, InterpreterCodelets(memory, jvm.tables()),
             memory.pointer(jvm.tables().field({"StubRoutines::_call_stub_return_address"}))} {}

UnwoundSample SampleUnwinder::unwind(const ThreadSample& sample, Address stack_base) {
  if (sample.sp >= stack_base) return {};
  const auto search = tools_.code.cpu().kind == Cpu::Kind::kAmd64 ? search_on_x86_64 : search_on_aarch64;
  auto unwound = attempt([&] { return search(tools_, sample, stack_base); });
  return unwound ? std::move(*unwound) : UnwoundSample{};
}

}  // namespace jvmpulse::hotspot
