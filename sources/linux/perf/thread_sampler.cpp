#include "sources/linux/perf/thread_sampler.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace jvmpulse {
namespace {

// Less than this is a timer's wake-up, which is seldom worth a ring.
constexpr std::chrono::microseconds kLeastUseOfCpu(50);
constexpr std::size_t kRingOfALightThread = std::size_t{256} << 10;
constexpr std::uint64_t kUncountedPasses = 2;

}  // namespace

ThreadSampler::ThreadSampler(std::shared_ptr<const Host> host, TaskReader tasks, Time period,
                             Filter wants_stack)
    : tasks_(std::move(tasks)),
      period_(period),
      wants_stack_(std::move(wants_stack)),
      opener_(std::move(host), period),
      spare_bytes_(std::min(kMostRingBytes, opener_.lockable().value_or(kMostRingBytes))) {}

bool ThreadSampler::pass(const StepBudget& budget) {
  if (unread_.empty() && candidates_.empty()) begin_pass();
  do {
    if (!unread_.empty()) {
      read_times(unread_.back());
      unread_.pop_back();
      if (unread_.empty()) end_reading();
    } else if (!candidates_.empty()) {
      give_clock(candidates_.back());
      candidates_.pop_back();
    }
    if (unread_.empty() && candidates_.empty()) return true;
  } while (!budget.is_spent());
  return false;
}

void ThreadSampler::begin_pass() {
  const Time now = steady_now();
  if (passes_++ > 0) lately_ = lately_ / 2 + (now - pass_began_);
  pass_began_ = now;
  unread_ = tasks_.list().optional().value_or(std::vector<int>{});
  threads_in_pass_ = unread_.size();
  for (auto& [tid, thread] : threads_) thread.lately /= 2;
}

bool ThreadSampler::read_times(int tid) {
  if (threads_.size() >= kMostThreads && !threads_.contains(tid)) return false;
  const auto file = tasks_.open_times(tid);
  const auto now = file ? tasks_.read_times(*file) : file.problem();
  if (!now) return false;
  Thread& thread = threads_[tid];
  if (now->run < thread.last.run) {  // another thread has got its number
    close_clock(tid);
    thread.last = {};
  }
  const SchedStat before = std::exchange(thread.last, *now);
  thread.seen_in_pass = passes_;
  const Time used = now->run - before.run;
  if (passes_ > 1) thread.lately += used;
  if (passes_ <= kUncountedPasses) return true;
  thread.time.queued += std::max(now->runqueue - before.runqueue, Time{});
  (clocks_.contains(tid) ? thread.time.clocked : thread.time.unclocked) += used;
  if (thread.was_turned_away) turned_away_ += used;
  return true;
}

void ThreadSampler::end_reading() {
  if (is_stopped_) return;
  for (const auto& [tid, thread] : threads_) {
    if (thread.seen_in_pass != passes_) continue;
    const auto clock = clocks_.find(tid);
    const bool is_candidate =
        clock == clocks_.end()
            ? thread.lately >= kLeastUseOfCpu ||
                  (thread.lately > Time{} && thread.time.unclocked >= period_ / 20)
            : ring_size_for(thread, clock->second->ring_size()) > clock->second->ring_size() &&
                  (thread.needs_more_room || clock->second->ring().lost() > 0);
    if (is_candidate) candidates_.push_back(tid);
  }
  std::ranges::sort(candidates_, {}, [&](int tid) { return threads_.at(tid).lately; });
}

// No thread gets more than an eighth of what is left, so that there is room for those that wake later.
std::size_t ThreadSampler::ring_size_for(const Thread& thread, std::size_t present_size) const {
  const bool is_heavy = present_size > 0 || thread.lately * 5 >= lately_;
  const std::size_t share = (spare_bytes_ + present_size) / (is_heavy ? 8 : 16 + candidates_.size());
  return std::clamp(std::bit_floor(share), ThreadClock::kSmallestRing,
                    is_heavy ? ThreadClock::kLargestRing : kRingOfALightThread);
}

