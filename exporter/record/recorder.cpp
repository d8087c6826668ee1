#include "exporter/record/recorder.h"

#include <algorithm>
#include <system_error>
#include <utility>

#include "exporter/http/gzip.h"
#include "exporter/log.h"

namespace jvmpulse {
namespace {

constexpr double kShortestGap = 5;  // seconds
constexpr std::size_t kMostRenderings = 256;
constexpr std::size_t kMostStatesInMemory = 1024;

class AttachmentRendering final : public Task {
 public:
  AttachmentRendering(PickedAttachment picked, std::shared_ptr<RecordQueue> queue)
      : picked_(std::move(picked)), queue_(std::move(queue)) {}

  NextStep step(const StepBudget& /*budget*/) override {
    if (const auto json = picked_.make_json()) {
      RecordRows rows;
      rows.put(StoredAttachment{picked_.about, gzip(*json)});
      queue_->add(rows);
    } else {
      queue_->count_dropped_row();
    }
    return NextStep::none();
  }

 private:
  PickedAttachment picked_;
  std::shared_ptr<RecordQueue> queue_;
};

// A server saves some state whenever a life begins or ends, and when it stops.
std::optional<double> last_write_in(const RecordRows& unfinished) {
  std::optional<double> last;
  for (const auto& [id, life] : unfinished.lives) last = std::max(last.value_or(0), life->last_seen);
  for (const auto& [id, state] : unfinished.states) last = std::max(last.value_or(0), state->saved);
  return last;
}

std::string record_file_of(const RecordSettings& settings) {
  const std::string folder = settings.is_on ? settings.folder() : "";
  return folder.empty() ? "" : folder + '/' + std::string(kRecordFileName);
}

}  // namespace

Recorder::Recorder(const RecordSettings& settings, const TaskGroup& tasks)
    : tasks_(tasks), reader_(record_file_of(settings), queue_, [this](const RecordQuery* history) {
        return current_rows(history);
      }) {
  if (settings.is_on) writer_.emplace(settings, tasks, queue_);
}

std::optional<RecordHealth> Recorder::health() const {
  return writer_ ? std::optional(queue_->health()) : std::nullopt;
}

RecordRows Recorder::current_rows(const RecordQuery* history) const {
  const std::scoped_lock lock(mutex_);
  RecordRows rows = changes_.rows;
  for (const LifeRecorder& life : lives_) {
    life.put_current(rows, history != nullptr && (history->life.empty() || history->life == life.life().id) &&
                               (history->target.empty() || history->target == life.life().target));
  }
  return rows;
}

bool Recorder::recall() {
  std::optional<RecordRows> unfinished = queue_->take_unfinished();
  if (!unfinished) return false;
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(has_recalled_, true)) earlier_end_ = last_write_in(*unfinished);
  // What this server knows is newer.
  RecordRows known = changes_.rows;
  for (LifeRecorder& life : lives_) {
    life.put_current(known, false);
    life.save_soon();
    unfinished->states.erase(life.life().id);
  }
  known.states.clear();
  unfinished->remove_namesakes(known);
  // The file opened too late for these to go on.
  std::erase_if(unfinished->incidents, [&](const auto& entry) {
    if (unfinished->lives.contains(entry.second->life)) return false;
    changes_.rows.put(closed_incident(*entry.second, IncidentEnd::kUnwatched, 0));
    return true;
  });
  left_.put(*unfinished);
  return true;
}

LifeRecorder& Recorder::begin_life(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  const auto left = left_.lives.extract(id);
  LifeRecorder& life = lives_.emplace_back(left ? *left.mapped() : RecordedLife{.id = id});
  std::erase_if(left_.incidents, [&](const auto& entry) {
    if (entry.second->life == id) life.incidents().resume(*entry.second);
    return entry.second->life == id;
  });
  left_.states.erase(id);
  return life;
}

bool Recorder::note(LifeRecorder& life, const Facts& facts, const Settings& settings,
                    const Figures& figures) {
  const std::scoped_lock lock(mutex_);
  return life.note(facts, settings, figures, changes_);
}

void Recorder::end_life(LifeRecorder& life, const TargetExit* exit) {
  if (life.was_seen()) save_state(life.life().id, "");
  const std::scoped_lock lock(mutex_);
  life.end(exit, changes_);
  lives_.remove_if([&](const LifeRecorder& one) { return &one == &life; });
}

