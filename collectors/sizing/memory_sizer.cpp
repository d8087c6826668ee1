#include "collectors/sizing/memory_sizer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>

#include "base/format.h"

namespace jvmpulse {
namespace {

constexpr double kSizingStep = 16 << 20;
constexpr double kSmallestHeap = 64 << 20;
constexpr double kHeapPerLiveByte = 3;
constexpr double kSecondsBetweenCollections = 2;
constexpr double kAboveAFailedSize = 1.5;

double round_bytes_up(double bytes) { return std::ceil(bytes / kSizingStep) * kSizingStep; }

// With what other processes hold under the same limit.
std::optional<double> bytes_beside_heap(const Figures& figures) {
  if (!figures.memory || !figures.memory->process) return std::nullopt;
  const MemoryFigures& memory = *figures.memory;
  const double anonymous = memory.process->anonymous;
  const double own =
      memory.outside_heap_at_most.value_or(std::max(0.0, anonymous - figures.heap.used.value_or(0)));
  if (!memory.container || !memory.container->limit) return own;
  // ZGC's heap is shared memory.
  const double shared_heap =
      figures.jvm.gc == GcKind::kZgc && memory.resident_heap ? memory.resident_heap->at_most : 0;
  return own + std::max(0.0, memory.container->unreclaimable - anonymous - shared_heap);
}

// Before its first collection a JVM may not publish its heap's use, which cannot be more than is resident.
std::optional<double> heap_use_at_most(const Figures& figures) {
  if (figures.heap.used) return figures.heap.used;
  const bool is_anonymous = figures.jvm.gc.is_known() && figures.jvm.gc != GcKind::kZgc;
  if (!is_anonymous || !figures.memory || !figures.memory->process) return std::nullopt;
  return figures.memory->process->anonymous;
}

void raise_above(const RecentPeak& failed, std::string_view failure, AdvisedSize& size) {
  const double bytes = failed.value().value_or(0);
  const double least = round_bytes_up(kAboveAFailedSize * bytes);
  if (!size.value || *size.value >= least) return;
  size.value = least;
  size.is_lower_bound = true;
  size.evidence = fmt::format("{} {}, under a load that has not come again.", failure, in_mebibytes(bytes));
}

bool has_unknown_need(const Figures& figures) {
  return figures.heap_outlook.growth || (figures.gc_symptoms.now && figures.gc_symptoms.now->full_heap);
}

bool grows_outside_heap(const ResourceFigures& resources) {
  const ResourceOutlook* container = resources.find(Resource::kContainerMemory);
  return resources.machine_grows_outside_heap ||
         (container != nullptr && container->exhaustion && resources.container_grows_outside_heap);
}

}  // namespace

void MemoryPeaks::add(const MemoryPeaks& other) {
  for (const auto peak : kAll) (this->*peak).add(other.*peak);
}

void MemoryPeaks::expire(PeakTime time) {
  for (const auto peak : kAll) (this->*peak).expire(time);
}

void MemorySizer::inherit(const MemoryPeaks& earlier) {
  peaks_.add(earlier);
  inherited_.add(earlier);
}

MemoryPeaks MemorySizer::to_pass_on() const {
  MemoryPeaks passed = peaks_;
  if (heap_leaks_) {
    passed.live = inherited_.live;
    passed.garbage = inherited_.garbage;
  } else if (const auto bytes = after_young_ ? unproven() : std::nullopt) {
    passed.unproven.add(*bytes, time_);
  }
  if (leaks_outside_heap_) passed.outside_heap = inherited_.outside_heap;
  return passed;
}

// What young collections leave counts as live, less the most garbage that was ever found in it.
std::optional<double> MemorySizer::unproven() const {
  return after_young_ ? *after_young_ - peaks_.garbage.value().value_or(0) : used_.value();
}

void MemorySizer::update(const Figures& figures, PeakTime time) {
  time_ = time;
  const Nanos now = time.now;
  peaks_.expire(time);
  inherited_.expire(time);
  // A JVM that is ending shows no figures, which is no sign that its leak has ended.
  if (figures.heap.max) heap_leaks_ = has_unknown_need(figures);
  if (figures.memory && figures.memory->process) leaks_outside_heap_ = grows_outside_heap(figures.resources);
  if (figures.pause_stream) {
    const bool is_concurrent = figures.jvm.gc.is_concurrent();
    for (const StreamedPause& streamed : figures.pause_stream->pauses) {
      if (seen_pauses_.is_new(streamed)) follow(streamed.pause, is_concurrent);
    }
  }
  if (const auto used = heap_use_at_most(figures)) used_.add(*used, time_);
  if (const auto beside = bytes_beside_heap(figures)) peaks_.outside_heap.add(*beside, time_);
  note_failures(figures);
  const bool has_started = figures.cpu_demand && figures.cpu_demand->load_seconds > 0;
  const auto allocated = figures.pauses && has_started ? figures.pauses->allocated : std::nullopt;
  if (allocated && (!allocated_ || now - allocated_at_ >= std::chrono::seconds(20))) {
    if (allocated_)
      peaks_.allocation.add((*allocated - *allocated_) / to_seconds(now - allocated_at_), time_);
    allocated_ = allocated;
    allocated_at_ = now;
  }
}

void MemorySizer::note_failures(const Figures& figures) {
  const auto& symptoms = figures.gc_symptoms.now;
  const bool lacks_heap =
      symptoms && (symptoms->full_heap || symptoms->out_of_memory == OutOfMemoryKind::kHeap ||
                   symptoms->out_of_memory == OutOfMemoryKind::kGcOverhead);
  double heap = lacks_heap ? figures.heap.max.value_or(0) : 0;
  double limit = 0;
  for (const LifeFigures::EarlierExit& earlier : figures.life.earlier_exits) {
    const TargetExit& exit = earlier.exit;
    if (exit.reason == ExitReason::kOutOfMemoryError || exit.heap_was_full)
      heap = std::max(heap, exit.max_heap.value_or(0));
    if (exit.reason == ExitReason::kOomKill) limit = std::max(limit, exit.memory_limit.value_or(0));
  }
  peaks_.failed_heap.add(heap, time_);
  peaks_.failed_limit.add(limit, time_);
}

void MemorySizer::follow(const GcPause& pause, bool is_concurrent) {
  if (!pause.heap) return;
  const auto after = static_cast<double>(pause.heap->after);
  if (pause.heap_includes_old && pause.kind != PauseKind::kFull && !is_concurrent) {
    after_mixed_ = after;  // G1 frees old space over several pauses, of which the last one counts
    return;
  }
  const auto mixed = std::exchange(after_mixed_, {});
  if (const auto live = pause.heap_includes_old ? after : mixed) {
    peaks_.live.add(*live, time_);
    peaks_.garbage.add(std::max(0.0, after_young_.value_or(0) - *live), time_);
  }
  after_young_ = after;
}

AdvisedSize MemorySizer::heap(const Figures& figures) const {
  AdvisedSize size = heap_for_the_load(figures);
  raise_above(peaks_.failed_heap, "It ran out of memory with a heap of", size);
  return size;
}

AdvisedSize MemorySizer::heap_for_the_load(const Figures& figures) const {
  AdvisedSize size{.current = figures.heap.max};
  const auto unproven = std::max(this->unproven(), peaks_.unproven.value());
  const auto live = std::max(peaks_.live.value(), unproven);
  if (has_unknown_need(figures)) {
    size.evidence = "Its live data is growing or fills the heap, so the size that it needs is not known.";
    return size;
  }
  if (!live) {
    size.evidence = "Its heap cannot be seen.";
    return size;
  }
  const bool is_proven = peaks_.live.value() >= unproven;
  const double allocation = peaks_.allocation.value().value_or(0);
  // Only live data that was measured is a reason for more than it has.
  double bytes = std::max(kHeapPerLiveByte * *live, *live + kSecondsBetweenCollections * allocation);
  bytes = round_bytes_up(std::max(bytes, kSmallestHeap));
  const double for_proven = round_bytes_up(kHeapPerLiveByte * peaks_.live.value().value_or(0));
  size.value = size.current ? std::max(std::min(bytes, *size.current), for_proven) : bytes;
  size.evidence = is_proven
                      ? fmt::format("Up to {} survived a collection of old objects", in_mebibytes(*live))
                      : fmt::format("At most {} are live, garbage that no collection has looked at included",
                                    in_mebibytes(*live));
  size.evidence +=
      allocation > 0 ? fmt::format(", and it allocates up to {} a second.", in_mebibytes(allocation)) : ".";
  return size;
}

AdvisedSize MemorySizer::memory_limit(const Figures& figures, const AdvisedSize& heap) const {
  constexpr double kHeapWithTables = 1.1;
  constexpr double kOutsideHeadroom = 1.5;
  constexpr double kSpareBytes = 64 << 20;
  AdvisedSize size;
  if (figures.memory && figures.memory->container) size.current = figures.memory->container->limit;
  const auto outside = peaks_.outside_heap.value();
  if (!heap.value) {
    size.evidence = "It depends on the heap.";
  } else if (!outside) {
    size.evidence = "Its memory outside the heap cannot be seen.";
  } else if (grows_outside_heap(figures.resources)) {
    size.evidence = "Its memory outside the heap is growing, so the size that it needs is not known.";
  } else {
    size.value = round_bytes_up(kHeapWithTables * *heap.value + kOutsideHeadroom * *outside + kSpareBytes);
    size.evidence = fmt::format("For a heap of {}, and up to {} beside it; page cache is left out.",
                                in_mebibytes(*heap.value), in_mebibytes(*outside));
    raise_above(peaks_.failed_limit, "The kernel killed it under a limit of", size);
  }
  return size;
}

}  // namespace jvmpulse
