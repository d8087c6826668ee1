#pragma once

#include <array>
#include <cstdint>

#include "sources/hotspot/trace/heap_reader.h"

namespace jvmpulse::hotspot::trace {

// A reference that is yet to be followed.
struct Work {
  std::uint32_t count() const { return std::uint32_t{1} << weight; }
  // A young collection voids it, and leaves no place at which to look again.
  bool is_fleeting() const { return has_young_slot && has_young_target; }

  Address target = 0;  // 0 until `slot` is read
  Address slot = 0;    // where the reference lies; 0 if that has moved
  Index edge = 0;
  HeapReader::Serial since = 0;
  std::uint16_t sample = 0;    // tells the sampled objects apart, each with all below it; 0 above them
  std::uint8_t weight = 0;     // it stands for 2^weight references
  std::uint8_t inherited = 0;  // the weight before it was drawn
  bool is_compressed : 1 = false;
  bool is_guess : 1 = false;    // a word of a stack
  bool is_root : 1 = false;     // a class or a thread by its own handle, and not by a path
  bool is_certain : 1 = false;  // it is not to be thinned
  bool was_put_off : 1 = false;
  bool was_reread : 1 = false;
  bool has_young_target : 1 = false;
  bool has_young_slot : 1 = false;
  bool is_rest_of_array : 1 = false;  // `target` is the array, and `slot` an ArrayCursor
};

// Queues that share one pool. They are served in the order of their names.
class WorkList {
 public:
  enum Lane : std::uint8_t {
    kUrgent,  // young objects, which may move at any time
    kExact,   // with a weight of 1: what these claim cannot be multiplied by a sample's weight
    kPutOff,  // objects for which a better path may yet come
    kSampled,
    kLinks,  // of long lists and large trees
    kSoft,
    kLaneCount,
  };
  static constexpr Index kCapacity = 140'000;

  void push_back(Lane lane, const Work& work) {
    const Index item = take_item(work);
    Queue& queue = queues_[lane];
    (queue.size++ == 0 ? queue.first : next_[queue.last]) = item;
    queue.last = item;
  }
  void push_front(Lane lane, const Work& work) {
    const Index item = take_item(work);
    Queue& queue = queues_[lane];
    next_[item] = queue.first;
    queue.first = item;
    if (queue.size++ == 0) queue.last = item;
  }
  Work pop(Lane lane) {
    Queue& queue = queues_[lane];
    const Index item = queue.first;
    queue.first = next_[item];
    --queue.size;
    --size_;
    next_[item] = free_;
    free_ = item;
    return items_[item];
  }

  Index size(Lane lane) const { return queues_[lane].size; }
  Index size() const { return size_; }

 private:
  struct Queue {
    Index first = 0, last = 0, size = 0;
  };

  Index take_item(const Work& work) {
    ++size_;
    if (free_ == kNoIndex) return items_.add(work);
    const Index item = free_;
    free_ = next_[item];
    items_[item] = work;
    return item;
  }

  ScratchList<Work> items_{kCapacity};
  ScratchArray<Index> next_{kCapacity};
  std::array<Queue, kLaneCount> queues_;
  Index free_ = kNoIndex;
  Index size_ = 0;
};

}  // namespace jvmpulse::hotspot::trace
