#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>

#include "sources/hotspot/trace/census.h"
#include "sources/hotspot/trace/tracer.h"

namespace jvmpulse::hotspot::trace {

// How much lies at each node of a finished trace.
class Estimates {
 public:
  struct Amount {
    double objects, bytes, old_bytes;
    double with_descendants;  // bytes of the heap
  };

  // What a census can be relied on to have counted, given the collections that came meanwhile.
  enum class Trust : std::uint8_t { kNone, kOldObjects, kAll };

  // Throws kObjectsMoving if so much could not be followed that the heap would seem smaller than it is.
  explicit Estimates(const TracedPaths& paths);

  // For a Census: the lists that were cut.
  std::map<Index, std::uint32_t> cut_links() const;
  // Adds the rest of those lists. And since a sample counts an object twice if two fields refer to it, brings
  // each class down to what there is of it, and the whole to `used_bytes`.
  void correct(const Census& census, Trust trust, double used_bytes);

  const Amount& operator[](Index node) const { return amounts_[node]; }
  double bytes() const;
  double old_bytes() const;
  bool may_count_garbage() const { return may_count_garbage_; }

 private:
  struct OfClass {
    double objects = 0, old_objects = 0, visits = 0;
    Index largest = 0;  // its node with the most objects
  };

  void add_up();
  void make_up_for_losses();
  std::map<Index, OfClass> by_class() const;
  void extend_cut_lists(const Census& census);
  bool trim_first_class(const Census& census, Trust trust);
  void rescale(const std::function<double(Index)>& factor_of, std::optional<double> old_share = std::nullopt);

  const PathTree& tree_;
  ScratchArray<Amount> amounts_;
  bool may_count_garbage_ = false;
};

}  // namespace jvmpulse::hotspot::trace
