#pragma once

#include <functional>

#include "sources/hotspot/hotspot_jvm.h"

namespace jvmpulse::hotspot {

// Whether the JIT compiler still runs. A full code cache stops it until there is room again, or under
// -XX:-UseCodeCacheFlushing for good.
class CompilerSwitch {
 public:
  CompilerSwitch(MemoryReader& memory, const HotSpotJvm& jvm);

  // `has_compiled` searches the code cache, and is called at most once.
  CompilerState read(const Result<CodeCache>& cache, const std::function<bool()>& has_compiled);

 private:
  bool is_stopped(const Result<CodeCache>& cache);

  MemoryReader& memory_;
  const HotSpotJvm& jvm_;
  Address use_compiler_ = 0;
  std::optional<bool> was_ever_on_;
  bool has_searched_symbols_ = false;
  std::optional<Address> takes_new_jobs_;
};

}  // namespace jvmpulse::hotspot
