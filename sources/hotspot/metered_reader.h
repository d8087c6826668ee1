#pragma once

#include <chrono>
#include <memory>

#include "sources/hotspot/hotspot_jvm.h"

namespace jvmpulse::hotspot {

// One reader of a JVM's memory with an allowance of its own, so that its excess costs the others nothing.
// A `Reader` is constructed from a MemoryReader, the HotSpotJvm and any further arguments.
template <typename Reader>
class MeteredReader {
 public:
  using Time = std::chrono::nanoseconds;
  static constexpr Time kRestAfterExcess = std::chrono::minutes(1);

  // Throws if the reader races with the JVM. One that meets an unknown layout stays absent.
  template <typename... Arguments>
  MeteredReader(const HotSpotJvm& jvm, std::size_t allowance, Arguments&... arguments)
      : memory_(jvm.memory(), allowance) {
    try {
      reader_ = std::make_unique<Reader>(memory_, jvm, arguments...);
    } catch (const Misread& misread) {
      if (misread.problem().reason != Reason::kUnknownVmLayout) throw;
      reader_ = misread.problem();
    }
  }
  MeteredReader(const MeteredReader&) = delete;
  MeteredReader& operator=(const MeteredReader&) = delete;

  // Gives what `walk` makes of the Reader, with the allowance renewed.
  template <typename Walk>
  Result<std::invoke_result_t<Walk, Reader&>> read(Time now, const Walk& walk) {
    if (!reader_) return reader_.problem();
    if (now < rests_until_) {
      return Problem{Reason::kTooLarge, "the JVM's memory: a sample took over half a million reads"};
    }
    memory_.renew_allowance();
    auto result = attempt([&] { return walk(**reader_); });
    if (memory_.has_spent_half()) rests_until_ = now + kRestAfterExcess;
    return result;
  }

 private:
  MemoryReader memory_;
  Result<std::unique_ptr<Reader>> reader_;
  Time rests_until_{};
};

}  // namespace jvmpulse::hotspot
