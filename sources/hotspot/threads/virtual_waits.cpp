#include "sources/hotspot/threads/virtual_waits.h"

#include <algorithm>
#include <utility>

namespace jvmpulse::hotspot {
namespace {

constexpr int kSweepsOfALastingLink = 4;
constexpr VirtualWaits::Time kRestBetweenSweeps = std::chrono::seconds(10);
constexpr VirtualWaits::Time kRestWhileLinked = std::chrono::seconds(2);
constexpr VirtualWaits::Time kLongestSweep = std::chrono::minutes(1);
constexpr VirtualWaits::Time kTimePerVirtualThread = std::chrono::milliseconds(1);
constexpr std::int64_t kMostVirtualThreadsPerStep = 5000;
constexpr std::size_t kMostVirtualWaits = 100'000;
constexpr std::size_t kMostMonitorsListed = 100'000;

}  // namespace

VirtualWaits::VirtualWaits(MemoryReader& memory, const HotSpotJvm& jvm)
    : memory_(memory),
      tables_(jvm.tables()),
      heap_(memory, jvm),
      classes_(memory, jvm, heap_, ClassSearch::Loaders::kBoot, VirtualThreadSets::needs_class),
      sets_(heap_, classes_) {}

std::optional<Problem> VirtualWaits::read(Time now, const std::vector<LongWait>& platform) {
  if (!tables_.find({"JavaThread::_vthread"})) return std::nullopt;
  if (now < due_) return verdict(now);
  const std::int64_t earned = (now - std::exchange(stepped_at_, now)) / kTimePerVirtualThread;
  const std::int64_t budget =
      sweeps_ == 0 ? kMostVirtualThreadsPerStep : std::min(earned, kMostVirtualThreadsPerStep);
  if (!sweep_began_at_) sweep_began_at_ = now;
  const auto stepped = attempt([&] {
    heap_.references().begin();
    if (!classes_.search()) return false;
    const auto states = classes_.statics_of(VirtualThreadSets::kThreadClass);
    unlisted_ = states ? sets_.why_unlisted() : std::nullopt;
    if (states && !sweep(*states, static_cast<std::size_t>(budget))) return false;
    finish_sweep(now, platform);
    return true;
  });
  last_failure_ = stepped ? std::nullopt : std::optional(heap_.references().explain(stepped.problem()));
  return verdict(now);
}

// The numbers of the states are private to the class, so they are taken from its constants.
bool VirtualWaits::sweep(const JavaObject& states, std::size_t budget) {
  const std::int64_t parked = heap_.number(states, Field::kParked);
  const std::int64_t pinned = heap_.number(states, Field::kPinned);
  const std::int64_t blocked = states.type->has(Field::kBlocked) ? heap_.number(states, Field::kBlocked) : -1;
  return sets_.step(budget, [&](const std::vector<JavaObject>& threads) {
    std::vector<LongWait> waits;
    for (const JavaObject& thread : threads) {
      if (!thread.type->has(Field::kCarrier)) continue;
      const std::int64_t state = heap_.number(thread, Field::kState);
      const auto lock = state == parked || state == pinned ? park_blocker_of(heap_, thread) : std::nullopt;
      if (state != blocked && (!lock || lock->holder == 0)) continue;
      waits.push_back({holder_id_of(heap_, thread),
                       static_cast<std::uint64_t>(heap_.number(thread, Field::kThreadId)),
                       lock ? lock->identity : 0, lock ? lock->holder : 0});
    }
    heap_.references().expect_undisturbed();
    for (const LongWait& wait : waits) {
      if (waits_.size() < kMostVirtualWaits) waits_[wait.thread] = wait;
    }
  });
}

void VirtualWaits::finish_sweep(Time now, const std::vector<LongWait>& platform) {
  due_ = now;
  std::vector<Link> links = links_between_waiters(platform);
  const auto monitors = attempt([&] { return monitors_held_by_waiters(platform); });
  // The platform threads' waits count only from the second sweep, once they have lasted.
  first_sweep_met_waits_ = sweeps_ == 0 && !waits_.empty();
  waits_.clear();
  if (!monitors) throw Misread("its monitors cannot be listed", monitors.problem().reason);
  links.insert(links.end(), monitors->begin(), monitors->end());

  std::map<Link, int> streaks;
  for (const Link& link : links) streaks[link] = std::min(streaks_[link] + 1, kSweepsOfALastingLink);
  streaks_ = std::move(streaks);
  sweeps_ = std::min(sweeps_ + 1, kSweepsOfALastingLink + 1);
  sweep_began_at_.reset();
  due_ += streaks_.empty() && !first_sweep_met_waits_ ? kRestBetweenSweeps : kRestWhileLinked;
}

std::vector<VirtualWaits::Link> VirtualWaits::links_between_waiters(
    const std::vector<LongWait>& platform) const {
  std::vector<Link> links;
  if (waits_.empty()) return links;
  std::map<Address, LongWait> all = waits_;
  for (const LongWait& wait : platform) all.emplace(wait.thread, wait);
  for (const auto& [thread, wait] : all) {
    const auto holder = all.find(wait.holder);
    // A sweep takes time, so those that take turns at one lock seem to wait for each other.
    const bool holder_waits =
        holder != all.end() && (holder->second.lock != wait.lock || wait.holder == thread);
    const bool is_virtual = waits_.contains(thread) || waits_.contains(wait.holder);
    if ((holder_waits && is_virtual) || wait.holder == kUnmounted) links.emplace_back(thread, wait.holder);
  }
  return links;
}

std::vector<VirtualWaits::Link> VirtualWaits::monitors_held_by_waiters(
    const std::vector<LongWait>& platform) {
  const auto awaits_monitor = [](const auto& entry) { return entry.second.lock == 0; };
  std::vector<Link> links;
  if (std::none_of(waits_.begin(), waits_.end(), awaits_monitor) || waits_.size() + platform.size() < 2)
    return links;
  // An anonymous owner may be any thread.
  std::set<std::uint64_t> owners{tables_.constant({"ObjectMonitor::ANONYMOUS_OWNER"})};
  for (const auto& [thread, wait] : waits_) owners.insert(wait.java_id);
  for (const LongWait& wait : platform) owners.insert(wait.java_id);

  const auto size = tables_.size_of({"ObjectMonitor"});
  const auto owner_at = tables_.field({"ObjectMonitor::_owner"});
  const auto contentions_at = tables_.field({"ObjectMonitor::_contentions"});
  const auto next_at = tables_.field({"ObjectMonitor::_next_om"});
  Address monitor = memory_.pointer(tables_.field({"ObjectSynchronizer::_in_use_list"}) +
                                    tables_.field({"MonitorList::_head"}));
  for (std::size_t count = 0; monitor != 0; ++count) {
    expect(count < kMostMonitorsListed, "it has over 100,000 monitors", Reason::kTooLarge);
    const std::string bytes = memory_.bytes(monitor, size);
    const auto owner = value_at<std::uint64_t>(bytes, owner_at);
    if (value_at<std::int32_t>(bytes, contentions_at) > 0 && owners.contains(owner))
      links.emplace_back(monitor, owner);
    monitor = value_at<Address>(bytes, next_at);
    due_ += kTimePerVirtualThread / 4;
  }
  return links;
}

std::optional<Problem> VirtualWaits::verdict(Time now) const {
  const auto has_streak = [&](int sweeps) {
    return std::any_of(streaks_.begin(), streaks_.end(),
                       [&](const auto& link) { return link.second >= sweeps; });
  };
  if (has_streak(kSweepsOfALastingLink)) {
    return Problem{Reason::kVirtualThreadsUnchecked,
                   "virtual threads have waited for seconds for a lock whose holder may be waiting too"};
  }
  if (unlisted_) return unlisted_;
  if (sweep_began_at_ && now - *sweep_began_at_ >= kLongestSweep) {
    return last_failure_.value_or(
        Problem{Reason::kTooLarge, "its virtual threads take over a minute to read"});
  }
  if (sweeps_ == 0 || first_sweep_met_waits_ || has_streak(sweeps_ - 1)) {
    return Problem{Reason::kFirstSample, "its virtual threads have not been watched for long enough"};
  }
  return std::nullopt;
}

}  // namespace jvmpulse::hotspot
