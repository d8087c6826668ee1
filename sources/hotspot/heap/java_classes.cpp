#include "sources/hotspot/heap/java_classes.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace jvmpulse::hotspot {
namespace {

constexpr int kDeepestInheritance = 32;

// Some have had two names.
constexpr auto kJavaFieldNames = std::to_array<std::pair<std::string_view, Field>>({
    {"value", Field::kValue},
    {"coder", Field::kCoder},
    {"name", Field::kName},
    {"eetop", Field::kEetop},
    {"holder", Field::kHolder},
    {"threadStatus", Field::kThreadStatus},
    {"parkBlocker", Field::kParkBlocker},
    {"target", Field::kTask},
    {"task", Field::kTask},
    {"exclusiveOwnerThread", Field::kExclusiveOwnerThread},
    {"state", Field::kState},
    {"wrappedRunnable", Field::kWrapped},  // Tomcat's
    {"runnable", Field::kWrapped},         // Netty's
    {"this$0", Field::kOuter},
    {"completedTasks", Field::kCompletedTasks},
    {"ctl", Field::kCtl},
    {"maximumPoolSize", Field::kMaximumPoolSize},
    {"workQueue", Field::kWorkQueue},
    {"count", Field::kCount},
    {"COUNT", Field::kCount},
    {"reservedMemory", Field::kReservedMemory},
    {"RESERVED_MEMORY", Field::kReservedMemory},
    {"totalCapacity", Field::kTotalCapacity},
    {"TOTAL_CAPACITY", Field::kTotalCapacity},
    {"totalSize", Field::kTotalSize},
    {"directMemory", Field::kDirectMemory},
    {"finalRefCount", Field::kPendingFinalizers},
    {"NCPU", Field::kProcessors},
    {"tid", Field::kThreadId},
    {"carrierThread", Field::kCarrier},
    {"daemon", Field::kDaemon},
    {"priority", Field::kPriority},
    {"cont", Field::kContinuation},
    {"tail", Field::kTail},
    {"parent", Field::kParent},
    {"size", Field::kChunkSize},
    {"sp", Field::kChunkSp},
    {"bottom", Field::kChunkBottom},
    {"queues", Field::kQueues},
    {"top", Field::kQueueTop},
    {"base", Field::kQueueBase},
    {"baseCount", Field::kBaseCount},
    {"counterCells", Field::kCounterCells},
    {"queue", Field::kQueue},
    {"callable", Field::kCallable},
    {"connectionBag", Field::kConnectionBag},
    {"sharedList", Field::kSharedList},
    {"array", Field::kArray},
    {"waiters", Field::kWaiters},
    {"config", Field::kConfig},
    {"maxPoolSize", Field::kMaximumPoolSize},
    {"threads", Field::kThreads},
    {"virtualThreads", Field::kThreads},
    {"map", Field::kMap},
    {"table", Field::kTable},
    {"key", Field::kKey},
    {"next", Field::kNext},
    {"first", Field::kFirst},
    {"referent", Field::kReferent},
    {"VTHREADS", Field::kRootThreads},
    {"CONTAINER_REGISTRY", Field::kContainers},
    {"PARKED", Field::kParked},
    {"PINNED", Field::kPinned},
    {"BLOCKED", Field::kBlocked},
    {"TIMED_PARKED", Field::kTimedParked},
    {"WAIT", Field::kWait},
    {"TIMED_WAIT", Field::kTimedWait},
    {"TERMINATED", Field::kTerminated},
    {"DEFAULT_SCHEDULER", Field::kScheduler},
    {"DIRECT_MEMORY_COUNTER", Field::kNettyCounter},
    {"DIRECT_MEMORY_LIMIT", Field::kNettyLimit},
    {"CLEANER", Field::kNettyCleaner},
});

}  // namespace

JavaClasses::JavaClasses(MemoryReader& memory, const HotSpotJvm& jvm)
    : memory_(memory),
      cache_(jvm.classes()),
      fields_(memory, jvm.tables()),
      name_(jvm.tables().field({"Klass::_name"})),
      super_(jvm.tables().field({"Klass::_super"})),
      layout_(jvm.tables().field({"Klass::_layout_helper"})),
      header_shift_(jvm.tables().constant({"Klass::_lh_header_size_shift"}) % 32),
      header_mask_(jvm.tables().constant({"Klass::_lh_header_size_mask"})) {}

std::shared_ptr<const JavaClass> JavaClasses::at(Address klass, int depth) {
  if (auto known = cache_.find(klass)) return known;
  expect(depth < kDeepestInheritance, "a class has too many superclasses");
  JavaClass type;
  const auto layout = memory_.get<std::int32_t>(klass + layout_);
  const Address super = memory_.pointer(klass + super_);
  if (layout >= 0 && super != 0) type = *at(super, depth + 1);
  type.address = klass;
  // Its low bits are flags.
  type.instance_size = static_cast<std::uint32_t>(std::max(layout, 0)) & ~7U;
  type.name = printable(name_of(klass));
  std::replace(type.name.begin(), type.name.end(), '/', '.');
  type.is_thread = type.is_thread || type.name == "java.lang.Thread";
  if (layout < 0) {
    expect(type.name.starts_with('['), "an object has no class");
    type.elements_at =
        static_cast<std::uint32_t>((static_cast<std::uint32_t>(layout) >> header_shift_) & header_mask_);
  } else if (!type.is_thread || !type.has(Field::kEetop) || type.name == "java.lang.VirtualThread") {
    // Any other subclass of Thread adds nothing of use, and may have a "holder" or a "task" of its own.
    add_fields(type, false);
  }
  auto shared = std::make_shared<const JavaClass>(std::move(type));
  cache_.add(shared);
  return shared;
}

JavaClass JavaClasses::statics_of(Address klass) {
  JavaClass type{.address = klass};
  add_fields(type, true);
  return type;
}

void JavaClasses::add_fields(JavaClass& type, bool statics) {
  for (const DeclaredField& field : fields_.declared_by(type.address)) {
    if (field.is_static != statics) continue;
    const std::string name = fields_.symbol(memory_.pointer(field.name));
    for (const auto& [known, id] : kJavaFieldNames) {
      // A subclass's field of the same name is another field. But VirtualThread's `cont` is the one that is
      // wanted, and not Thread's.
      if (known != name || (type.has(id) && id != Field::kContinuation)) continue;
      type.fields.at(static_cast<std::size_t>(id)) = {field.offset,
                                                      fields_.symbol(memory_.pointer(field.signature))[0]};
    }
  }
}

}  // namespace jvmpulse::hotspot
