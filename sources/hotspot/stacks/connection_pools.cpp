#include "sources/hotspot/stacks/connection_pools.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string_view>

#include "sources/hotspot/threads/thread_object.h"

namespace jvmpulse::hotspot {
namespace {

constexpr std::size_t kMostSchedulers = 64;
constexpr std::size_t kMostScheduledTasks = 128;
constexpr std::size_t kMostPooledConnections = 10'000;
constexpr std::int64_t kConnectionInUse = 1;

bool is_inside(const SeenThread& thread, std::string_view class_ending, std::string_view method) {
  return thread.shown.stack && std::ranges::any_of(*thread.shown.stack, [&](const StackFrame& frame) {
           return frame.method->name == method && frame.method->class_name.ends_with(class_ending);
         });
}

// Empty where a field on the way is null or absent.
std::optional<JavaObject> follow_fields(JavaHeap& heap, std::optional<JavaObject> object,
                                        std::initializer_list<Field> path) {
  for (const Field field : path) {
    const char type = object ? (*object->type)[field].type : '\0';
    if (type != 'L' && type != '[') return std::nullopt;
    object = heap.sure_child(*object, field);
  }
  return object;
}

std::optional<ConnectionPool> read_hikari_pool(JavaHeap& heap, const JavaObject& pool) {
  const auto bag = follow_fields(heap, pool, {Field::kConnectionBag});
  const auto entries = follow_fields(heap, bag, {Field::kSharedList, Field::kArray});
  const auto config = follow_fields(heap, pool, {Field::kConfig});
  if (!entries || !config || heap.length_of(*entries) > kMostPooledConnections) return std::nullopt;
  ConnectionPool counts{.most_connections = static_cast<int>(heap.number(*config, Field::kMaximumPoolSize)),
                        .waiters = static_cast<int>(heap.number(*bag, Field::kWaiters))};
  for (const Reference at : heap.elements(*entries, 0, kMostPooledConnections)) {
    const auto entry = heap.sure_object(at);
    if (!entry) continue;
    ++counts.connections;
    if (heap.number(*entry, Field::kState) == kConnectionInUse) ++counts.in_use;
  }
  return counts;
}

}  // namespace

std::vector<ConnectionPool> read_connection_pools(JavaHeap& heap, const std::vector<SeenThread>& threads) {
  const auto borrows = [](const SeenThread& thread) {
    return is_inside(thread, "hikari.util.ConcurrentBag", "borrow");
  };
  if (std::ranges::none_of(threads, borrows)) return {};

  std::set<Address> queues;
  std::map<Address, JavaObject> pools;
  for (const SeenThread& thread : threads) {
    if (thread.shown.virtual_state || queues.size() == kMostSchedulers ||
        !is_inside(thread, ".ScheduledThreadPoolExecutor$DelayedWorkQueue", "take")) {
      continue;
    }
    // It may have ended since.
    const auto worker =
        attempt([&] { return ThreadObject(heap, thread.native, thread.probe.object_slot).worker(); });
    const auto tasks = follow_fields(heap, worker ? *worker : std::nullopt,
                                     {Field::kOuter, Field::kWorkQueue, Field::kQueue});
    if (!tasks || !queues.insert(tasks->at.address).second) continue;
    for (const Reference task : heap.elements(*tasks, 0, kMostScheduledTasks)) {
      const auto pool =
          follow_fields(heap, heap.sure_object(task), {Field::kCallable, Field::kTask, Field::kOuter});
      if (pool && pool->type->name.ends_with("hikari.pool.HikariPool"))
        pools.emplace(pool->at.address, *pool);
    }
  }
  std::vector<ConnectionPool> found;
  for (const auto& [address, pool] : pools) {
    if (const auto counts = read_hikari_pool(heap, pool)) found.push_back(*counts);
  }
  heap.references().expect_undisturbed();
  return found;
}

}  // namespace jvmpulse::hotspot
