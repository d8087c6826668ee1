#include "sources/hotspot/heap/jdk_statics.h"

#include <algorithm>

namespace jvmpulse::hotspot {
namespace {

constexpr std::string_view kBitsClass = "java/nio/Bits";
constexpr std::string_view kOldVmClass = "sun/misc/VM";
constexpr std::string_view kVmClass = "jdk/internal/misc/VM";
constexpr std::string_view kUnmapperClass = "sun/nio/ch/FileChannelImpl$Unmapper";
constexpr std::string_view kDefaultUnmapperClass = "sun/nio/ch/FileChannelImpl$DefaultUnmapper";
constexpr std::string_view kSyncUnmapperClass = "sun/nio/ch/FileChannelImpl$SyncUnmapper";
constexpr std::string_view kConcurrentMapClass = "java/util/concurrent/ConcurrentHashMap";
constexpr std::array kJdkClasses{kBitsClass,         kOldVmClass,           kVmClass,
                                 kUnmapperClass,     kDefaultUnmapperClass, kSyncUnmapperClass,
                                 kConcurrentMapClass};

bool is_class_with_jdk_figures(std::string_view name) {
  return std::find(kJdkClasses.begin(), kJdkClasses.end(), name) != kJdkClasses.end();
}

}  // namespace

JdkStatics::JdkStatics(MemoryReader& memory, const HotSpotJvm& jvm)
    : memory_(memory),
      heap_(memory, jvm),
      classes_(memory, jvm, heap_, ClassSearch::Loaders::kBoot, is_class_with_jdk_figures) {}

std::string_view JdkStatics::vm_class() const { return classes_.find(kVmClass) ? kVmClass : kOldVmClass; }

// These are set at the JVM's start, so an old copy of a mirror gives them as well as the newest.
void JdkStatics::read_constants() {
  const auto constant = [&](std::string_view name, Field field) -> std::optional<double> {
    const auto value = attempt([&] {
      const auto statics = classes_.statics_of(name);
      const std::int64_t number = statics ? heap_.number(*statics, field) : 0;
      heap_.references().expect_undisturbed();
      return static_cast<double>(number);
    });
    return value && *value > 0 ? value.optional() : std::nullopt;
  };
  if (!processors_) processors_ = constant(kConcurrentMapClass, Field::kProcessors);
  // Until the JDK has read its properties, the limit is a stand-in.
  if (!direct_limit_ || *direct_limit_ == 64 << 20) {
    const auto limit = constant(vm_class(), Field::kDirectMemory);
    if (limit) direct_limit_ = limit;
  }
}

// A class that is not yet in use has made no buffer.
std::optional<BufferPool> JdkStatics::read_pool(std::string_view name, Field used) {
  const auto statics = classes_.statics_of(name);
  if (!statics) return BufferPool{};
  if (!statics->type->has(used)) return std::nullopt;
  expect(!statics->at.is_doubtful, "ZGC may have moved the counters of buffers", Reason::kObjectsMoving);
  const auto counter = [&](Field field) {
    const std::int64_t value = heap_.number(*statics, field);
    expect(value >= 0, "a counter of buffers is negative");
    return static_cast<double>(value);
  };
  return BufferPool{counter(Field::kCount), counter(used), counter(Field::kTotalCapacity)};
}

BufferPools JdkStatics::read_pools() {
  const auto direct = read_pool(kBitsClass, Field::kReservedMemory);
  expect(direct.has_value(), "java.nio.Bits has other fields", Reason::kUnknownVmLayout);
  BufferPools pools{.direct = *direct, .direct_limit = direct_limit_};
  pools.mapped = read_pool(classes_.find(kDefaultUnmapperClass) ? kDefaultUnmapperClass : kUnmapperClass,
                           Field::kTotalSize);
  pools.mapped_sync = read_pool(kSyncUnmapperClass, Field::kTotalSize);
  const auto vm = classes_.statics_of(vm_class());
  if (vm && !vm->at.is_doubtful && vm->type->has(Field::kPendingFinalizers)) {
    pools.pending_finalizers = static_cast<double>(heap_.number(*vm, Field::kPendingFinalizers));
  }
  heap_.references().expect_undisturbed();
  return pools;
}

Result<BufferPools> JdkStatics::read_buffers(Time now) {
  const auto searched = attempt([&] {
    expect(classes_.search(), "its classes are being searched", Reason::kFirstSample);
    heap_.references().begin();
    read_constants();
    return true;
  });
  auto pools = searched ? memory_.retrace(trail_, [&] { return read_pools(); }) : searched.problem();
  if (searched && !pools) pools = heap_.references().explain(pools.problem());
  return last_.update(std::move(pools), now);
}

}  // namespace jvmpulse::hotspot
