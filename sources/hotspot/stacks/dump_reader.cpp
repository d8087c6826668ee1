#include "sources/hotspot/stacks/dump_reader.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "sources/hotspot/stacks/connection_pools.h"

namespace jvmpulse::hotspot {
namespace {

constexpr std::size_t kFramesForALock = 4;
constexpr int kTriesAtAThread = 4;
// Where a collection may have spoilt the earlier ones.
constexpr int kTriesAtAPiece = 16;

bool is_collecting(const PlatformReading& reading) {
  return reading.heap_unread && reading.heap_unread->reason == Reason::kObjectsMoving;
}

void sum_up(VirtualThreads& threads) {
  double count = 0;
  for (const ThreadStack& thread : threads.sample) {
    const double weight = thread.tid != 0 ? 1 : threads.unmounted_weight;
    threads.by_state.at(static_cast<std::size_t>(*thread.virtual_state)) += weight;
    if (thread.virtual_state == VirtualState::kPinned) ++threads.pinned_carriers;
    count += weight;
  }
  threads.count = std::llround(count);
}

std::optional<Problem> why_cycles_may_hide(const Result<VirtualStacks::Sweep>& sweep,
                                           const std::vector<SeenThread>& threads) {
  if (!sweep) return sweep.problem();
  if (sweep->unlisted) return sweep->unlisted;
  if (sweep->weight > 1)
    return Problem{Reason::kVirtualThreadsUnchecked, "only a sample of its virtual threads was read"};
  if (!has_unknown_wait(threads)) return std::nullopt;
  return Problem{Reason::kVirtualThreadsUnchecked,
                 "a virtual thread waits for a monitor that could not be told"};
}

}  // namespace

DumpReader::DumpReader(std::shared_ptr<const HotSpotJvm> jvm, KernelThreads& kernel, DumpDetail detail,
                       std::size_t allowance)
    : jvm_(std::move(jvm)), tools_(*jvm_, allowance, detail == DumpDetail::kFull), platform_(tools_, kernel) {
  if (jvm_->tables().find({"JavaThread::_vthread"})) {
    virtual_.emplace(tools_, detail == DumpDetail::kFull ? kMostUnmounted : kMostUnmountedForFramesOnly);
  }
}

std::optional<ThreadDump> DumpReader::step(const std::function<bool()>& is_spent) {
  tools_.memory.renew_allowance();
  if (!begin_batch()) return std::nullopt;
  do {
    if (!advance() && (rests_ || !begin_batch())) return std::nullopt;
    if (progress_.pass.phase == Phase::kDone) return finish();
  } while (!rests_ && !tools_.memory.has_spent_half() && !is_spent());
  return std::nullopt;
}

// False if the dump rests until a pause is over.
bool DumpReader::begin_batch() {
  tools_.begin_batch();
  if (tools_.heap_is_still) progress_.rests_in_pause = 0;
  rests_ = !tools_.heap_is_still && progress_.rests_in_pause < kMostRestsInAPause;
  if (rests_) ++progress_.rests_in_pause;
  return !rests_;
}

bool DumpReader::advance() {
  bool is_done = true;
  switch (progress_.pass.phase) {
    case Phase::kList:
      is_done = list_threads();
      break;
    case Phase::kPlatform:
      is_done = read_platform_thread();
      break;
    case Phase::kVirtual:
      is_done = read_virtual_threads();
      break;
    case Phase::kLink:
      link();
      break;
    case Phase::kPools:
      is_done = read_pools();
      break;
    case Phase::kDone:
      break;
  }
  if (is_done) progress_.tries = 0;
  return is_done;
}

bool DumpReader::list_threads() {
  Pass& pass = progress_.pass;
  try {
    pass.listed = platform_.list();
  } catch (const Misread&) {
    if (has_tries_left(kTriesAtAPiece)) return false;
    throw;
  }
  if (progress_.first) {
    std::set<Address> wanted;
    for (const SeenThread& thread : progress_.first->threads) {
      if (progress_.suspects.contains(thread.shown.java_id)) wanted.insert(thread.native);
    }
    std::erase_if(pass.listed, [&](Address thread) { return !wanted.contains(thread); });
    // Only an unmounted one takes another sweep.
    pass.sweeps = wanted.contains(0);
  }
  if (virtual_) virtual_->start_over();
  pass.phase = Phase::kPlatform;
  return true;
}

bool DumpReader::read_platform_thread() {
  Pass& pass = progress_.pass;
  if (pass.next == pass.listed.size()) {
    pass.phase = virtual_ && pass.sweeps ? Phase::kVirtual : Phase::kLink;
    return true;
  }
  auto reading = platform_.read(pass.listed[pass.next]);
  // A thread that only moved costs the others nothing: the batch goes on.
  while (reading && reading->deserves_retry &&
         has_tries_left(is_collecting(*reading) ? kTriesAtAPiece : kTriesAtAThread)) {
    if (reading->heap_unread || reading->thread.shown.stack.failed_with(Reason::kStackUnverified))
      return false;
    reading = platform_.read(pass.listed[pass.next]);
  }
  ++pass.next;
  if (!reading) return true;
  // One that is just starting or ending has no object, and no frames either.
  const auto& stack = reading->thread.shown.stack;
  if (is_collecting(*reading) || (reading->heap_unread && stack && !stack->empty())) {
    pass.heap_unread = reading->heap_unread;
  }
  if (reading->is_carrier || reading->mounted) ++pass.carriers;
  take(std::move(reading->thread));
  if (reading->mounted) take(std::move(*reading->mounted));
  return true;
}

bool DumpReader::read_virtual_threads() {
  Pass& pass = progress_.pass;
  const auto is_wanted = [&](std::int64_t id) {
    return !pass.virtual_ids.contains(id) && (!progress_.first || progress_.suspects.contains(id));
  };
  const auto take_one = [&](SeenThread thread) {
    take(std::move(thread));
    progress_.tries = 0;
  };
  auto sweep = attempt([&] { return virtual_->step(is_wanted, take_one); });
  if (!sweep) {
    pass.sweep = tools_.heap.references().explain(sweep.problem());
    if (has_tries_left(kTriesAtAPiece)) {
      // Unless a collection began, ZGC is moving an object or a set grows, and that takes a moment.
      rests_ = tools_.is_undisturbed();
      return false;
    }
  } else if (*sweep) {
    pass.sweep = std::move(**sweep);
  } else {
    return true;
  }
  pass.phase = Phase::kLink;
  return true;
}

bool DumpReader::ByFrames::operator()(const SharedStack& one, const SharedStack& other) const {
  if (one->size() != other->size()) return one->size() < other->size();
  const auto [left, right] = std::mismatch(one->begin(), one->end(), other->begin());
  return left != one->end() && std::tie(left->method, left->line, left->is_inlined) <
                                   std::tie(right->method, right->line, right->is_inlined);
}

void DumpReader::take(SeenThread thread) {
  ThreadStack& shown = thread.shown;
  if (shown.virtual_state && !progress_.pass.virtual_ids.insert(shown.java_id).second) return;
  if (shown.stack) {
    const auto equal = progress_.stacks.find(shown.stack);
    const bool is_new = equal == progress_.stacks.end();
    const std::size_t frames =
        (is_new ? shown.stack->size() : 0) + kFramesForALock * shown.held_monitors.size();
    if (progress_.frames + frames <= kMostFrames) {
      progress_.frames += frames;
      // A copy has no spare capacity.
      shown.stack = *(is_new ? progress_.stacks.emplace(JavaStack(*shown.stack)).first : equal);
    } else {
      shown.stack = Problem{Reason::kTooLarge, "the dump's different stacks have over 250,000 frames"};
      shown.held_monitors = std::vector<HeldMonitor>();
    }
  }
  progress_.pass.threads.push_back(std::move(thread));
}

void DumpReader::link() {
  Progress& progress = progress_;
  if (tools_.locks) link_owners(progress.pass.threads);
  if (progress.first) {
    keep_standing_cycles(progress.cycles, progress.first->threads, progress.pass.threads);
    if (!progress.pass.sweep) progress.unconfirmed = progress.pass.sweep.problem();
    if (progress.pass.heap_unread) progress.unconfirmed = progress.pass.heap_unread;
    ++progress.confirmations;
  } else {
    progress.cycles = find_wait_cycles(progress.pass.threads);
    progress.first = std::move(progress.pass);
  }
  progress.pass = {};
  progress.stacks.clear();
  progress.frames = 0;
  progress.suspects.clear();
  for (const WaitCycle& cycle : progress.cycles) progress.suspects.insert(cycle.begin(), cycle.end());
  rests_ = !progress.cycles.empty() && progress.confirmations < kConfirmations;
  if (!rests_) progress.pass.phase = tools_.locks ? Phase::kPools : Phase::kDone;
}

bool DumpReader::read_pools() {
  auto pools = attempt([&] { return read_connection_pools(tools_.heap, progress_.first->threads); });
  if (!pools && has_tries_left(kTriesAtAPiece)) return false;
  if (pools) progress_.pools = std::move(*pools);
  progress_.pass.phase = Phase::kDone;
  return true;
}

ThreadDump DumpReader::finish() {
  Progress progress = std::exchange(progress_, {});
  platform_.forget_list();
  tools_.code.begin_batch();
  Pass& pass = *progress.first;
  ThreadDump dump{.virtual_threads = std::optional<VirtualThreads>(),
                  .deadlocks = std::move(progress.cycles),
                  .deadlocks_unchecked = pass.heap_unread ? pass.heap_unread : progress.unconfirmed,
                  .connection_pools = std::move(progress.pools),
                  .heap_unread = pass.heap_unread};
  if (!dump.deadlocks_unchecked) dump.deadlocks_unchecked = why_cycles_may_hide(pass.sweep, pass.threads);

  VirtualThreads virtual_threads{.carriers = pass.carriers};
  dump.threads.reserve(static_cast<std::size_t>(std::ranges::count_if(
      pass.threads, [](const SeenThread& thread) { return !thread.shown.virtual_state; })));
  for (SeenThread& thread : pass.threads) {
    (thread.shown.virtual_state ? virtual_threads.sample : dump.threads).push_back(std::move(thread.shown));
  }
  if (!pass.sweep) {
    dump.virtual_threads = pass.sweep.problem();
  } else if (pass.sweep->has_threads) {
    virtual_threads.queued = pass.sweep->queued;
    virtual_threads.unlisted = pass.sweep->unlisted;
    virtual_threads.unmounted_weight = pass.sweep->weight;
    sum_up(virtual_threads);
    dump.virtual_threads = std::optional(std::move(virtual_threads));
  }
  return dump;
}

}  // namespace jvmpulse::hotspot
