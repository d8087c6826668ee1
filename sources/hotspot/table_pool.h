#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

namespace jvmpulse::hotspot {

// Only the hashes of the names are kept: the names would take a third of a megabyte for each JVM.
struct VmTableEntry {
  std::uint64_t name;
  std::uint64_t number;

  bool operator==(const VmTableEntry&) const = default;
};
using VmTable = std::vector<VmTableEntry>;  // in the order of the hashes

// Lets JVMs of one build share their tables. Any thread may use it.
class TablePool {
 public:
  std::shared_ptr<const VmTable> share(VmTable table);

 private:
  std::mutex mutex_;
  std::vector<std::weak_ptr<const VmTable>> tables_;
};

}  // namespace jvmpulse::hotspot
