#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "sources/linux/proc/process.h"

namespace jvmpulse {

// Whether the JVM's memory may be read, for a source that can also do without.
enum class ReadMemory { kNo, kYes };

// The bytes of hsperfdata, where they are in no file.
class CounterStore {
 public:
  virtual ~CounterStore() = default;

  // As File::read_at, and as cheap: one system call.
  virtual Result<std::string_view> read_at(std::uint64_t offset, std::span<char> buffer) const = 0;
  virtual const std::string& path() const = 0;
};

using OpenCounterStore = std::function<Result<std::unique_ptr<CounterStore>>(const Process&)>;

}  // namespace jvmpulse