void ThreadSampler::give_clock(int tid) {
  const auto present = clocks_.find(tid);
  const std::size_t present_size = present == clocks_.end() ? 0 : present->second->ring_size();
  if (present_size == 0 && !wants_stack_(tid)) return;
  Thread& thread = threads_.at(tid);
  thread.needs_more_room = false;
  const std::size_t size = ring_size_for(thread, present_size);
  if (opener_.refusal() || size <= present_size) return;

  const auto open = [&]() -> Result<std::unique_ptr<ThreadClock>> {
    if (size <= spare_bytes_ + present_size) return opener_.open(tid, size);
    if (opener_.lockable() < kMostRingBytes && opener_.lockable())
      return Problem{Reason::kLockedMemoryFull, "more threads run than there is locked memory for"};
    return Problem{Reason::kTooLarge, "more threads run than the 8 MiB for one profile's samples can serve"};
  };
  auto clock = open();
  const bool lacks_room = !clock && !opener_.refusal() && !clock.failed_with(Reason::kProcessGone);
  if (lacks_room && present_size == 0 && evict_for(thread)) clock = open();
  if (!clock) {
    thread.was_turned_away = lacks_room && present_size == 0;
    if (thread.was_turned_away) lack_of_room_ = clock.problem();
    return;
  }
  // The read also proves that the number is still that of a thread of this process.
  if ((*clock)->ring_size() <= present_size || !read_times(tid)) return;
  close_clock(tid);
  spare_bytes_ -= (*clock)->ring_size();
  clocks_[tid] = std::move(*clock);
  thread.was_turned_away = false;
  ++thread.time.clocks;
}

// Only for a much busier thread, lest rings change hands in every pass.
bool ThreadSampler::evict_for(const Thread& thread) {
  const auto idlest = std::ranges::min_element(
      clocks_, {}, [&](const auto& clock) { return threads_.at(clock.first).lately; });
  if (idlest == clocks_.end()) return false;
  const int tid = idlest->first;
  Thread& loser = threads_.at(tid);
  if (thread.lately < 4 * loser.lately + period_) return false;
  read_times(tid);
  close_clock(tid);
  loser.was_turned_away = true;
  return true;
}

void ThreadSampler::close_clock(int tid) {
  const auto closed = clocks_.extract(tid);
  if (!closed) return;
  threads_.at(tid).time.lost += closed.mapped()->ring().lost();
  spare_bytes_ += closed.mapped()->ring_size();
}

// Rings take turns, so that a short budget costs all threads alike.
bool ThreadSampler::drain(const StepBudget& budget, const Visitor& visit) {
  for (std::size_t empty_in_a_row = 0; empty_in_a_row < clocks_.size();) {
    auto next = clocks_.upper_bound(last_drained_);
    if (next == clocks_.end()) next = clocks_.begin();
    last_drained_ = next->first;
    SampleRing& ring = next->second->ring();
    if (const auto sample = ring.front(scratch_.bytes())) {
      visit(last_drained_, *sample);
      ring.pop();
      empty_in_a_row = 0;
      if (budget.is_spent()) return false;
    } else if (unread_.empty() && threads_.at(last_drained_).seen_in_pass != passes_) {
      close_clock(last_drained_);  // it has ended
    } else {
      ++empty_in_a_row;
    }
  }
  return true;
}

void ThreadSampler::stop() {
  for (const auto& [tid, clock] : clocks_) clock->stop();
  is_stopped_ = true;
  candidates_.clear();
  begin_pass();
}

ThreadSampler::Time ThreadSampler::shortest_ring_time() const {
  std::size_t fewest = ThreadClock::samples_in(ThreadClock::kLargestRing);
  for (const auto& [tid, clock] : clocks_)
    fewest = std::min(fewest, ThreadClock::samples_in(clock->ring_size()));
  return period_ * static_cast<int>(fewest);
}

std::map<int, SampledTime> ThreadSampler::times() const {
  std::map<int, SampledTime> times;
  for (const auto& [tid, thread] : threads_) times[tid] = thread.time;
  for (const auto& [tid, clock] : clocks_) times[tid].lost += clock->ring().lost();
  return times;
}

std::optional<Problem> ThreadSampler::shortfall() const {
  if (opener_.refusal()) return opener_.refusal();
  Time clocked{};
  for (const auto& [tid, thread] : threads_) clocked += thread.time.clocked;
  return turned_away_ * 9 > clocked ? lack_of_room_ : std::nullopt;
}

}  // namespace jvmpulse
