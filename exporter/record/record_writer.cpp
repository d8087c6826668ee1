#include "exporter/record/record_writer.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <system_error>
#include <utility>

#include "base/text.h"
#include "exporter/log.h"
#include "exporter/record/record_store.h"

namespace jvmpulse {

// Only one task at a time uses it, and the tick only while there is none.
class RecordWriter::Disk {
 public:
  Disk(RecordSettings settings, std::shared_ptr<RecordQueue> queue)
      : settings_(std::move(settings)), queue_(std::move(queue)) {}

  // These two at any time.
  void set_time(double time) { time_ = time; }
  void skip_upkeep() { skips_upkeep_ = true; }

  bool has_work() const {
    return steady_now() >= retry_at_ &&
           (!store_ || !queue_->empty() || is_upkeep_due() || queue_->is_damage_suspected());
  }

  NextStep step(Goal goal) {
    queue_->begin_disk_use();
    NextStep next = NextStep::none();
    try {
      next = work(goal);
    } catch (const RecordError& error) {
      fail(error.reason, error.what());
    } catch (const std::exception& error) {
      fail(Reason::kInternalError, error.what());
    }
    queue_->end_disk_use(store_ ? std::optional(store_->bytes()) : std::nullopt);
    return next;
  }

 private:
  static constexpr Nanos kFirstRetry = std::chrono::seconds(1);
  static constexpr Nanos kLongestRetry = std::chrono::seconds(15);
  static constexpr double kLongestBetweenUpkeeps = 600;

  bool is_upkeep_due() const {
    return std::abs(time_ - kept_up_at_) >=
           std::min(kLongestBetweenUpkeeps, to_seconds(settings_.retention) / 10);
  }

  NextStep work(Goal goal) {
    if (store_ && store_->has_lost_file()) store_.reset();
    if (!store_) open();
    if (goal == Goal::kOpen) return NextStep::none();
    if (const RecordRows rows = queue_->most_urgent(store_->batch_bytes()); !rows.empty()) {
      queue_->confirm(rows, store_->write(rows));
      return NextStep::after({});
    }
    if (std::exchange(retry_wait_, kFirstRetry) != kFirstRetry) {
      queue_->set_problem(std::nullopt);
      log_info("the record is being written to " + printable(settings_.folder()));
    }
    if (goal == Goal::kClose) {
      store_.reset();
      return NextStep::none();
    }
    if (queue_->take_suspicion()) store_->check();
    if (skips_upkeep_ || !is_upkeep_due()) return NextStep::none();
    if (store_->keep_up(time_)) return NextStep::in_turn();
    kept_up_at_ = time_;
    return NextStep::none();
  }

  void open() {
    const std::string met = std::exchange(damage_, {});
    store_.emplace(settings_, met);
    // The log has had the damage itself already, and takes each reason only once.
    if (!met.empty()) log_warning(printable(store_->damage()));
    if (!store_->damage().empty()) queue_->note_damage(store_->damage());
    queue_->offer_unfinished(store_->take_unfinished());
  }

  void fail(Reason reason, const std::string& detail) {
    const bool was_open = store_.has_value();
    store_.reset();
    Problem problem{.reason = reason, .detail = detail};
    if (reason == Reason::kRecordDamaged) {
      if (was_open) damage_ = detail;
    } else if (describe(reason).remedy.empty() || reason == Reason::kNotRegularFile ||
               reason == Reason::kReadError) {
      problem.remedy = "Look at the record's folder, or choose another with --storage.path";
    }
    queue_->set_problem(std::move(problem));
    retry_at_ = steady_now() + retry_wait_;
    retry_wait_ = std::min(2 * retry_wait_, kLongestRetry);
  }

  const RecordSettings settings_;
  const std::shared_ptr<RecordQueue> queue_;
  std::atomic<double> time_ = 0;
  std::atomic<bool> skips_upkeep_ = false;
  std::optional<RecordStore> store_;
  std::string damage_;  // for which the file is to be set aside
  double kept_up_at_ = 0;
  Nanos retry_at_{};
  Nanos retry_wait_ = kFirstRetry;
};

class RecordWriter::Steps final : public Task {
 public:
  Steps(std::shared_ptr<Disk> disk, Goal goal) : disk_(std::move(disk)), goal_(goal) {}

  NextStep step(const StepBudget& /*budget*/) override { return disk_->step(goal_); }

 private:
  std::shared_ptr<Disk> disk_;
  Goal goal_;
};

RecordWriter::RecordWriter(const RecordSettings& settings, TaskGroup tasks,
                           std::shared_ptr<RecordQueue> queue)
    : tasks_(std::move(tasks)), queue_(std::move(queue)), disk_(std::make_shared<Disk>(settings, queue_)) {
  start(Goal::kOpen);
  task_.wait_for(RecordQueue::kPatience);
}

void RecordWriter::start(Goal goal) try {
  task_ = tasks_.start_timer(std::make_unique<Steps>(disk_, goal), {});
} catch (const std::system_error& error) {
  log_debug(std::string("the record waits for a thread: ") + error.what());
}

void RecordWriter::write_if_due(double time) {
  disk_->set_time(time);
  if (!task_.is_running() && disk_->has_work()) start(Goal::kWrite);
}

bool RecordWriter::finish(Nanos deadline) {
  // It may be in the midst of a long upkeep.
  disk_->skip_upkeep();
  task_.wait_for(deadline - steady_now());
  if (!task_.is_running()) {
    start(Goal::kClose);
    task_.wait_for(deadline - steady_now());
  }
  return queue_->empty() && !task_.is_running();
}

}  // namespace jvmpulse
