#include "sources/jvm/gclog/gc_log_reader.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "sources/jvm/gclog/event_lines.h"

namespace jvmpulse {

void GcLogReader::feed(std::string_view bytes) {
  splitter_.feed(bytes, batch_.losses.overlong_lines, [&](std::string_view line) { read_file_line(line); });
}

void GcLogReader::settle() { format_.settle(batch_); }

void GcLogReader::finish() {
  splitter_.finish([&](std::string_view line) { read_file_line(line); });
  while (const auto line = unwrapper_.take_unfinished()) read(*line);
  format_.finish(batch_);
  amid_record_ = false;
}

GcLogBatch GcLogReader::take() {
  GcLogBatch next;
  next.info = batch_.info;
  return std::exchange(batch_, std::move(next));
}

void GcLogReader::read_file_line(std::string_view file_line) {
  if (const auto line = unwrapper_.unwrap(file_line, amid_record_)) read(*line);
}

void GcLogReader::read(const LogLine& line) {
  if (!format_.read(line, batch_)) {
    if (const auto kind = read_out_of_memory_error(line.text)) note_out_of_memory(*kind, line);
  }
  amid_record_ = format_.is_amid_record();
}

// An application that has run out may say so thousands of times a second.
void GcLogReader::note_out_of_memory(OutOfMemoryKind kind, const LogLine& line) {
  constexpr Seconds kSameError{1};
  const auto received = line.wrapper_time();
  LogStamp stamp = format_.latest();
  if (received) {
    const bool has_both_clocks = stamp.uptime && stamp.time;
    if (has_both_clocks) *stamp.uptime += std::max(Seconds{}, *received - *stamp.time);
    stamp.time = received;
  }
  if (last_error_ && last_error_->kind == kind && last_error_->run == batch_.info.run &&
      std::chrono::abs(stamp.since(LogStamp::end_of(*last_error_)).value_or(Seconds{})) < kSameError) {
    return;
  }
  last_error_ = {.kind = kind, .end_uptime = stamp.uptime, .end_time = stamp.time, .run = batch_.info.run};
  batch_.out_of_memory.push_back(*last_error_);
}

}  // namespace jvmpulse
