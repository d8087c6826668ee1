#include "exporter/record/life_recorder.h"

#include <algorithm>
#include <cmath>

#include "exporter/views/status/target_history.h"

namespace jvmpulse {
namespace {

// Hundreds of JVMs that fall due together would overflow the queue.
constexpr std::size_t kBytesSavedInATick = std::size_t{256} << 10;

const std::vector<std::string_view>& charted_gauge_keys() {
  static const std::vector<std::string_view> kKeys = [] {
    std::vector<std::string_view> keys(kChartedGauges.size());
    std::ranges::transform(kChartedGauges, keys.begin(), &ChartedGauge::key);
    return keys;
  }();
  return kKeys;
}

RecordedHistory::Pauses recorded_pauses_of(const ReportedPause& pause, double at) {
  const float heap_after = pause.heap_after ? static_cast<float>(*pause.heap_after) : NAN;
  return {.at = at,
          .seconds = static_cast<float>(pause.duration.count()),
          .total_seconds = static_cast<float>(pause.duration.count() * static_cast<double>(pause.count)),
          .upper = static_cast<float>(pause.forecast.upper.value_or(NAN)),
          .heap_after = heap_after,
          .highest_heap_after = heap_after,
          .count = static_cast<std::uint32_t>(pause.count),
          .kind = std::string(name_of(pause.kind)),
          .cause = pause.cause};
}

}  // namespace

bool LifeRecorder::note(const Facts& facts, const Settings& settings, const Figures& figures,
                        RecordChanges& changes) {
  const bool is_renamed = was_seen() && life_.target != facts.target.name;
  add_to_history(facts, settings, figures, changes.rows);
  describe_life(facts, figures);
  const IncidentTracker::News news = incidents_.follow(life_, figures.findings, facts.now, changes.rows);
  const Severity worst = incidents_.worst_open().value_or(Severity::kInfo);

  picker_.note(life_.id, facts, settings, figures);
  if (news.worst) picker_.pick_at_opening(facts.now, changes.attachments);
  if (worst != Severity::kInfo) picker_.pick_while_open(facts.now, changes.attachments);

  const SavePace::Due due = pace_.at(
      facts.now, figures, {news.has_any || is_renamed, worst, changes.rows.bytes() > kBytesSavedInATick});
  if (due != SavePace::Due::kNothing) save(changes.rows);
  return due == SavePace::Due::kAll;
}

void LifeRecorder::describe_life(const Facts& facts, const Figures& figures) {
  const TargetIdentity& target = facts.target;
  life_.last_seen = to_seconds(facts.wall_time);
  life_.first_seen = was_seen() ? std::min(life_.first_seen, life_.last_seen) : life_.last_seen;
  life_.target = target.name;
  life_.pid = target.pid;
  life_.labels = target.labels;
  if (target.started_at) life_.started = to_seconds(*target.started_at);
  // A JVM that is ending no longer says what it is.
  if (!figures.jvm.vm.empty()) life_.vm = figures.jvm.vm;
  if (!figures.jvm.version.empty()) life_.version = figures.jvm.version;
  if (figures.jvm.gc.is_known()) life_.gc = figures.jvm.gc.name();
}

void LifeRecorder::add_to_history(const Facts& facts, const Settings& settings, const Figures& figures,
                                  RecordRows& rows) {
  const double time = to_seconds(facts.wall_time);
  // No chunk spans a jump of the wall clock.
  if (tail_ && (time < tail_->until || time > tail_->until + to_seconds(kHistoryLength))) save(rows);
  if (!tail_) tail_ = {HistoryMerger(to_seconds(std::max(kHistoryStep, settings.interval))), time, time};
  std::vector<float> values(kChartedGauges.size());
  std::ranges::transform(kChartedGauges, values.begin(), [&](const ChartedGauge& gauge) {
    return static_cast<float>(gauge.read(figures).value_or(NAN));
  });
  tail_->steps.add_sample(time, charted_gauge_keys(), values);
  tail_->until = time;

  const std::vector<ReportedPause>& pauses = figures.gc_forecasts.pauses;
  for (const ReportedPause& pause : pauses) {
    const auto age = age_of_pause(pause, pauses.back(), facts.wall_time);
    const double at = time - age.value_or(Seconds()).count();
    if (!age || (pause.from_backlog && at <= recorded_until_)) continue;
    tail_->steps.add(recorded_pauses_of(pause, at));
    tail_->since = std::min(tail_->since, at - pause.duration.count());
  }
}

void LifeRecorder::put_current(RecordRows& rows, bool with_history) const {
  if (!was_seen()) return;
  rows.put(life_);
  incidents_.put_open(rows);
  if (!tail_ || !with_history) return;
  rows.put(HistoryChunk{.id = chunk_id_of(life_.id, tail_->since),
                        .life = life_.id,
                        .since = tail_->since,
                        .until = tail_->until,
                        .encoded = encode_history(tail_->steps.merged())});
}

void LifeRecorder::save(RecordRows& rows) {
  put_current(rows, true);
  tail_.reset();
}

void LifeRecorder::stop(RecordChanges& changes) {
  picker_.pick_at_exit(changes.attachments);
  save(changes.rows);
}

void LifeRecorder::end(const TargetExit* exit, RecordChanges& changes) {
  life_.is_over = true;
  if (exit != nullptr) {
    life_.exit = {.time = std::max(to_seconds(exit->wall_time), life_.last_seen),
                  .reason = exit->reason,
                  .evidence = exit->evidence};
    picker_.pick_at_exit(changes.attachments);
  }
  incidents_.close_all(exit != nullptr ? IncidentEnd::kExit : IncidentEnd::kUnwatched,
                       life_.exit ? life_.exit->time : life_.last_seen, changes.rows);
  save(changes.rows);
}

}  // namespace jvmpulse
