#include <algorithm>
#include <utility>

#include "sources/hotspot/trace/tracer.h"

namespace jvmpulse::hotspot::trace {
namespace {

// Young objects are promoted after 15 collections at most, unless the application replaces them as fast.
constexpr unsigned kMostRollBacks = 8;
// What has moved since it was counted may be counted again. Past these, a strict trace begins anew.
constexpr std::uint64_t kFewMovedBytes = 2 << 20;
constexpr std::uint64_t kMovedParts = 4, kMovedPartsUnderShenandoah = 20;

std::uint64_t survivors_in(const std::vector<Space>& spaces) {
  std::uint64_t bytes = 0;
  for (const Space& space : spaces) bytes += space.kind == Space::Kind::kSurvivor ? space.used() : 0;
  return bytes;
}

}  // namespace

// Surveys the heap, and voids what a collection has made stale. False while objects are moving.
bool Tracer::catch_up() {
  try {
    reader_.survey();
  } catch (const Disturbed&) {
    return false;
  }
  const std::vector<Space> earlier = std::move(*earlier_spaces_);
  earlier_spaces_.reset();
  const std::vector<Space>& spaces = spaces_.all();
  const HeapReader::Collections before = std::exchange(earlier_collections_, reader_.collections());
  counted_in_.resize(spaces.size());
  if (earlier.empty()) return true;
  expect(earlier.size() == spaces.size(), "the heap's spaces have changed");
  // All was read before this look, which is for the sake of Shenandoah.
  if (phase_ > kRootCount && !spaces_.is_concurrent()) return true;
  expect(spaces_.is_concurrent() || before.full == earlier_collections_.full,
         "a full collection came during the trace", Reason::kObjectsMoving);

  const bool has_collected = !spaces_.is_concurrent() && before.all != earlier_collections_.all;
  std::vector<bool> has_moved(spaces.size());
  for (std::size_t index = 0; index < spaces.size(); ++index) {
    const Space& was = earlier[index];
    has_moved[index] = was.is_stable() && (spaces[index].kind != was.kind || spaces[index].top < was.top ||
                                           spaces[index].bottom != was.bottom);
    if (!has_moved[index] || counted_in_[index] == 0) continue;
    expect(spaces_.has_regions(), "old objects moved during the trace", Reason::kObjectsMoving);
    if (was.kind == Space::Kind::kOld) moved_bytes_ += counted_in_[index];
    counted_in_[index] = 0;
    old_marks_.remove_between(was.bottom, was.top);
  }
  if (!has_collected && std::ranges::count(has_moved, true) == 0) return true;

  hurries_ = true;
  thinning_.forget();
  sift(has_moved, has_collected);
  if (has_collected) {
    young_marks_.clear();
    const std::uint64_t committed = young_.end_epoch(std::max(survivors_in(earlier), survivors_in(spaces)));
    young_bytes_ += committed;
    largest_epoch_ = std::max(largest_epoch_, committed);
  }
  const std::uint64_t moved = moved_bytes_ + largest_epoch_;
  const std::uint64_t parts = spaces_.is_concurrent() ? kMovedPartsUnderShenandoah : kMovedParts;
  expect(!(options_.is_strict || spaces_.is_concurrent()) || moved < kFewMovedBytes ||
             moved * parts < old_bytes_ + young_bytes_,
         "collections moved much of the heap during the trace", Reason::kObjectsMoving);
  return true;
}

// Keeps the work whose object is where it was, and has the rest read again from its slot. Also puts young
// objects first.
void Tracer::sift(const std::vector<bool>& has_moved, bool has_collected) {
  const auto is_gone = [&](Address address) {
    const Space* space = spaces_.find(address);
    return space != nullptr && has_moved[spaces_.index_of(*space)];
  };
  // False if there is no way left to its object.
  const auto renew = [&](Work& work) {
    const bool is_stale = (has_collected && work.has_young_target) || is_gone(work.target);
    if (work.is_rest_of_array) return !is_stale;
    if ((has_collected && work.has_young_slot) || is_gone(work.slot)) {
      work.slot = 0;
      work.has_young_slot = false;
    }
    if (is_stale) {
      work.target = 0;
      work.has_young_target = false;
    }
    return work.target != 0 || work.slot != 0;
  };

  const bool is_interrupted = has_collected && fleeting_ > 0;
  const bool gives_up = is_interrupted && ++roll_backs_ > kMostRollBacks;
  for (const Lane lane :
       {Lane::kUrgent, Lane::kExact, Lane::kPutOff, Lane::kSampled, Lane::kLinks, Lane::kSoft}) {
    for (Index left = work_.size(lane); left > 0; --left) {
      Work work = pop(lane);
      PathEdge& edge = tree_.edge(work.edge);
      if (has_collected && work.is_fleeting()) {
        // The young rest of a list may lead on to old members. A census of the heap will count both.
        if (gives_up && edge.is_link()) edge.cut += work.count();
      } else if (renew(work)) {
        push(work, work.is_fleeting() ? Lane::kUrgent : lane);
      } else if (work.is_rest_of_array) {
        edge.lost = 1;
      } else {
        lose(work);
      }
    }
  }
  if (!has_collected) return;
  if (!is_interrupted || gives_up) {
    young_.commit();
    roll_backs_ = 0;
    paths_->is_thinned = paths_->is_thinned || gives_up;
    return;
  }
  std::vector<Work> origins = young_.roll_back(tree_);
  // In their old order, and ahead of what came after them.
  std::ranges::reverse(origins);
  for (Work& origin : origins) {
    origin.is_certain = true;
    renew(origin) ? push(origin, origin.weight > 0 ? Lane::kSampled : Lane::kExact, true) : lose(origin);
  }
}

}  // namespace jvmpulse::hotspot::trace
