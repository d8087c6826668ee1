#include "sources/hotspot/heap/netty_memory.h"

namespace jvmpulse::hotspot {
namespace {

bool is_class_with_netty_counter(std::string_view name) {
  return name.ends_with("/util/internal/PlatformDependent");
}

}  // namespace

NettyMemory::NettyMemory(MemoryReader& memory, const HotSpotJvm& jvm)
    : memory_(memory),
      heap_(memory, jvm),
      classes_(memory, jvm, heap_, ClassSearch::Loaders::kAll, is_class_with_netty_counter) {}

std::optional<NettyPool> NettyMemory::read_copy(const JavaObject& statics) {
  if (!statics.type->has(Field::kNettyCounter)) return std::nullopt;
  if (heap_.sure_child(statics, Field::kNettyCounter)) {
    const std::int64_t used = heap_.number(statics, Field::kNettyCounter);
    const std::int64_t limit = heap_.number(statics, Field::kNettyLimit);
    expect(used >= 0, "Netty's counter is negative");
    return NettyPool{static_cast<double>(used),
                     limit > 0 ? std::optional(static_cast<double>(limit)) : std::nullopt};
  }
  // Without a counter it takes the JDK's buffers, unless it has one of the cleaners that use foreign memory.
  const auto cleaner = statics.type->has(Field::kNettyCleaner)
                           ? heap_.sure_child(statics, Field::kNettyCleaner)
                           : std::nullopt;
  const bool takes_foreign_memory = cleaner && (cleaner->type->name.ends_with(".CleanerJava25") ||
                                                cleaner->type->name.ends_with(".CleanerJava24Linker"));
  expect(!takes_foreign_memory, "Netty takes direct memory that neither it nor the JDK counts",
         Reason::kDirectMemoryUncounted);
  return std::nullopt;
}

std::optional<NettyPool> NettyMemory::read_fullest() {
  std::optional<NettyPool> fullest;
  for (const auto& [address, type] : classes_.found()) {
    const auto statics = classes_.statics_of(type);
    const auto pool = statics ? read_copy(*statics) : std::nullopt;
    if (pool && (!fullest || pool->share() > fullest->share())) fullest = pool;
  }
  heap_.references().expect_undisturbed();
  return fullest;
}

Result<std::optional<NettyPool>> NettyMemory::read(Time now) {
  if (is_searching_ || search_.due(now)) {
    const auto is_done = attempt([&] { return classes_.search(); });
    is_searching_ = is_done && !*is_done;
    if (is_done && *is_done) unsearched_.reset();
    // After a list was torn, what an earlier search found still holds.
    if (!is_done && (unsearched_ || is_done.failed_with(Reason::kTooLarge))) unsearched_ = is_done.problem();
  }
  if (unsearched_) return *unsearched_;
  if (classes_.found().empty()) return std::optional<NettyPool>();
  heap_.references().begin();
  auto pool = memory_.retrace(trail_, [&] { return read_fullest(); });
  if (!pool) pool = heap_.references().explain(pool.problem());
  return last_.update(std::move(pool), now);
}

}  // namespace jvmpulse::hotspot
