#include "exporter/record/record_queue.h"

#include <utility>

#include "base/clock.h"

namespace jvmpulse {

void RecordQueue::add(const RecordRows& rows) {
  const std::scoped_lock lock(mutex_);
  rows_.put(rows);
  if (unfinished_) unfinished_->remove_namesakes(rows);
  if (is_limited_) health_.dropped_rows += rows_.trim_to(kMostBytes);
}

void RecordQueue::lift_limit() {
  const std::scoped_lock lock(mutex_);
  is_limited_ = false;
}

bool RecordQueue::empty() const {
  const std::scoped_lock lock(mutex_);
  return rows_.empty();
}

RecordRows RecordQueue::rows() const {
  const std::scoped_lock lock(mutex_);
  return rows_;
}

RecordRows RecordQueue::most_urgent(std::size_t bytes) const {
  const std::scoped_lock lock(mutex_);
  return rows_.most_urgent(bytes);
}

void RecordQueue::confirm(const RecordRows& written, std::size_t left_out) {
  const std::scoped_lock lock(mutex_);
  rows_.remove_unchanged(written);
  health_.dropped_rows += left_out;
}

void RecordQueue::count_dropped_row() {
  const std::scoped_lock lock(mutex_);
  ++health_.dropped_rows;
}

void RecordQueue::offer_unfinished(RecordRows unfinished) {
  const std::scoped_lock lock(mutex_);
  // An older state of a service still adds to what is known of it.
  auto states = std::move(unfinished.states);
  unfinished.remove_namesakes(rows_);
  unfinished.states = std::move(states);
  unfinished_ = std::move(unfinished);
}

std::optional<RecordRows> RecordQueue::take_unfinished() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(unfinished_, std::nullopt);
}

void RecordQueue::begin_disk_use() {
  const std::scoped_lock lock(mutex_);
  in_use_since_ = steady_now();
}

void RecordQueue::end_disk_use(std::optional<std::int64_t> bytes) {
  const std::scoped_lock lock(mutex_);
  in_use_since_.reset();
  health_.bytes = bytes;
}

void RecordQueue::set_problem(std::optional<Problem> problem) {
  const std::scoped_lock lock(mutex_);
  health_.problem = std::move(problem);
}

void RecordQueue::note_damage(std::string detail) {
  const std::scoped_lock lock(mutex_);
  damage_ = std::move(detail);
  damage_shown_until_ = steady_now() + std::chrono::minutes(5);
}

RecordHealth RecordQueue::health() const {
  const std::scoped_lock lock(mutex_);
  RecordHealth health = health_;
  const Nanos now = steady_now();
  if (in_use_since_ && now - *in_use_since_ >= kPatience) {
    health.problem = {.reason = Reason::kBlocked,
                      .detail = "the record's disk does not answer",
                      .remedy = "Look for a hung file system, or choose another with --storage.path"};
  } else if (!health.problem && now < damage_shown_until_) {
    health.problem = {.reason = Reason::kRecordDamaged, .detail = damage_};
  }
  return health;
}

void RecordQueue::suspect_damage() {
  const std::scoped_lock lock(mutex_);
  is_damage_suspected_ = true;
}

bool RecordQueue::is_damage_suspected() const {
  const std::scoped_lock lock(mutex_);
  return is_damage_suspected_;
}

bool RecordQueue::take_suspicion() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(is_damage_suspected_, false);
}

}  // namespace jvmpulse
