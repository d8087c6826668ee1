#pragma once

#include <optional>
#include <vector>

#include "sources/hotspot/vm_tables.h"

namespace jvmpulse::hotspot {

// What one read of HotSpot's JavaThread shows. While it stays the same, the thread has done nothing of note.
struct ThreadProbe {
  Address os_thread = 0;
  Address object_slot = 0;  // holds the reference to its java.lang.Thread
  std::uint64_t allocated = 0;
  Address awaited_monitor = 0;
  std::uint64_t owner_id = 0;  // by which a monitor names it, from JDK 24
  Address stack_base = 0;
  std::uint64_t stack_size = 0;
  Address last_frame = 0;
  Address last_call = 0;
  std::uint32_t vm_state = 0;
  std::optional<bool> is_alive;  // JDK 8 does not say

  bool has_in_stack(Address place) const { return stack_base - place < stack_size; }
  bool operator==(const ThreadProbe&) const = default;
};

// HotSpot's own structures for its Java threads.
class NativeThreads {
 public:
  static constexpr std::size_t kMostThreads = 100'000;

  NativeThreads(MemoryReader& memory, const VmTables& tables);

  // Oldest first. Throws if the list changes as it is read. `known` is the previous answer; on JDK 8 it is
  // taken to hold while its newest thread and its length do, unless `in_doubt`.
  std::vector<Address> list(const std::vector<Address>& known, bool in_doubt) const;

  Extent extent_of(Address thread) const { return {thread + first_, size_}; }
  ThreadProbe probe(Address thread, std::string_view extent) const;
  // In the JVM's own pid namespace.
  int tid_of(const ThreadProbe& probe) const { return memory_.get<int>(probe.os_thread + tid_); }

 private:
  std::vector<Address> walk_links(const std::vector<Address>& known, bool in_doubt) const;

  MemoryReader& memory_;
  Address count_;
  Address list_;
  std::optional<std::uint64_t> link_;  // JDK 8 has a linked list, later ones an array
  std::uint64_t array_ = 0, length_ = 0;
  std::uint64_t os_thread_, tid_, object_, allocated_, buffer_start_, buffer_top_, awaited_monitor_;
  std::uint64_t stack_base_, stack_size_, last_frame_, last_call_, vm_state_;
  std::optional<std::uint64_t> owner_id_, terminated_, not_terminated_;
  bool object_is_handle_;
  std::uint64_t first_ = 0, size_ = 0;  // the part of a JavaThread that has all of those
};

}  // namespace jvmpulse::hotspot
