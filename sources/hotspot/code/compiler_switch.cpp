#include "sources/hotspot/code/compiler_switch.h"

#include <algorithm>

#include "sources/hotspot/memory/local_symbols.h"

namespace jvmpulse::hotspot {
namespace {

// CompileBroker::_should_compile_new_jobs, which is 0 while the compiler is stopped. The tables do not list
// it.
constexpr std::string_view kTakesNewJobsSymbol = "_ZN13CompileBroker24_should_compile_new_jobsE";

// A segment gives no memory back, so this still holds after code has been freed.
bool may_have_been_full(const CodeCache::Segment& segment) {
  constexpr double kLeastShare = 0.75;
  return segment.committed >= kLeastShare * segment.max;
}

}  // namespace

CompilerSwitch::CompilerSwitch(MemoryReader& memory, const HotSpotJvm& jvm)
    : memory_(memory), jvm_(jvm), use_compiler_(jvm.address_of_flag(memory, "UseCompiler").value_or(0)) {}

CompilerState CompilerSwitch::read(const Result<CodeCache>& cache,
                                   const std::function<bool()>& has_compiled) {
  expect(use_compiler_ != 0, "it has no flag UseCompiler", Reason::kUnknownVmLayout);
  if (memory_.get<std::uint8_t>(use_compiler_) != 0) {
    was_ever_on_ = true;
    return is_stopped(cache) ? CompilerState::kStopped : CompilerState::kOn;
  }
  // The JVM clears the flag when it gives the compiler up, just as -Xint does from the start.
  if (!was_ever_on_) was_ever_on_ = has_compiled();
  return *was_ever_on_ ? CompilerState::kOff : CompilerState::kNeverOn;
}

bool CompilerSwitch::is_stopped(const Result<CodeCache>& cache) {
  if (!has_searched_symbols_) {
    if (cache && std::none_of(cache->segments.begin(), cache->segments.end(), may_have_been_full))
      return false;
    has_searched_symbols_ = true;
    if (const File* file = jvm_.memory().library_file()) {
      takes_new_jobs_ = find_local_symbol(*file, memory_, jvm_.library(), kTakesNewJobsSymbol);
    }
  }
  if (takes_new_jobs_) return memory_.get<std::int32_t>(*takes_new_jobs_) == 0;
  constexpr double kNearlyFull = 0.9;
  const auto is_nearly_full = [](const CodeCache::Segment& segment) {
    return segment.used >= kNearlyFull * segment.max;
  };
  expect(
      cache && std::none_of(cache->segments.begin(), cache->segments.end(), is_nearly_full),
      "its code cache may be full, and libjvm.so lacks the symbol that says whether the compiler has stopped",
      Reason::kUnknownVmLayout);
  return false;
}

}  // namespace jvmpulse::hotspot
