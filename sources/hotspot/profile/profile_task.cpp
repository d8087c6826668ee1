#include "sources/hotspot/profile/profile_task.h"

#include <algorithm>
#include <optional>
#include <random>
#include <utility>

#include "sources/hotspot/profile/profile_builder.h"
#include "sources/hotspot/profile/running_stacks.h"
#include "sources/hotspot/stacks/dump_task.h"

namespace jvmpulse {
namespace {

// Each step drains the rings first, then goes on with any pass over the threads or dump that is due. Steps
// are timed while they finish their work, and take turns with other bulk work when they do not.
class ProfileTask final : public Task {
 public:
  ProfileTask(std::shared_ptr<const Process> process, std::shared_ptr<HotSpotHandle> hotspot,
              ProfileRequest request, std::shared_ptr<LatestResult<StackProfile>> result)
      : process_(std::move(process)),
        hotspot_(std::move(hotspot)),
        result_(std::move(result)),
        kind_(request.kind),
        duration_(std::clamp(request.duration, Time{}, ProfileRequest::kLongest)),
        period_(Time(std::chrono::seconds(1)) / std::clamp(request.hertz, 1, ProfileRequest::kMostHertz)),
        builder_(kind_, period_) {}

  NextStep step(const StepBudget& budget) override {
    switch (stage_) {
      case Stage::kOpening:
        return open();
      case Stage::kTakingTimes:
        if (!pass(budget)) return NextStep::in_turn();
        stage_ = Stage::kOpeningClocks;
        return NextStep::after(kTimeToSeeWhoRuns);
      case Stage::kOpeningClocks:
        return pass(budget) ? start() : NextStep::in_turn();
      case Stage::kSampling:
        return sample(budget);
      case Stage::kEnding:
        return end(budget);
    }
    return NextStep::none();
  }

 private:
  using Time = std::chrono::nanoseconds;
  enum class Stage { kOpening, kTakingTimes, kOpeningClocks, kSampling, kEnding };

  static constexpr Time kTimeToSeeWhoRuns = std::chrono::milliseconds(25);
  // Code is freed and its address used again, so samples are unwound soon.
  static constexpr Time kLongestRest = std::chrono::milliseconds(40);
  static constexpr int kRestPerWork = 4;
  static constexpr Time kKeptFromDraining = std::chrono::milliseconds(1);
  static constexpr Time kShortestPassPeriod = std::chrono::milliseconds(100);
  static constexpr Time kPassPeriodPerThread = std::chrono::microseconds(250);
  static constexpr Time kMeanDumpPeriod = std::chrono::milliseconds(100);

  NextStep open() {
    const auto jvm = hotspot_->open(*process_);
    if (!jvm) return post(jvm.problem());
    auto stacks = hotspot::attempt([&] { return std::make_unique<hotspot::RunningStacks>(*jvm, process_); });
    if (!stacks) return post(stacks.problem());
    auto tasks = TaskReader::open(*process_);
    if (!tasks) return post(tasks.problem());
    stacks_ = std::move(*stacks);
    sampler_.emplace(process_->host, std::move(*tasks), period_,
                     [this](int tid) { return stacks_->thread(tid).runs_java(); });
    if (kind_ == ProfileKind::kWall) dumper_.emplace(process_, hotspot_, DumpDetail::kFramesOnly);
    stage_ = Stage::kTakingTimes;
    return NextStep::after({});
  }

  NextStep start() {
    stage_ = Stage::kSampling;
    started_ = dumped_at_ = steady_now();
    cpu_at_start_ = process_cpu();
    return NextStep::after({});
  }

  NextStep sample(const StepBudget& budget) {
    const Time now = steady_now();
    if (now >= started_ + duration_) {
      sampler_->stop();
      duration_ = now - started_;
      const auto cpu = process_cpu();
      if (cpu && cpu_at_start_) cpu_used_ = *cpu - *cpu_at_start_;
      stage_ = Stage::kEnding;
      return end(budget);
    }
    bool is_done = drain({budget.stop, budget.deadline - kKeptFromDraining});
    if (now >= pass_due_) is_done &= pass(budget);
    if (dumper_ && now >= dump_due_) is_done &= dump(budget);
    if (!is_done) return NextStep::in_turn();
    const Time rest =
        std::min({kLongestRest, sampler_->shortest_ring_time() * 3 / 4, started_ + duration_ - now});
    const Time worked = std::min(steady_now(), budget.deadline) - now;
    return NextStep::after(std::max(rest, (1 + kRestPerWork) * worked));
  }

