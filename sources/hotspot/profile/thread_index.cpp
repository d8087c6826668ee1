#include "sources/hotspot/profile/thread_index.h"

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

#include "base/text.h"
#include "sources/hotspot/hotspot_jvm.h"
#include "sources/hotspot/threads/thread_object.h"

namespace jvmpulse::hotspot {
namespace {

constexpr std::uint64_t kMostRoundsBetweenLookups = 20;

}  // namespace

bool ThreadIndex::Thread::runs_java() const {
  const bool is_compiler = name.starts_with("C1 Compiler") || name.starts_with("C2 Compiler") ||
                           name.starts_with("JVMCI-native Compiler");
  return address != 0 && !is_compiler;
}

ThreadIndex::ThreadIndex(MemoryReader& memory, const HotSpotJvm& jvm, JavaHeap& heap, KernelThreads& kernel)
    : memory_(memory), heap_(heap), kernel_(kernel), native_(memory, jvm.tables()) {}

void ThreadIndex::begin_round() {
  ++round_;
  is_listed_ = false;
}

// A thread that is starting is not yet on the JVM's list, and a native one may join it at any time.
const ThreadIndex::Thread& ThreadIndex::find(int tid) {
  Thread& thread = threads_[tid];
  if (thread.has_java_name || round_ < thread.due_in_round) return thread;
  ++thread.lookups;
  thread.due_in_round = round_ + std::min(thread.lookups * thread.lookups, kMostRoundsBetweenLookups);
  if (thread.address == 0) {
    if (!listed_.contains(tid) && !std::exchange(is_listed_, true)) list();
    if (const auto listed = listed_.find(tid); listed != listed_.end())
      std::tie(thread.address, thread.probe) = listed->second;
  }
  if (auto name = thread.address == 0 ? std::nullopt : read_name(tid, thread)) {
    thread.name = std::move(*name);
    thread.has_java_name = true;
  } else if (thread.name.empty()) {
    thread.name = printable(kernel_.name_of(tid));
  }
  return thread;
}

void ThreadIndex::list() {
  attempt([&] {
    const std::vector<Address> addresses = native_.list({}, true);
    std::vector<Extent> extents;
    extents.reserve(addresses.size());
    for (const Address address : addresses) extents.push_back(native_.extent_of(address));
    listed_.clear();
    memory_.gather(extents, [&](std::size_t index, std::string_view bytes) {
      const ThreadProbe probe = native_.probe(addresses[index], bytes);
      const auto own_tid = attempt([&] { return native_.tid_of(probe); });
      const auto tid = own_tid && probe.stack_size > 0 ? kernel_.tid_of(*own_tid) : std::nullopt;
      if (tid) listed_[*tid] = {addresses[index], probe};
    });
    return true;
  });
}

std::optional<std::string> ThreadIndex::read_name(int tid, const Thread& thread) {
  const auto name = attempt([&] {
    expect(heap_.references().begin(), "a collection is under way");
    const ThreadObject object(heap_, thread.address, thread.probe.object_slot);
    auto text = object.read_name("", [&] { return kernel_.name_of(tid); });
    heap_.references().expect_undisturbed();
    return text;
  });
  return name ? *name : std::nullopt;
}

}  // namespace jvmpulse::hotspot
