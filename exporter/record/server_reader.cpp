#include "exporter/record/server_reader.h"

#include <condition_variable>
#include <future>
#include <mutex>
#include <thread>

#include "base/clock.h"
#include "exporter/record/record_view.h"

namespace jvmpulse {

// One reading of the file at a time. That bounds their memory, and the threads that a hanging disk can hold.
class ServerRecordReader::Turn {
 public:
  // False once the reading before has outlasted all patience.
  bool take() {
    std::unique_lock lock(mutex_);
    while (taken_at_) {
      const Nanos left = *taken_at_ + RecordQueue::kPatience - steady_now();
      if (left <= Nanos::zero()) return false;
      freed_.wait_for(lock, left);
    }
    taken_at_ = steady_now();
    return true;
  }

  void free() {
    const std::scoped_lock lock(mutex_);
    taken_at_.reset();
    freed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable freed_;
  std::optional<Nanos> taken_at_;
};

ServerRecordReader::ServerRecordReader(std::string file, std::shared_ptr<RecordQueue> queue,
                                       CurrentRows current)
    : file_(std::move(file)),
      queue_(std::move(queue)),
      current_(std::move(current)),
      turn_(std::make_shared<Turn>()) {}

// Another server's file would show each incident twice.
bool ServerRecordReader::may_read_file() const {
  const auto problem = queue_->health().problem;
  const Reason reason = problem ? problem->reason : Reason::kNone;
  return !file_.empty() && reason != Reason::kBlocked && reason != Reason::kRecordInUse &&
         reason != Reason::kRecordTooNew;
}

template <typename Question>
auto ServerRecordReader::answer(Question question, const RecordQuery* history) const {
  // In the order in which rows move, so that none is missed on its way.
  const RecordRows current = current_(history);
  RecordRows memory = queue_->rows();
  memory.put(current);
  if (may_read_file() && turn_->take()) {
    // On a thread of its own, which is left behind if the disk hangs.
    std::packaged_task<decltype(question(RecordView(nullptr)))()> reading([path = file_, memory, question] {
      const Database file = open_record_file(path);
      return question(RecordView(&file, memory));
    });
    auto result = reading.get_future();
    try {
      std::thread([reading = std::move(reading), turn = turn_]() mutable {
        reading();
        turn->free();
      }).detach();
      if (result.wait_for(RecordQueue::kPatience) == std::future_status::ready) return result.get();
    } catch (const std::system_error&) {
      turn_->free();
    } catch (const RecordError& error) {
      if (error.reason == Reason::kRecordDamaged) queue_->suspect_damage();
    }
  }
  return question(RecordView(nullptr, std::move(memory)));
}

RecordExtent ServerRecordReader::extent() const {
  const RecordQuery all;
  RecordExtent extent = answer([](const RecordView& view) { return view.extent(); }, &all);
  extent.is_live = true;
  return extent;
}

std::vector<RecordedLife> ServerRecordReader::lives(const RecordQuery& query) const {
  return answer([query](const RecordView& view) { return view.lives(query); });
}

std::vector<Incident> ServerRecordReader::incidents(const RecordQuery& query) const {
  return answer([query](const RecordView& view) { return view.incidents(query); });
}

std::optional<std::string> ServerRecordReader::attachment(const std::string& id) const {
  return answer([id](const RecordView& view) { return view.attachment(id); });
}

RecordedHistory ServerRecordReader::history(const RecordQuery& query, std::size_t most_steps) const {
  return answer([query, most_steps](const RecordView& view) { return view.history(query, most_steps); },
                &query);
}

}  // namespace jvmpulse