std::vector<Recorder::LeftLife> Recorder::left_lives() const {
  std::vector<LeftLife> all;
  for (const auto& [id, life] : left_.lives) {
    LeftLife& left = all.emplace_back(LeftLife{.life = *life});
    for (const auto& [incident_id, incident] : left_.incidents) {
      if (incident->life == id) left.incidents.push_back(*incident);
    }
  }
  return all;
}

void Recorder::end_left_life(const LeftLife& left, std::optional<RecordedExit> exit) {
  save_state(left.life.id, "");
  const std::scoped_lock lock(mutex_);
  for (const Incident& incident : left.incidents) {
    changes_.rows.put(closed_incident(incident, exit ? IncidentEnd::kExit : IncidentEnd::kUnwatched, 0));
    left_.incidents.erase(incident.id);
  }
  RecordedLife life = left.life;
  life.is_over = true;
  life.exit = std::move(exit);
  changes_.rows.put(std::move(life));
  left_.lives.erase(left.life.id);
  left_.states.erase(left.life.id);
}

const SavedState* Recorder::state(const std::string& id) const {
  const auto found = left_.states.find(id);
  return found == left_.states.end() ? nullptr : found->second.get();
}

const SavedState* Recorder::newest_state_under(const std::string& prefix) const {
  const SavedState* newest = nullptr;
  for (auto entry = left_.states.lower_bound(prefix);
       entry != left_.states.end() && entry->first.starts_with(prefix); ++entry) {
    if (newest == nullptr || entry->second->saved > newest->saved) newest = entry->second.get();
  }
  return newest;
}

void Recorder::save_state(const std::string& id, std::string bytes) {
  SavedState saved{id, time_, std::move(bytes)};
  if (id.starts_with(kServiceStatePrefix)) {
    left_.put(saved);
    forget_surplus_states();
  }
  const std::scoped_lock lock(mutex_);
  if (writer_) changes_.rows.put(std::move(saved));
}

void Recorder::forget_surplus_states() {
  while (left_.states.size() > kMostStatesInMemory)
    left_.states.erase(
        std::ranges::min_element(left_.states, {}, [](const auto& one) { return one.second->saved; }));
}

void Recorder::queue_changes() {
  AttachmentPicker::Picked picked;
  {
    const std::scoped_lock lock(mutex_);
    if (!changes_.rows.empty()) queue_->add(std::exchange(changes_.rows, {}));
    picked.swap(changes_.attachments);
  }
  renderings_.remove_if([](const TaskHandle& task) { return !task.is_running(); });
  for (PickedAttachment& one : picked) {
    try {
      if (renderings_.size() < kMostRenderings) {
        renderings_.push_back(tasks_.start(std::make_unique<AttachmentRendering>(std::move(one), queue_)));
        continue;
      }
    } catch (const std::system_error& error) {
      log_debug(std::string("an attachment found no thread: ") + error.what());
    }
    queue_->count_dropped_row();
  }
}

// A wall clock that leaps ahead would make the whole record expire. So it is believed only after a day.
double Recorder::age_clock(Nanos now, Nanos wall_time) {
  const Nanos lead = wall_time - now;
  if (!trusted_lead_ || lead < *trusted_lead_ + std::chrono::minutes(1) ||
      now - trusted_at_ > std::chrono::hours(24)) {
    trusted_lead_ = lead;
    trusted_at_ = now;
  }
  return to_seconds(now + *trusted_lead_);
}

void Recorder::begin_tick(Nanos now, Nanos wall_time) { time_ = age_clock(now, wall_time); }

void Recorder::end_tick() {
  if (!began_) began_ = time_;
  if (const auto since = std::exchange(earlier_end_, std::nullopt);
      since && *began_ - *since >= kShortestGap) {
    const std::scoped_lock lock(mutex_);
    changes_.rows.put(RecordGap{*since, *began_});
  }
  queue_changes();
  if (writer_) writer_->write_if_due(time_);
}

bool Recorder::finish() {
  if (!writer_) return true;
  const Nanos deadline = steady_now() + kLongestFinish;
  {
    const std::scoped_lock lock(mutex_);
    for (LifeRecorder& life : lives_) life.stop(changes_);
  }
  queue_->lift_limit();
  queue_changes();
  for (const TaskHandle& task : renderings_) task.wait_for(deadline - kLongestFinish * 2 / 3 - steady_now());
  return writer_->finish(deadline) && std::ranges::none_of(renderings_, &TaskHandle::is_running);
}

}  // namespace jvmpulse
