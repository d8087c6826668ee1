#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "exporter/record/life_recorder.h"
#include "exporter/record/record_writer.h"
#include "exporter/record/server_reader.h"

namespace jvmpulse {

// A server's record. The tick tells it what happens, and never waits for the disk.
class Recorder {
 public:
  // How long finish() waits for the disk.
  static constexpr Nanos kLongestFinish = std::chrono::seconds(3);

  // What an earlier server was still watching, with its open incidents.
  struct LeftLife {
    RecordedLife life;
    std::vector<Incident> incidents;
  };

  // Opens the record, but waits no longer than RecordQueue::kPatience. One that is off stays in memory.
  Recorder(const RecordSettings& settings, const TaskGroup& tasks);

  // These two are for any thread.
  const RecordReader& reader() const { return reader_; }
  // Empty if the record is off.
  std::optional<RecordHealth> health() const;

  // The rest is for the tick.

  void begin_tick(Nanos now, Nanos wall_time);
  // Takes up what the file has left unfinished, if it was opened since the last call. Returns whether it was.
  bool recall();
  // Goes on with the life of this id, if an earlier server left one. It lasts until end_life().
  LifeRecorder& begin_life(const std::string& id);
  // Returns whether its collectors' state is due.
  bool note(LifeRecorder& life, const Facts& facts, const Settings& settings, const Figures& figures);
  void end_life(LifeRecorder& life, const TargetExit* exit);
  // Those that begin_life() has not been asked for.
  std::vector<LeftLife> left_lives() const;
  void end_left_life(const LeftLife& left, std::optional<RecordedExit> exit);

  // Null if there is none. That of a life is there until the life begins or ends.
  const SavedState* state(const std::string& id) const;
  const SavedState* newest_state_under(const std::string& prefix) const;
  void save_state(const std::string& id, std::string bytes);

  // All that was told in the tick goes into the record together.
  void end_tick();
  // False if something could not be written.
  bool finish();

 private:
  RecordRows current_rows(const RecordQuery* history) const;
  void queue_changes();
  void forget_surplus_states();
  double age_clock(Nanos now, Nanos wall_time);

  TaskGroup tasks_;
  std::shared_ptr<RecordQueue> queue_ = std::make_shared<RecordQueue>();
  std::optional<RecordWriter> writer_;
  ServerRecordReader reader_;
  mutable std::mutex mutex_;  // for these two
  std::list<LifeRecorder> lives_;
  RecordChanges changes_;
  RecordRows left_;  // and the states of services
  std::list<TaskHandle> renderings_;
  bool has_recalled_ = false;
  std::optional<double> earlier_end_;  // of the server before, until the gap is noted
  std::optional<double> began_;
  double time_ = 0;                    // as age_clock() has it
  std::optional<Nanos> trusted_lead_;  // of the wall clock over the monotonic one
  Nanos trusted_at_{};
};

}  // namespace jvmpulse
