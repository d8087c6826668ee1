#include "sources/hotspot/threads/native_threads.h"

#include <algorithm>
#include <unordered_map>

namespace jvmpulse::hotspot {
namespace {

constexpr std::uint64_t kLargestAllocationBuffer = std::uint64_t{1} << 36;

}  // namespace

NativeThreads::NativeThreads(MemoryReader& memory, const VmTables& tables)
    : memory_(memory),
      count_(tables.field({"Threads::_number_of_threads"})),
      list_(tables.field({"ThreadsSMRSupport::_java_thread_list", "Threads::_thread_list"})),
      os_thread_(tables.field({"Thread::_osthread", "JavaThread::_osthread"})),
      tid_(tables.field({"OSThread::_thread_id"})),
      object_(tables.field({"JavaThread::_threadObj"})),
      allocated_(tables.field({"Thread::_allocated_bytes"})),
      buffer_start_(tables.field({"Thread::_tlab"}) + tables.field({"ThreadLocalAllocBuffer::_start"})),
      buffer_top_(tables.field({"Thread::_tlab"}) + tables.field({"ThreadLocalAllocBuffer::_top"})),
      awaited_monitor_(
          tables.field({"JavaThread::_current_pending_monitor", "Thread::_current_pending_monitor"})),
      stack_base_(tables.field({"JavaThread::_stack_base", "Thread::_stack_base"})),
      stack_size_(tables.field({"JavaThread::_stack_size", "Thread::_stack_size"})),
      last_frame_(tables.field({"JavaThread::_anchor"}) + tables.field({"JavaFrameAnchor::_last_Java_sp"})),
      last_call_(tables.field({"JavaThread::_anchor"}) + tables.field({"JavaFrameAnchor::_last_Java_pc"})),
      vm_state_(tables.field({"JavaThread::_thread_state"})),
      owner_id_(tables.find({"JavaThread::_monitor_owner_id"})),
      terminated_(tables.find({"JavaThread::_terminated"})),
      not_terminated_(tables.find_constant({"JavaThread::_not_terminated"})),
      object_is_handle_(tables.is_declared_as("JavaThread::_threadObj", "OopHandle")) {
  if (tables.find({"ThreadsSMRSupport::_java_thread_list"})) {
    array_ = tables.field({"ThreadsList::_threads"});
    length_ = tables.field({"ThreadsList::_length"});
  } else {
    link_ = tables.field({"JavaThread::_next"});
  }
  const auto [first, last] =
      std::minmax({os_thread_, object_, allocated_, buffer_start_, buffer_top_, awaited_monitor_, stack_base_,
                   stack_size_, last_frame_, last_call_, vm_state_, owner_id_.value_or(object_),
                   terminated_.value_or(object_)});
  expect(last < 2 * MemoryReader::kPageSize, "a thread's structure is too large", Reason::kUnknownVmLayout);
  first_ = first;
  size_ = last + sizeof(Address) - first;
}

std::vector<Address> NativeThreads::list(const std::vector<Address>& known, bool in_doubt) const {
  if (link_) return walk_links(known, in_doubt);
  const Address list = memory_.pointer(list_);
  const std::size_t length = memory_.get<std::uint32_t>(list + length_);
  const Address array = memory_.pointer(list + array_);
  expect(memory_.pointer(list_) == list, "the list of threads changed as it was read");
  expect(length <= kMostThreads, "it has over 100,000 threads", Reason::kTooLarge);
  const std::string bytes = memory_.bytes(array, length * sizeof(Address));
  std::vector<Address> threads(length);
  std::copy(bytes.begin(), bytes.end(), reinterpret_cast<char*>(threads.data()));
  // A list is never changed, but it is freed once a newer one has taken its place, which may come to lie
  // there.
  expect(threads == known || (memory_.pointer(list_) == list && memory_.bytes(array, bytes.size()) == bytes &&
                              memory_.get<std::uint32_t>(list + length_) == length),
         "the list of threads changed as it was read");
  return threads;
}

std::vector<Address> NativeThreads::walk_links(const std::vector<Address>& known, bool in_doubt) const {
  if (!in_doubt && !known.empty() && memory_.get<std::uint32_t>(count_) == known.size() &&
      memory_.pointer(list_) == known.back()) {
    return known;
  }
  const std::size_t count = memory_.get<std::uint32_t>(count_);
  const Address newest = memory_.pointer(list_);
  expect(count <= kMostThreads, "it has over 100,000 threads", Reason::kTooLarge);
  std::vector<Extent> extents;
  extents.reserve(known.size());
  for (const Address thread : known) extents.push_back({thread + *link_, sizeof(Address)});
  std::unordered_map<Address, Address> links;
  memory_.gather(extents, [&](std::size_t index, std::string_view link) {
    links[known[index]] = value_at<Address>(link, 0);
  });

  std::vector<Address> threads;
  // Threads may end meanwhile, but only the newest are added, and those before `newest`.
  for (Address thread = newest; thread != 0;) {
    expect(threads.size() <= count, "the list of threads changed as it was read");
    threads.push_back(thread);
    const auto link = links.find(thread);
    thread = link != links.end() ? link->second : memory_.pointer(thread + *link_);
  }
  expect(!threads.empty() && (known.empty() || threads.back() == known.front() || threads.size() == count),
         "the list of threads changed as it was read");
  std::reverse(threads.begin(), threads.end());
  return threads;
}

ThreadProbe NativeThreads::probe(Address thread, std::string_view extent) const {
  const auto word = [&](std::uint64_t offset) { return value_at<std::uint64_t>(extent, offset - first_); };
  const auto half = [&](std::uint64_t offset) { return value_at<std::uint32_t>(extent, offset - first_); };
  // What it has allocated in its open buffer is not yet in its total.
  const std::uint64_t in_buffer = word(buffer_top_) - word(buffer_start_);
  const bool has_buffer = word(buffer_start_) != 0 && in_buffer < kLargestAllocationBuffer;
  return {.os_thread = word(os_thread_),
          .object_slot = object_is_handle_ ? word(object_) : thread + object_,
          .allocated = word(allocated_) + (has_buffer ? in_buffer : 0),
          .awaited_monitor = word(awaited_monitor_),
          .owner_id = owner_id_ ? word(*owner_id_) : 0,
          .stack_base = word(stack_base_),
          .stack_size = word(stack_size_),
          .last_frame = word(last_frame_),
          .last_call = word(last_call_),
          .vm_state = half(vm_state_),
          .is_alive = terminated_ && not_terminated_ ? std::optional(half(*terminated_) == *not_terminated_)
                                                     : std::nullopt};
}

}  // namespace jvmpulse::hotspot
