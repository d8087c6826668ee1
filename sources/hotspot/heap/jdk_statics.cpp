#include "sources/hotspot/heap/jdk_statics.h"

#include <algorithm>

namespace jvmpulse::hotspot {
namespace {

constexpr std::size_t kMostClassesSearched = 200'000;
// A collection hides the counters for a moment. The figures before it serve for so long.
constexpr JdkStatics::Time kBuffersServeFor = std::chrono::seconds(5);

constexpr std::string_view kBitsClass = "java/nio/Bits";
constexpr std::string_view kOldVmClass = "sun/misc/VM";
constexpr std::string_view kVmClass = "jdk/internal/misc/VM";
constexpr std::string_view kUnmapperClass = "sun/nio/ch/FileChannelImpl$Unmapper";
constexpr std::string_view kDefaultUnmapperClass = "sun/nio/ch/FileChannelImpl$DefaultUnmapper";
constexpr std::string_view kSyncUnmapperClass = "sun/nio/ch/FileChannelImpl$SyncUnmapper";
constexpr std::string_view kAbstractMapClass = "java/util/AbstractMap";  // on the way to the next, on JDK 8
constexpr std::string_view kConcurrentMapClass = "java/util/concurrent/ConcurrentHashMap";
constexpr std::array kJdkClasses{kBitsClass,        kOldVmClass,           kVmClass,
                                 kUnmapperClass,    kDefaultUnmapperClass, kSyncUnmapperClass,
                                 kAbstractMapClass, kConcurrentMapClass};

}  // namespace

JdkStatics::JdkStatics(MemoryReader& memory, const HotSpotJvm& jvm)
    : memory_(memory),
      heap_(memory, jvm),
      mirror_(jvm.tables().field({"Klass::_java_mirror"})),
      state_(jvm.tables().field({"InstanceKlass::_init_state"})),
      initialised_(jvm.tables().constant({"InstanceKlass::fully_initialized"})),
      mirror_is_handle_(jvm.tables().type_of("Klass::_java_mirror") == "OopHandle") {
  const Address object = memory.pointer(
      jvm.tables().field({"vmClasses::_klasses[static_cast<int>(vmClassID::Object_klass_knum)]",
                          "SystemDictionary::_well_known_klasses[SystemDictionary::Object_klass_knum]"}));
  if (const auto classes = jvm.tables().find({"ClassLoaderData::_klasses"})) {
    newest_at_ = memory.pointer(object + jvm.tables().field({"Klass::_class_loader_data"})) + *classes;
    next_ = jvm.tables().field({"Klass::_next_link"});
  } else {
    subclasses_ = jvm.tables().field({"Klass::_subklass"});
    newest_at_ = object + *subclasses_;
    next_ = jvm.tables().field({"Klass::_next_sibling"});
  }
}

// New classes come first in the list, so each is looked at once.
void JdkStatics::find_new_classes() {
  const Address newest = memory_.pointer(newest_at_);
  search(newest, newest_seen_, subclasses_.has_value());
  newest_seen_ = newest;
}

void JdkStatics::search(Address first, Address last_seen, bool descend) {
  std::size_t searched = 0;
  for (Address klass = first; klass != 0 && klass != last_seen; klass = memory_.pointer(klass + next_)) {
    expect(++searched < kMostClassesSearched, "it has over 200,000 classes", Reason::kTooLarge);
    const auto* name = std::find(kJdkClasses.begin(), kJdkClasses.end(), heap_.classes().name_of(klass));
    if (name == kJdkClasses.end() || classes_.contains(*name)) continue;
    if (descend && *name == kAbstractMapClass) search(memory_.pointer(klass + *subclasses_), 0, false);
    classes_[*name] = heap_.classes().statics_of(klass);
  }
}

std::optional<JavaObject> JdkStatics::statics_of(std::string_view name) {
  const auto found = classes_.find(name);
  if (found == classes_.end()) return std::nullopt;
  const JavaClass& type = found->second;
  if (memory_.get<std::uint8_t>(type.address + state_) != initialised_) return std::nullopt;
  const Address slot = mirror_is_handle_ ? memory_.pointer(type.address + mirror_) : type.address + mirror_;
  JavaObject mirror = heap_.root(slot);
  expect(mirror.type->name == "java.lang.Class" && heap_.mirrored_by(mirror) == type.address,
         "a class's mirror has moved", Reason::kObjectsMoving);
  mirror.type = std::make_shared<JavaClass>(type);
  return mirror;
}

std::string_view JdkStatics::vm_class() const { return classes_.contains(kVmClass) ? kVmClass : kOldVmClass; }

// These are set at the JVM's start, so an old copy of a mirror tells them as well as the newest.
void JdkStatics::read_constants() {
  const auto constant = [&](std::string_view name, Field field) -> std::optional<double> {
    const auto value = attempt([&] {
      const auto statics = statics_of(name);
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
  const auto statics = statics_of(name);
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
  pools.mapped = read_pool(classes_.contains(kDefaultUnmapperClass) ? kDefaultUnmapperClass : kUnmapperClass,
                           Field::kTotalSize);
  pools.mapped_sync = read_pool(kSyncUnmapperClass, Field::kTotalSize);
  const auto vm = statics_of(vm_class());
  if (vm && !vm->at.is_doubtful && vm->type->has(Field::kPendingFinalizers)) {
    pools.pending_finalizers = static_cast<double>(heap_.number(*vm, Field::kPendingFinalizers));
  }
  heap_.references().expect_undisturbed();
  return pools;
}

Result<BufferPools> JdkStatics::read_buffers(Time now) {
  const auto searched = attempt([&] {
    find_new_classes();
    heap_.references().begin();
    read_constants();
    return true;
  });
  auto pools = searched ? memory_.retrace(trail_, [&] { return read_pools(); }) : searched.problem();
  if (pools.failed_with(Reason::kReadError)) {
    // A collection explains any misreading.
    const auto undisturbed = attempt([&] {
      heap_.references().expect_undisturbed();
      return true;
    });
    if (!undisturbed) pools = undisturbed.problem();
  }
  if (pools) read_at_ = now;
  if (pools || !last_ || now - read_at_ > kBuffersServeFor) last_ = std::move(pools);
  return last_;
}

}  // namespace jvmpulse::hotspot
