#include "sources/hotspot/vm_flags.h"

#include <algorithm>

namespace jvmpulse::hotspot {
namespace {

constexpr std::size_t kMostVmFlags = 10'000;

enum class FlagKind { kSwitch, kCount, kSize, kAddressOnly };

struct KnownFlag {
  std::string_view name;
  FlagKind kind = FlagKind::kSwitch;
};

constexpr auto kKnownFlags = std::to_array<KnownFlag>({
    {"InitialHeapSize", FlagKind::kSize},
    {"MaxHeapSize", FlagKind::kSize},
    {"NewSize", FlagKind::kSize},
    {"MaxNewSize", FlagKind::kSize},
    {"G1HeapRegionSize", FlagKind::kSize},
    {"MaxGCPauseMillis", FlagKind::kSize},
    {"MaxMetaspaceSize", FlagKind::kSize},
    {"CompressedClassSpaceSize", FlagKind::kSize},
    {"MaxDirectMemorySize", FlagKind::kSize},
    {"InitialCodeCacheSize", FlagKind::kSize},
    {"ReservedCodeCacheSize", FlagKind::kSize},
    {"ThreadStackSize", FlagKind::kCount},
    {"ActiveProcessorCount", FlagKind::kCount},
    {"ParallelGCThreads", FlagKind::kCount},
    {"ConcGCThreads", FlagKind::kCount},
    {"CICompilerCount", FlagKind::kCount},
    {"UseSerialGC"},
    {"UseParallelGC"},
    {"UseConcMarkSweepGC"},
    {"UseG1GC"},
    {"UseZGC"},
    {"UseShenandoahGC"},
    {"UseEpsilonGC"},
    {"ZGenerational"},
    {"UseCompressedOops"},
    {"UseCompressedClassPointers"},
    {"UseCompactObjectHeaders"},
    {"UseContainerSupport"},
    {"DebugNonSafepoints"},
    {"TieredCompilation"},
    {"UseCompiler", FlagKind::kAddressOnly},
    {"ObjectAlignmentInBytes", FlagKind::kAddressOnly},
    {"DisableExplicitGC"},
    {"ExitOnOutOfMemoryError"},
    {"HeapDumpOnOutOfMemoryError"},
});

std::optional<double> flag_value(MemoryReader& memory, Address address, FlagKind kind) {
  if (kind == FlagKind::kSwitch) return memory.get<std::uint8_t>(address) != 0 ? 1 : 0;
  // A count has 8 bytes in some releases and 4 in others. The low half comes first.
  if (kind == FlagKind::kCount) return memory.get<std::int32_t>(address);
  const auto size = memory.get<std::int64_t>(address);
  return size < 0 ? std::nullopt : std::optional(static_cast<double>(size));
}

}  // namespace

FlagTable read_flags(MemoryReader& memory, const VmTables& tables) {
  const Address first = memory.pointer(tables.field({"JVMFlag::flags", "Flag::flags"}));
  const auto count = memory.get<std::uint64_t>(tables.field({"JVMFlag::numFlags", "Flag::numFlags"}));
  const auto stride = tables.size_of({"JVMFlag", "Flag"});
  const auto name_at = tables.field({"JVMFlag::_name", "Flag::_name"});
  const auto value_place = tables.field({"JVMFlag::_addr", "Flag::_addr"});
  expect(count <= kMostVmFlags, "it has over 10,000 flags", Reason::kTooLarge);

  FlagTable flags;
  std::map<std::string_view, double> values;  // a damaged table may name one many times
  for (std::size_t index = 0; index < count; ++index) {
    const Address row = first + index * stride;
    const Address text = memory.pointer(row + name_at);
    if (text == 0) continue;
    const std::string name = memory.text(text);
    const auto* known = std::find_if(kKnownFlags.begin(), kKnownFlags.end(),
                                     [&](const KnownFlag& flag) { return flag.name == name; });
    if (known == kKnownFlags.end()) continue;
    if (known->kind == FlagKind::kAddressOnly) {
      flags.pointers[known->name] = row + value_place;
    } else if (const auto value = flag_value(memory, memory.pointer(row + value_place), known->kind)) {
      values[known->name] = *value;
    }
  }
  flags.values.values.assign(values.begin(), values.end());
  return flags;
}

}  // namespace jvmpulse::hotspot
