#include "sources/hotspot/trace/tracer.h"

#include <algorithm>
#include <utility>

namespace jvmpulse::hotspot::trace {
namespace {

// At 8 bytes a row.
constexpr std::size_t kOldMarkRows = 1 << 20, kYoungMarkRows = 3 << 17;
constexpr std::size_t kBatchSize = 128;
constexpr Index kMostPushesInABatch = 4096;
// Above this the work goes depth first, which needs less room.
constexpr Index kCrowded = WorkList::kCapacity * 5 / 8;
constexpr std::size_t kMostOrigins = 16'384;

// A list cannot be thinned: each member is needed to find the next. After these, its links wait for all other
// work, and past the cost below it is cut. A read costs as much as 24 members; the sum is about half a
// second.
constexpr std::uint32_t kLinksBeforeWaiting = 4096;
constexpr std::uint64_t kCostOfARead = 24, kMostCostOfChains = 3'000'000;
constexpr std::uint32_t kLinksNeverCut = 20'000;
constexpr double kPressureThatCuts = 0.8, kFillThatCuts = 0.4;

}  // namespace

Tracer::Tracer(TraceTools& tools, HeapSpaces& spaces, HeapReader& reader, Options options)
    : tools_(tools),
      classes_(tools.classes),
      spaces_(spaces),
      reader_(reader),
      options_(options),
      paths_(std::make_unique<TracedPaths>(classes_)),
      tree_(paths_->tree),
      roots_(tools.structures, tools.jvm.tables()),
      thinning_(options.quota),
      old_marks_(spaces.start(), kOldMarkRows),
      young_marks_(spaces.start(), kYoungMarkRows),
      loaders_(tools.loaded.loaders().size()) {
  reach_lone_loaders();
}

Tracer::Progress Tracer::step(const std::function<bool()>& is_spent, double cpu_share) {
  cpu_share_ = cpu_share;
  try {
    // Shenandoah can begin to move objects without a sign but in its regions.
    if (spaces_.is_concurrent() && ++steps_ % 2 == 0 && !earlier_spaces_) earlier_spaces_ = spaces_.all();
    if (!earlier_spaces_) reader_.expect_undisturbed();
  } catch (const Disturbed&) {
    earlier_spaces_ = spaces_.all();
  }
  std::size_t unasked = 0;
  for (;;) {
    if (earlier_spaces_ && !catch_up()) return Progress::kWaits;
    try {
      const bool has_fed = feed();
      const std::optional<Lane> lane = has_fed ? std::nullopt : next_lane();
      if (lane) run_batch(*lane);
      if (!has_fed && !lane) {
        if (phase_ > kRootCount) return Progress::kDone;
        phase_has_roots_ = true;
        if (++phase_ > kRootCount) earlier_spaces_ = spaces_.all();
      }
      // A list gives batches of one.
      unasked += lane ? batch_done_ + 1 : kBatchSize;
    } catch (const Disturbed&) {
      earlier_spaces_ = spaces_.all();
      unasked = kBatchSize;
    }
    if (unasked < kBatchSize / 4) continue;
    thinning_.adapt(pressure(), roll_backs_);
    if (is_spent()) return Progress::kGoesOn;
    unasked = 0;
  }
}

std::unique_ptr<TracedPaths> Tracer::take_paths() {
  young_.end_epoch(0);
  paths_->young_share = young_.credible_share();
  paths_->has_cut_lists = !cut_classes_.empty();
  paths_->marks_fill = old_marks_.fill();
  return std::move(paths_);
}

double Tracer::pressure() const {
  const double crowding =
      work_.size() > kCrowded ? static_cast<double>(work_.size()) / WorkList::kCapacity - 0.15 : 0;
  return std::max({cpu_share_, 0.85 * old_marks_.fill(), 0.85 * young_marks_.fill(), crowding});
}

std::optional<WorkList::Lane> Tracer::next_lane() const {
  for (const Lane lane : {Lane::kUrgent, Lane::kExact, Lane::kPutOff, Lane::kSampled, Lane::kLinks}) {
    if (work_.size(lane) > 0) return lane;
  }
  return phase_ >= kRootCount && work_.size(Lane::kSoft) > 0 ? std::optional(Lane::kSoft) : std::nullopt;
}

bool Tracer::is_young(Address address) const {
  const Space* space = spaces_.find(address);
  return space != nullptr && !space->is_stable();
}

void Tracer::offer(Work work, std::uint8_t least_weight) {
  const Space* space = spaces_.find(work.target);
  if (space == nullptr || work.target % 8 != 0 || marks_of(*space).has(work.target)) return;
  PathEdge& edge = tree_.edge(work.edge);
  if (edge.is_sideways && work.weight > 0) return;
  work.has_young_target = !space->is_stable();
  if (work.weight > 0 || least_weight > 0 || edge.offered > Thinning::kSmallestQuota) {
    const Thinning::Sharing sharing = thinning_.note(work);
    if (sharing == Thinning::Sharing::kKnown) return;
    if (sharing == Thinning::Sharing::kJustFound && (work.weight > 0 || cpu_share_ < 0.5)) {
      work.weight = work.inherited = 0;
      work.sample = 0;
      work.is_certain = true;
    }
  }
  edge.offered += work.count();
  const std::uint8_t weight = std::max(least_weight, thinning_.weight_for(edge.breadth()));
  if (!work.is_certain && weight > work.weight) {
    paths_->is_thinned = true;
    if (!Thinning::draw(work, weight)) return;
  }
  push(work);
}

void Tracer::push(const Work& work, std::optional<Lane> lane, bool at_front) {
  PathEdge& edge = tree_.edge(work.edge);
  if (!work.is_rest_of_array) edge.pending += work.count();
  if (work.is_fleeting()) ++fleeting_;
  if (!lane) {
    at_front = work_.size() > kCrowded;
    const bool waits_as_soft = edge.is_soft && phase_ < kRootCount && work_.size(Lane::kSoft) < kRoomForRoots;
    if (at_front || (hurries_ && work.is_fleeting())) {
      lane = Lane::kUrgent;
    } else if (waits_as_soft) {
      lane = Lane::kSoft;
    } else if (edge.is_link() && edge.visited > kLinksBeforeWaiting) {
      lane = Lane::kLinks;
    } else {
      lane = work.weight > 0 ? Lane::kSampled : Lane::kExact;
    }
  }
  at_front ? work_.push_front(*lane, work) : work_.push_back(*lane, work);
}

Work Tracer::pop(Lane lane) {
  const Work work = work_.pop(lane);
  if (!work.is_rest_of_array) tree_.edge(work.edge).pending -= work.count();
  if (work.is_fleeting()) --fleeting_;
  return work;
}

// Whether it is still to be followed, now that more is known of its edge and of the budget.
bool Tracer::keeps(Work& work) {
  if (work.is_rest_of_array) return true;
  const Space* space = spaces_.find(work.target);
  if (space == nullptr || work.target % 8 != 0 || marks_of(*space).has(work.target)) return false;
  if (work.is_certain) return true;
  if (work.weight > 0 && thinning_.is_shared(work.target))
    return false;  // it is queued again, with a weight of 1
  PathEdge& edge = tree_.edge(work.edge);
  if (edge.visited > kLinksBeforeWaiting && tree_.is_long(edge)) {
    const bool is_too_dear =
        edge.pending < kBatchSize && ++edge.narrow > kLinksNeverCut &&
        (chain_cost_ > kMostCostOfChains || std::max(old_marks_.fill(), young_marks_.fill()) > kFillThatCuts);
    if (is_too_dear || pressure() > kPressureThatCuts) {
      edge.cut += work.count();
      cut_classes_.insert(tree_.name_of(edge.cycle_head));
      paths_->is_thinned = true;
      return false;
    }
  }
  const std::uint8_t weight = thinning_.weight_for(edge.breadth());
  if (weight <= work.weight) return true;
  paths_->is_thinned = true;
  return Thinning::draw(work, weight);
}

void Tracer::read_slots() {
  for (const Work& work : batch_) {
    if (work.target == 0) reader_.want(work.slot, reader_.serial());
  }
  reader_.fetch();
  for (Work& work : batch_) {
    if (work.target != 0) continue;
    const char* slot = reader_.view(work.slot, work.is_compressed ? 4 : 8, 0);
    if (slot == nullptr) {
      if (spaces_.covers(work.slot)) lose(work);
      continue;
    }
    work.target = work.is_compressed ? tools_.reference_at(slot) : load<Address>(slot);
    work.since = reader_.serial();
    work.inherited = work.weight;
    work.has_young_target = is_young(work.target);
  }
}

void Tracer::take_batch(Lane lane) {
  // All that one of these leads to is traced before the next is taken.
  const std::size_t size = lane == Lane::kPutOff                      ? 1
                           : roll_backs_ > 0 && lane != Lane::kUrgent ? kBatchSize / 8
                                                                      : kBatchSize;
  bool has_unread = false;
  while (batch_.size() < size && work_.size(lane) > 0) {
    Work work = pop(lane);
    has_unread = has_unread || work.target == 0;
    if (work.target == 0 || keeps(work)) batch_.push_back(work);
  }
  if (has_unread) {
    read_slots();
    std::erase_if(batch_,
                  [&](Work work) { return !work.is_rest_of_array && spaces_.find(work.target) == nullptr; });
  }
  for (const Work& work : batch_) {
    if (!work.is_rest_of_array) reader_.want(work.target, work.since);
  }
  reader_.fetch();
}

void Tracer::run_batch(Lane lane) {
  batch_.clear();
  batch_done_ = 0;
  const HeapReader::Serial reads_before = reader_.serial();
  const auto put_back = [&] {
    // What the batch has just made urgent goes before its own rest.
    for (std::size_t index = batch_.size(); index > batch_done_; --index)
      push(batch_[index - 1], lane, lane != Lane::kUrgent);
  };
  try {
    take_batch(lane);
    const Index most_waiting = work_.size() + kMostPushesInABatch;
    for (; batch_done_ < batch_.size() && work_.size() < most_waiting; ++batch_done_)
      visit(batch_[batch_done_]);
  } catch (const Disturbed&) {
    put_back();
    throw;
  }
  put_back();
  if (batch_.size() < kBatchSize / 2 && !batch_.empty() && tree_.edge(batch_[0].edge).is_link())
    chain_cost_ += batch_.size() + kCostOfARead * (reader_.serial() - reads_before);
  if (fleeting_ == 0 && young_.origins() > 0) {
    young_.commit();
    roll_backs_ = 0;
  } else if (young_.origins() > kMostOrigins && !hurries_) {
    hurries_ = true;
    sift(std::vector<bool>(spaces_.all().size()), false);
  }
}

void Tracer::lose(const Work& work) {
  if (work.is_guess) return;
  PathEdge& edge = tree_.edge(work.edge);
  // Of a list, all the rest is lost. Of a tree, a part of what is left.
  const double peers = tree_.is_long(edge) ? edge.pending : edge.offered;
  edge.lost += static_cast<float>(work.count() / std::max<double>(peers, work.count()));
}

}  // namespace jvmpulse::hotspot::trace
