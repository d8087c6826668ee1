#include <algorithm>
#include <map>
#include <utility>

#include "collectors/stacks/hot_places.h"
#include "collectors/stacks/stacks_collector.h"

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;

// Without schedstat, a thread that its quota holds back shows only as the one that uses the quota.
bool never_rests(const BusyThread& thread, const Figures& figures) {
  constexpr double kLeastWantedShare = 0.8;
  if (thread.role != name_of(Role::kApp)) return false;
  if (thread.duty + thread.waiting >= kLeastWantedShare) return true;
  return figures.throttling && figures.throttling->ratio >= kLeastWantedShare && figures.cpu &&
         2 * thread.duty >= figures.cpu->usage_cores;
}

// A worker that gets through tasks allocates something for each. A thread that never rests and allocates
// nothing is in one long computation, and only such a thread is worth a profile.
class HotCodeStep final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& /*settings*/, Figures& figures,
                Report& /*report*/) override {
    if (!facts.hotspot || !figures.threads) return State::ok();
    take_profile(facts);
    follow_threads(facts, figures);
    HotCodeFigures& hot = figures.hot_code.emplace();
    const bool is_recent = profiled_at_ && facts.now - *profiled_at_ < kRest + kLongestWait;
    if (is_recent) hot.places = places_;
    hot.is_awaited = !is_recent && !obstacle_;
    hot.may_ask = !profiled_at_ || facts.now - *profiled_at_ >= kRest;
    hot.runaway = judge(facts.now, figures);
    return State::ok();
  }

 private:
  static constexpr Nanos kRest = 2min;
  static constexpr Nanos kRestForNewSign = 15s;
  static constexpr Nanos kLongestWait = 20s;
  static constexpr Nanos kSign = 2900ms;
  static constexpr Nanos kLongSpin = 9500ms;

  struct Spinner {
    Nanos since{};  // it was last seen to allocate in two ticks of four, or to rest
    std::uint64_t allocated = 0;
    int ticks_since_allocation = 0;
  };

  void take_profile(const Facts& facts) {
    if (!facts.profile) {
      obstacle_ = facts.profile.problem();
      places_.clear();
    } else if (const auto& profile = *facts.profile; profile && profile->at != profiled_at_) {
      profiled_at_ = profile->at;
      obstacle_ = profile->running_unsampled;
      places_ = find_hot_places(*profile, places_);
    }
  }

  void follow_threads(const Facts& facts, const Figures& figures) {
    constexpr int kTicksBetweenRareAllocations = 4;
    auto before = std::exchange(spinners_, {});
    for (const BusyThread& thread : figures.threads->busiest) {
      if (!never_rests(thread, figures)) continue;
      const Spinner fresh{.since = facts.now, .ticks_since_allocation = kTicksBetweenRareAllocations};
      ++(spinners_[thread.tid] = before.try_emplace(thread.tid, fresh).first->second).ticks_since_allocation;
    }
    if (spinners_.empty() || !facts.hotspot->threads) return;
    for (const JavaThread& thread : facts.hotspot->threads->changed) {
      const auto known = spinners_.find(thread.tid);
      if (known == spinners_.end()) continue;
      Spinner& spinner = known->second;
      if (std::exchange(spinner.allocated, thread.allocated) == thread.allocated) continue;
      if (std::exchange(spinner.ticks_since_allocation, 0) < kTicksBetweenRareAllocations)
        spinner.since = facts.now;
    }
  }

  Result<std::optional<Runaway>> judge(Nanos now, Figures& figures) {
    std::optional<Runaway> runaway;
    std::optional<Problem> doubt;
    for (const auto& [tid, spinner] : spinners_) {
      if (now - spinner.since < kSign) continue;
      const bool is_profiled = profiled_at_ && *profiled_at_ >= spinner.since + kSign;
      ask_for_profile(now, is_profiled ? kRest : kRestForNewSign, figures);
      const std::optional<HotPlace> hot = one_place_of(tid);
      if (obstacle_) {
        if (now - spinner.since >= kLongSpin) doubt = obstacle_;
      } else if (!is_profiled || (hot && now - spinner.since < kLongSpin)) {
        doubt = Problem{.reason = Reason::kUnconfirmed};
      } else if (hot) {
        count_in(runaway, *std::ranges::find(figures.threads->busiest, tid, &BusyThread::tid), *hot,
                 now - spinner.since);
      }
    }
    if (!runaway && doubt) return *doubt;
    return runaway;
  }

  // A loop may call several methods.
  std::optional<HotPlace> one_place_of(int tid) const {
    const auto hot = std::ranges::find(places_, tid, &HotPlace::tid);
    if (hot == places_.end()) return std::nullopt;
    if (hot->share >= kNearlyAllSamples) return *hot;
    if (hot->enclosing.empty()) return std::nullopt;
    return HotPlace{.tid = tid,
                    .place = hot->enclosing,
                    .share = kNearlyAllSamples,
                    .serves_requests = hot->serves_requests};
  }

  static void count_in(std::optional<Runaway>& runaway, const BusyThread& thread, const HotPlace& hot,
                       Nanos spun) {
    const auto method_of = [](const HotPlace& each) { return each.place.substr(0, each.place.find(':')); };
    if (!runaway) runaway = {.pool = thread.pool, .seconds = to_seconds(spun), .at = hot};
    if (runaway->pool != thread.pool || method_of(runaway->at) != method_of(hot)) return;
    ++runaway->threads;
    runaway->cores += thread.duty;
    runaway->seconds = std::min(runaway->seconds, to_seconds(spun));
  }

  void ask_for_profile(Nanos now, Nanos rest, Figures& figures) {
    if (obstacle_) rest = kRest;
    if ((asked_at_ && now - *asked_at_ < rest) || (profiled_at_ && now - *profiled_at_ < rest / 4)) return;
    asked_at_ = now;
    figures.requests.emplace_back(&Facts::profile);
  }

  std::map<int, Spinner> spinners_;  // by tid
  std::vector<HotPlace> places_;
  std::optional<Nanos> profiled_at_;
  std::optional<Nanos> asked_at_;
  std::optional<Problem> obstacle_;
};

}  // namespace

Plugin hot_code_step() {
  return {.name = "hot_code",
          .sources = {&Facts::profile, &Facts::hotspot},
          .needs = {&Figures::threads, &Figures::cpu, &Figures::throttling},
          .gives = {&Figures::hot_code},
          .make = make_collector<HotCodeStep>,
          .presence = Presence::kInternal};
}

}  // namespace jvmpulse
