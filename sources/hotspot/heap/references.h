#pragma once

#include <optional>

#include "sources/hotspot/heap/zgc_forwarding.h"
#include "sources/hotspot/hotspot_reading.h"

namespace jvmpulse::hotspot {

struct Reference {
  Address address = 0;  // 0 for null
  // These two are only ever set under ZGC, which corrects a reference to a moved object when it is next used.
  bool is_unused = false;    // the JVM has not used it since objects last began to move
  bool is_doubtful = false;  // and where its object went is unknown: it may lead to an old copy, or another
};

// How this JVM's collector stores references, and whether it is moving objects.
class References {
 public:
  References(MemoryReader& memory, const VmTables& tables, const VmFlags& flags);

  // Notes the collector's state. False during a pause, when references cannot be followed.
  bool begin();
  // Throws if a collection has begun since begin(): what was read in between is void.
  void expect_undisturbed();
  // A collection explains any misreading. Gives the problem to report for a walk that failed.
  Problem explain(const Problem& misread);

  // As of begin().
  std::uint32_t collections() const { return epoch_.collections; }
  std::size_t field_size() const { return is_compressed_ ? 4 : 8; }
  // A compressed reference that is not null.
  Address expand(std::uint32_t stored) const { return base_ + (Address{stored} << shift_); }
  Reference from_field(std::uint64_t stored);
  // One that the JVM's own structures hold.
  Reference from_root(std::uint64_t stored);
  // One on a thread's stack, which has no colour under generational ZGC.
  Address from_stack(std::uint64_t stored) { return is_generational_ ? stored : from_root(stored).address; }

 private:
  struct Epoch {
    std::uint32_t collections = 0;
    bool in_pause = false;
    std::uint64_t good_colours = 0;

    bool operator==(const Epoch&) const = default;
  };

  void find_colours(const VmTables& tables, bool is_generational);
  Epoch read_epoch();
  Reference from_generational(std::uint64_t stored);
  Reference forwarded(Address address, Address table);

  MemoryReader& memory_;
  bool is_compressed_;
  Address base_ = 0;
  unsigned shift_ = 0;
  Extent counters_;
  std::uint64_t collections_at_ = 0, in_pause_at_ = 0;  // within counters_
  Epoch epoch_;

  // ZGC's
  Address good_colours_at_ = 0;
  bool is_generational_ = false;
  std::uint64_t colours_ = 0;
  Address stale_colours_at_ = 0;  // without generations
  std::uint64_t offset_mask_ = 0;
  std::optional<ZgcForwarding> forwarding_;
};

}  // namespace jvmpulse::hotspot
