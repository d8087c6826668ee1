#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <unordered_map>
#include <utility>
#include <vector>

#include "sources/hotspot/arch/cpu.h"
#include "sources/hotspot/code/blob_reader.h"
#include "sources/hotspot/code/method_reader.h"
#include "sources/hotspot/hotspot_jvm.h"

namespace jvmpulse::hotspot {

// From a pc to its blob, and to the Java methods and lines that it stands for. One reader's view of the
// KnownCode that all share: each blob and method is checked against the JVM when a batch first meets it.
// Whatever cannot be read or verified throws Misread.
class CodeMap {
 public:
  static constexpr std::size_t kDeepestInlining = 128;
  static constexpr std::uint32_t kMostLocksInAScope = 64;

  CodeMap(MemoryReader& memory, const HotSpotJvm& jvm);

  // Call before each few milliseconds of work. It voids all the references that were given out.
  void begin_batch();

  const Cpu& cpu() const { return cpu_; }
  // Whether `pc` lies in the code cache. It reads nothing.
  bool contains(Address pc) const { return blob_reader_.contains(pc); }
  const Blob& blob_at(Address pc);
  const Method& method_at(Address address);
  // A further check for a method that was found by a guess. One that an agent has replaced fails it.
  bool is_listed_by_its_class(Address method) {
    return method_reader_.is_listed_by_its_class(method, method_at(method));
  }

  // These three take a blob that has a method.
  // For a return address, which has a PcDesc of its own.
  const Scopes& scopes_at(const Blob& blob, Address pc);
  // For any instruction: those of the first PcDesc beyond it, or else the bare method.
  const Scopes& scopes_beyond(const Blob& blob, Address pc);
  // The method alone, at its first line.
  const Scopes& bare_method(const Blob& blob) { return scopes_from(blob, 0); }

 private:
  const Scopes& scopes_from(const Blob& blob, std::uint32_t offset);
  Scopes read_scopes(const Blob& blob, std::uint32_t offset);
  std::vector<LockPlace> read_locks(const Blob& blob, std::uint32_t offset);
  std::string scope_bytes(const Blob& blob, std::uint32_t offset, std::size_t most);

  MemoryReader& memory_;
  KnownCode& known_;
  BlobReader blob_reader_;
  MethodReader method_reader_;
  Cpu cpu_;
  std::uint32_t bias_;
  std::uint64_t narrow_location_;

  // What this batch has checked.
  std::map<Address, std::shared_ptr<const Blob>> blobs_;
  std::unordered_map<Address, std::shared_ptr<const Method>> methods_;
  std::map<std::pair<Address, std::uint32_t>, std::shared_ptr<const Scopes>> scopes_;
};

}  // namespace jvmpulse::hotspot
