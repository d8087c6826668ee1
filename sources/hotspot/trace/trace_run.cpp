#include "sources/hotspot/trace/trace_run.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace jvmpulse::hotspot::trace {
namespace {

constexpr int kMostMisreads = 20;
constexpr Index kLoadersInAPiece = 32;
// An old space up to this size is traced whole if the budget lasts. A larger one is first traced thinly.
constexpr std::uint64_t kSmallHeap = 96 << 20;
constexpr std::uint32_t kThinQuota = 16'384;
constexpr int kStrictAttempts = 2, kMostAttempts = 12, kMostCensuses = 3;
// Shares of the CPU limit: tracing must end by the first, and no attempt begins with less than the second.
constexpr double kTracingShare = 0.85, kLeastShareOfAnAttempt = 0.08;
constexpr double kLeastShareOfASecondPass = 0.3;
// With less of the old space unexplained, a sample cannot have missed much.
constexpr double kLittleUnexplained = 0.02;
// With more, a heap of so few objects is traced whole whatever the first pass has cost. The levels near the
// roots come first, so it is those below that are thinned if time runs short.
constexpr double kMuchUnexplained = 0.1, kFewObjectsInAHeap = 3e6;

}  // namespace

TraceRun::TraceRun(const HotSpotJvm& jvm, const UnswappedMemory& memory, Time cpu_limit)
    : jvm_(jvm), memory_(memory), cpu_limit_(cpu_limit) {}

std::optional<HeapTrace> TraceRun::step(const std::function<bool()>& is_spent, Time cpu_used) {
  cpu_used_ = cpu_used;
  rests_ = false;
  expect(cpu_used < cpu_limit_, "the trace took all of its CPU time", Reason::kTraceOverBudget);
  if (tools_) tools_->structures.renew_allowance();
  do {
    try {
      advance(is_spent);
    } catch (const Disturbed&) {
      rests_ = !std::exchange(is_surveyed_, false);
    } catch (const Misread& misread) {
      const Reason reason = misread.problem().reason;
      if (stage_ == Stage::kTracing) {
        give_up_attempt(misread);
      } else if ((reason != Reason::kReadError && reason != Reason::kObjectsMoving) ||
                 stage_ == Stage::kSummarising || ++misreads_ > kMostMisreads) {
        throw;
      }
      rests_ = true;
    }
    expect(!memory_.has_refused(), "a page that the trace needs is swapped out", Reason::kHeapSwapped);
  } while (stage_ != Stage::kDone && !rests_ && !is_spent());
  return stage_ == Stage::kDone ? std::optional(std::move(result_)) : std::nullopt;
}

void TraceRun::advance(const std::function<bool()>& is_spent) {
  switch (stage_) {
    case Stage::kOpening:
      return open();
    case Stage::kListing:
      if (tools_->loaded.read_more()) stage_ = Stage::kNamingLoaders;
      return;
    case Stage::kNamingLoaders:
      return name_loaders();
    case Stage::kTracing:
      return trace(is_spent);
    case Stage::kCounting:
      return count();
    case Stage::kSummarising:
      if (!summary_) summary_.emplace(*tools_, *outcome_->paths, outcome_->estimates);
      if (!summary_->prepare_more()) return;
      result_ = summary_->finish();
      stage_ = Stage::kDone;
      return;
    case Stage::kDone:
      return;
  }
}

void TraceRun::open() {
  tools_.emplace(jvm_, memory_);
  try {
    spaces_.emplace(tools_->structures, jvm_);
    reader_.emplace(memory_, tools_->structures, jvm_.tables(), *spaces_);
  } catch (const Misread& misread) {
    if (misread.problem().reason != Reason::kHeapNotTraceable) throw;
    untraceable_ = {Reason::kHeapNotTraceable, misread.what()};
  }
  stage_ = Stage::kListing;
}

