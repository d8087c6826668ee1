#pragma once

#include <functional>
#include <map>
#include <vector>

#include "sources/hotspot/trace/heap_spaces.h"
#include "sources/hotspot/trace/trace_tools.h"

namespace jvmpulse::hotspot::trace {

// Estimates how many objects of each class there are, garbage included, from small windows spread evenly over
// the heap. The windows' places depend only on their spacing, so two censuses differ by what has changed.
class Census {
 public:
  struct Count {
    double objects() const { return old_objects + young_objects; }

    double old_objects = 0, young_objects = 0, bytes = 0;
    Index windows = 0;  // in which any was seen
    Index last_window = 0;
  };

  // `links` gives for some classes, by name, the field by which they form a list. A member counts only while
  // that leads to another: lists clear it when they let a member go.
  Census(TraceTools& tools, std::uint64_t used_bytes, std::map<Index, std::uint32_t> links = {});

  // Reads a few more windows, and is true once there are none left. `spaces` may change between calls.
  // `place_of` gives the address by which to read a page, or 0 to leave it out.
  bool count_more(const std::vector<Space>& spaces, const std::function<Address(Address)>& place_of = {});

  Count of(Index name) const { return name < counts_.size() ? counts_[name] : Count{}; }
  // How many objects each one that was seen stands for.
  double weight() const { return static_cast<double>(spacing_) / kWindowSize; }

 private:
  static constexpr std::size_t kWindowSize = 4096;

  struct Found {
    const ObjectType* type = nullptr;
    std::uint64_t size = 0;
  };

  Found object_at(std::string_view bytes, std::size_t offset, std::uint64_t room);
  bool begins_object(std::string_view bytes, std::size_t offset, std::uint64_t room);
  void count_window(const Space& space, Address start, const std::function<Address(Address)>& place_of);

  TraceTools& tools_;
  std::map<Index, std::uint32_t> links_;
  std::uint64_t spacing_;
  std::size_t space_ = 0;
  Address next_ = 0;  // within that space
  Index windows_ = 0;
  std::vector<Count> counts_;
  ScratchArray<char> window_{2 * kWindowSize};
};

}  // namespace jvmpulse::hotspot::trace
