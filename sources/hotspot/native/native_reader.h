#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "base/task.h"
#include "sources/hotspot/hotspot_handle.h"
#include "sources/hotspot/native/native_memory.h"
#include "sources/linux/proc/process.h"

namespace jvmpulse {

// Splits one JVM's resident memory into parts, a step at a time.
//
// It reads the list of mappings, lets the JVM's tables and malloc's structures claim their addresses, and
// counts the resident pages of each. It reads no page that is not resident. docs/development/native-memory.md
// has the method and its limits.
class NativeMemoryReader {
 public:
  static constexpr std::chrono::seconds kMostCpu{5};

  NativeMemoryReader(std::shared_ptr<const Process> process, std::shared_ptr<HotSpotHandle> handle);
  ~NativeMemoryReader();

  // Goes on with the reading under way, or begins one. Empty until it is complete or has failed.
  std::optional<Result<NativeMemory>> step(const StepBudget& budget);

 private:
  struct Tools;
  class Reading;

  Result<std::optional<NativeMemory>> advance(const StepBudget& budget);

  std::shared_ptr<const Process> process_;
  std::shared_ptr<HotSpotHandle> handle_;
  std::unique_ptr<Tools> tools_;  // kept from one reading to the next
  std::unique_ptr<Reading> reading_;
  std::chrono::nanoseconds cost_{};
};

}  // namespace jvmpulse