// A loader's class is in its object's header, which can be read under any collector.
void TraceRun::name_loaders() {
  LoadedClasses& loaded = tools_->loaded;
  References& references = tools_->references;
  if (!references.begin()) throw Disturbed();
  const Index end = std::min(next_loader_ + kLoadersInAPiece, loaded.loaders().size());
  std::vector<std::pair<Address, Index>> found;  // each one's object and the name of its class
  for (Index index = next_loader_; index < end; ++index) {
    const auto read = attempt([&] {
      const Address object =
          references.from_root(tools_->structures.pointer(loaded.loader(index).slot)).address;
      const std::string head = tools_->structures.bytes(object, tools_->classes.header().size());
      const ObjectType* type = tools_->classes.find(tools_->classes.header().class_in(head.data()), false);
      return std::pair(object,
                       type != nullptr && type->kind == ObjectType::Kind::kLoader ? type->name : kNoIndex);
    });
    found.push_back(read ? *read : std::pair(Address{0}, kNoIndex));
  }
  if (!attempt([&] { return references.expect_undisturbed(), true; })) throw Disturbed();
  for (const auto& [object, name] : found) {
    Loader& loader = loaded.loader(next_loader_);
    loader.name = name;
    // JDK 8 does not mark those of hidden classes. They have one class, and share their host's loader.
    if (!loaded.knows_hidden() && (loader.slot == 0 || name != kNoIndex)) {
      const auto [first, is_new] = loader_objects_.try_emplace(object, next_loader_);
      Loader& other = loaded.loader(first->second);
      if (!is_new && other.classes < loader.classes) {
        other.is_hidden = true;
        first->second = next_loader_;
      } else {
        loader.is_hidden = !is_new;
      }
    }
    ++next_loader_;
  }
  if (next_loader_ < loaded.loaders().size()) return;
  loader_objects_ = {};
  stage_ = spaces_ ? Stage::kTracing : Stage::kCounting;
}

std::uint64_t TraceRun::used_bytes(bool with_young) const {
  std::uint64_t bytes = 0;
  for (const Space& space : zgc_ ? zgc_->spaces : spaces_->all())
    bytes += with_young || space.is_stable() ? space.used() : 0;
  return bytes;
}

TraceRun::Time TraceRun::tracing_time_left() const {
  return std::chrono::duration_cast<Time>(cpu_limit_ * kTracingShare) - attempt_began_;
}

void TraceRun::begin_attempt() {
  reader_->survey();
  if (quota_ == 0) quota_ = used_bytes(false) <= kSmallHeap ? Thinning::kWhole : kThinQuota;
  attempt_began_ = cpu_used_;
  tracer_.emplace(*tools_, *spaces_, *reader_, Tracer::Options{quota_, attempts_ < kStrictAttempts});
}

void TraceRun::trace(const std::function<bool()>& is_spent) {
  if (!tracer_) begin_attempt();
  const double share = std::chrono::duration<double>(cpu_used_ - attempt_began_) / tracing_time_left();
  expect(share >= 0 && share < 1, "the trace took all of its CPU time", Reason::kTraceOverBudget);
  const Tracer::Progress progress = tracer_->step(is_spent, share);
  rests_ = progress == Tracer::Progress::kWaits;
  if (progress != Tracer::Progress::kDone) return;
  auto paths = tracer_->take_paths();
  tracer_.reset();
  const bool is_first = !outcome_;
  outcome_ = std::make_unique<Outcome>(std::move(paths));
  if (const auto finer = is_first ? finer_quota() : std::nullopt) {
    quota_ = *finer;
  } else {
    stage_ = outcome_->paths->is_thinned ? Stage::kCounting : Stage::kSummarising;
  }
}

// Tries again with a smaller quota, which is sooner done. What an earlier attempt has found stands.
void TraceRun::give_up_attempt(const Misread& misread) {
  tracer_.reset();
  if (outcome_) {
    stage_ = Stage::kCounting;
    return;
  }
  const Reason reason = misread.problem().reason;
  const bool may_pass =
      reason == Reason::kObjectsMoving || reason == Reason::kReadError || reason == Reason::kTraceOverBudget;
  attempt_began_ = cpu_used_;
  if (!may_pass || ++attempts_ >= kMostAttempts || tracing_time_left() < cpu_limit_ * kLeastShareOfAnAttempt)
    throw Misread(misread);
  if (quota_ != 0) quota_ = std::clamp(quota_ / 2, kThinQuota / 4, kThinQuota);
}

