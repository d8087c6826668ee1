#include "sources/jvm/gclog/gc_log_reader.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace jvmpulse {

void GcLogReader::feed(std::string_view bytes) {
  splitter_.feed(bytes, batch_.losses.overlong_lines, [&](std::string_view line) { read_file_line(line); });
}

void GcLogReader::settle() { format_.settle(batch_); }

void GcLogReader::finish() {
  splitter_.finish([&](std::string_view line) { read_file_line(line); });
  while (const auto line = unwrapper_.take_unfinished()) read(*line);
  format_.finish(batch_);
  order_unstamped_events();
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
    if (const auto error = errors_.read(line.text)) note_out_of_memory(*error, line);
  }
  amid_record_ = format_.is_amid_record() || errors_.awaits_frame();
  order_unstamped_events();
}

void GcLogReader::order_unstamped_events() {
  const auto order = [this](auto& events) {
    for (auto event = events.rbegin(); event != events.rend(); ++event) {
      if (event->end_uptime || event->end_time || event->pauses_before) return;
      event->pauses_before = batch_.pauses.size() + (format_.holds_pause() ? 1 : 0);
    }
  };
  order(batch_.stalls);
  order(batch_.cycles);
  order(batch_.out_of_memory);
}

void GcLogReader::note_out_of_memory(OutOfMemory error, const LogLine& line) {
  format_.settle(batch_);  // The pause that led to the error comes before it, and gives it its time.
  const auto received = line.wrapper_time();
  LogStamp stamp = format_.latest();
  if (received) {
    const bool has_both_clocks = stamp.uptime && stamp.time;
    if (has_both_clocks) *stamp.uptime += std::max(Seconds{}, *received - *stamp.time);
    stamp.time = received;
  }
  stamp.mark_end_of(error);
  error.run = batch_.info.run;
  add_unless_repeated(error, batch_.out_of_memory);
}

}  // namespace jvmpulse
