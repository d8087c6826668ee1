#include "exporter/record/server_reader.h"

#include <pthread.h>

#include <condition_variable>
#include <ctime>
#include <future>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

#include "base/clock.h"
#include "exporter/record/record_view.h"

namespace jvmpulse {

// One reading of the file at a time. That bounds their memory, and the threads that a hanging disk can hold.
class ServerRecordReader::Turn {
 public:
  static constexpr Nanos kBetweenLooks = std::chrono::milliseconds(250);

  // False if the reading before it hangs.
  bool take() {
    std::unique_lock lock(mutex_);
    while (progress_at_) {
      if (has_stalled()) return false;
      freed_.wait_for(lock, kBetweenLooks);
    }
    progress_at_ = steady_now();
    return true;
  }

  // On the reading's own thread.
  void begin() {
    const std::scoped_lock lock(mutex_);
    if (::pthread_getcpuclockid(::pthread_self(), &cpu_clock_.emplace()) != 0) cpu_clock_.reset();
  }

  bool hangs() {
    const std::scoped_lock lock(mutex_);
    return progress_at_ && has_stalled();
  }

  void free() {
    const std::scoped_lock lock(mutex_);
    progress_at_.reset();
    cpu_clock_.reset();
    freed_.notify_all();
  }

 private:
  // One that still uses the CPU is only slow, as under a small quota.
  bool has_stalled() {
    timespec cpu{};
    if (cpu_clock_ && ::clock_gettime(*cpu_clock_, &cpu) == 0 &&
        std::exchange(cpu_nanos_, cpu.tv_nsec) != cpu.tv_nsec)
      progress_at_ = steady_now();
    return steady_now() - *progress_at_ >= RecordQueue::kPatience;
  }

  std::mutex mutex_;
  std::condition_variable freed_;
  std::optional<Nanos> progress_at_;  // empty while it is free
  std::optional<clockid_t> cpu_clock_;
  long cpu_nanos_ = 0;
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

// On a thread of its own, which is left behind if the disk hangs.
template <typename Question>
auto ServerRecordReader::answer_with_file(Question question, const RecordRows& memory) const {
  const auto hang = [&] { return RecordError(Reason::kBlocked, file_ + ": the disk does not answer"); };
  std::packaged_task<decltype(question(RecordView(nullptr)))()> reading([path = file_, memory, question] {
    const Database file = open_record_file(path);
    return question(RecordView(&file, memory));
  });
  auto result = reading.get_future();
  if (!turn_->take()) throw hang();
  try {
    std::thread([reading = std::move(reading), turn = turn_]() mutable {
      turn->begin();
      reading();
      turn->free();
    }).detach();
  } catch (const std::system_error&) {
    turn_->free();
    throw;
  }
  while (result.wait_for(Turn::kBetweenLooks) != std::future_status::ready) {
    if (turn_->hangs()) throw hang();
  }
  return result.get();
}

template <typename Question>
auto ServerRecordReader::answer(Question question, const RecordQuery* history) const {
  // In the order in which rows move, so that none is missed on its way.
  const RecordRows current = current_(history);
  RecordRows memory = queue_->rows();
  memory.put(current);
  try {
    if (may_read_file()) return answer_with_file(question, memory);
  } catch (const RecordError& error) {
    if (error.reason == Reason::kRecordDamaged || error.reason == Reason::kBlocked) queue_->suspect_damage();
    // Memory alone would pass for the whole record, unless the server already says that its disk has failed.
    if (error.reason != Reason::kNotFound && !queue_->health().problem) throw;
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