// A sample misses a leak under one element of a large collection. So if the old space has more than the trace
// explains, it is traced again with the largest quota that the rest of the budget allows.
std::optional<std::uint32_t> TraceRun::finer_quota() const {
  const TracedPaths& paths = *outcome_->paths;
  const auto used = static_cast<double>(used_bytes(false));
  const double unexplained = std::abs(used - outcome_->estimates.old_bytes());
  if (!paths.is_thinned || paths.has_cut_lists || quota_ > kThinQuota ||
      unexplained < kLittleUnexplained * used)
    return std::nullopt;
  const auto visits_with = [&](double quota) {
    double visits = 0;
    for (Index node = 0; node < paths.tree.node_count(); ++node) {
      const double seen = paths.tree.node(node).visits;
      visits += std::max(seen, std::min(outcome_->estimates[node].objects, seen * quota / quota_));
    }
    return visits;
  };
  if (tracing_time_left() - (cpu_used_ - attempt_began_) < cpu_limit_ * kLeastShareOfASecondPass)
    return std::nullopt;
  if (unexplained > kMuchUnexplained * used && visits_with(Thinning::kWhole) <= kFewObjectsInAHeap)
    return Thinning::kWhole;
  const double spent = std::chrono::duration<double>(cpu_used_ - attempt_began_) /
                       (tracing_time_left() - (cpu_used_ - attempt_began_));
  // Past a share of 0.45, the quota would be lowered again.
  const double affordable = visits_with(quota_) * 0.45 / std::max({spent, 0.85 * paths.marks_fill, 1e-3});
  for (std::uint32_t quota = Thinning::kWhole; quota >= 2 * kThinQuota; quota /= 2) {
    if (visits_with(quota) <= affordable) return quota;
  }
  return std::nullopt;
}

void TraceRun::begin_census() {
  if (spaces_) {
    census_.emplace(*tools_, used_bytes(true), outcome_->estimates.cut_links());
    census_trust_ = Estimates::Trust::kAll;
    return;
  }
  result_ = {.reachable = untraceable_, .loaders = summarise_loaders(*tools_)};
  stage_ = Stage::kDone;
  if (!jvm_.flags().is_on("UseZGC")) return;
  auto pages = attempt([&] { return ZgcPages::read(tools_->structures, jvm_); });
  if (!pages) return;
  zgc_ = std::move(*pages);
  census_.emplace(*tools_, used_bytes(true));
  stage_ = Stage::kCounting;
}

// A collection carries objects past the windows: young ones always, and old ones if it frees old space.
void TraceRun::survey_for_census() {
  reader_->survey();
  is_surveyed_ = true;
  const std::uint64_t old_before = std::exchange(old_used_, used_bytes(false));
  const std::uint32_t full_before = std::exchange(full_collections_, reader_->collections().full);
  if (!census_) return;
  census_trust_ = std::min(census_trust_, Estimates::Trust::kOldObjects);
  if (full_collections_ == full_before && old_used_ >= old_before) return;
  census_trust_ = Estimates::Trust::kNone;
  if (++censuses_ < kMostCensuses) census_.reset();
}

void TraceRun::count() {
  if (spaces_) {
    if (is_surveyed_) {
      reader_->expect_undisturbed();
    } else {
      survey_for_census();
    }
  }
  if (!census_) return begin_census();
  if (spaces_) {
    if (!census_->count_more(spaces_->all())) return;
    stage_ = Stage::kSummarising;
    outcome_->estimates.correct(*census_, census_trust_, static_cast<double>(used_bytes(true)));
    return;
  }
  // ZGC's heap is shared memory. To read a page that a view has not mapped would add it to the JVM's RSS.
  const auto place_of = [&](Address offset) {
    const auto view =
        std::ranges::find_if(zgc_->views, [&](Address base) { return memory_.is_present(base + offset); });
    return view == zgc_->views.end() ? 0 : *view + offset;
  };
  if (!census_->count_more(zgc_->spaces, place_of)) return;
  result_.classes = summarise_census(tools_->classes.names(), *census_);
  result_.is_thinned = census_->weight() > 1;
  result_.coverage = 1 / census_->weight();
  stage_ = Stage::kDone;
}

}  // namespace jvmpulse::hotspot::trace
