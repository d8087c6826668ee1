#pragma once

#include <memory>

#include "sources/hotspot/code/known_code.h"
#include "sources/hotspot/heap/class_cache.h"
#include "sources/hotspot/vm_flags.h"

namespace jvmpulse::hotspot {

// What all readers of one JVM's memory share. Any thread may use it: each part is immutable or has a lock of
// its own. It does no reading once it is open. Each reader brings a MemoryReader, and so an allowance.
class HotSpotJvm {
 public:
  // `library` is where libjvm.so begins. Fails with kJvmStarting until the JVM has laid out its heap.
  static Result<std::shared_ptr<const HotSpotJvm>> open(std::shared_ptr<const Memory> memory, Address library,
                                                        TablePool& pool,
                                                        std::size_t allowance = MemoryReader::kAllowance);

  // Use open().
  HotSpotJvm(std::shared_ptr<const Memory> memory, Address library, VmTables tables, FlagTable flags)
      : memory_(std::move(memory)), library_(library), tables_(std::move(tables)), flags_(std::move(flags)) {}

  const Memory& memory() const { return *memory_; }
  Address library() const { return library_; }
  const VmTables& tables() const { return tables_; }
  const VmFlags& flags() const { return flags_.values; }
  // For a flag that changes while the JVM runs, or that is not exported.
  std::optional<Address> address_of_flag(MemoryReader& memory, std::string_view name) const {
    return flags_.address_of(memory, name);
  }
  ClassCache& classes() const { return classes_; }
  KnownCode& code() const { return code_; }

 private:
  std::shared_ptr<const Memory> memory_;
  Address library_;
  VmTables tables_;
  FlagTable flags_;
  mutable ClassCache classes_;
  mutable KnownCode code_;
};

}  // namespace jvmpulse::hotspot