  NextStep end(const StepBudget& budget) {
    has_last_times_ = has_last_times_ || pass(budget);
    if (!has_last_times_ || !drain(budget)) return NextStep::in_turn();
    if (dumper_ && !has_dump_ && !dump_problem_ && !dump(budget)) return NextStep::in_turn();
    if (!stacks_->jvm().memory().is_still_the_jvm()) return post(Problem{.reason = Reason::kProcessGone});
    if (dumper_ && !has_dump_) return dump_problem_ ? post(*dump_problem_) : dumper_->next_step();

    const auto times = sampler_->times();
    stacks_->begin_round();
    for (const auto& [tid, time] : times) {
      if (time.clocks > 0 || time.unclocked + time.queued >= period_ / 10)
        builder_.name(tid, stacks_->thread(tid).name);
    }
    StackProfile profile = builder_.finish(duration_, times, cpu_used_);
    profile.at = process_->host->now();
    profile.has_kernel_time = sampler_->has_kernel_time();
    profile.inlining_blurs = !stacks_->jvm().flags().is_on("DebugNonSafepoints");
    profile.running_unsampled = sampler_->shortfall();
    return post(std::move(profile));
  }

  bool drain(const StepBudget& budget) {
    using End = hotspot::UnwoundSample::End;
    stacks_->begin_batch();
    return sampler_->drain(budget, [&](int tid, const ThreadSample& sample) {
      hotspot::UnwoundSample unwound = stacks_->unwind(tid, sample);
      const End end = unwound.end;
      if (end == End::kCut) sampler_->deepen(tid);
      builder_.add_tick(tid, std::move(unwound.stack), end == End::kRoot || end == End::kNoJavaFrames);
    });
  }

  bool pass(const StepBudget& budget) {
    if (!is_passing_) stacks_->begin_round();
    is_passing_ = !sampler_->pass(budget);
    if (is_passing_) return false;
    const auto threads = static_cast<Time::rep>(sampler_->threads_in_pass());
    pass_due_ = steady_now() + std::max(kShortestPassPeriod, threads * kPassPeriodPerThread);
    return true;
  }

  // Dumps come at random times, lest they beat with a timer of the application's. Each rests for as long as
  // it took. False if it has more to do at once.
  bool dump(const StepBudget& budget) {
    if (!dump_began_) dump_began_ = steady_now();
    auto dump = dumper_->step(budget);
    if (!dump) return dumper_->next_step().kind != NextStep::Kind::kInTurn;
    const Time now = steady_now();
    const Time rest(std::uniform_int_distribution<Time::rep>(0, 2 * kMeanDumpPeriod.count())(random_));
    dump_due_ = now + std::max(rest, now - *std::exchange(dump_began_, std::nullopt));
    if (!*dump) {
      dump_problem_ = dump->problem();
      return true;
    }
    has_dump_ = true;
    builder_.add_dump(**dump, now - std::exchange(dumped_at_, now));
    return true;
  }

  std::optional<Time> process_cpu() const {
    const auto stat = process_->read_stat();
    return stat ? std::optional(stat->user + stat->system) : std::nullopt;
  }

  NextStep post(Result<StackProfile> profile) {
    result_->post({std::move(profile), process_->host->now()});
    return NextStep::none();
  }

  std::shared_ptr<const Process> process_;
  std::shared_ptr<HotSpotHandle> hotspot_;
  std::shared_ptr<LatestResult<StackProfile>> result_;
  ProfileKind kind_;
  Time duration_;
  Time period_;
  ProfileBuilder builder_;
  Stage stage_ = Stage::kOpening;
  Time started_{};
  std::optional<Time> cpu_at_start_;
  Time cpu_used_{};

  std::unique_ptr<hotspot::RunningStacks> stacks_;
  std::optional<ThreadSampler> sampler_;
  Time pass_due_{};
  bool is_passing_ = false;
  bool has_last_times_ = false;

  std::optional<ThreadDumper> dumper_;
  std::minstd_rand random_;
  Time dump_due_{};
  std::optional<Time> dump_began_;
  Time dumped_at_{};
  bool has_dump_ = false;
  std::optional<Problem> dump_problem_;
};

}  // namespace

std::unique_ptr<Task> make_profile_task(std::shared_ptr<const Process> process,
                                        std::shared_ptr<HotSpotHandle> hotspot, ProfileRequest request,
                                        std::shared_ptr<LatestResult<StackProfile>> result) {
  return std::make_unique<ProfileTask>(std::move(process), std::move(hotspot), request, std::move(result));
}

}  // namespace jvmpulse
