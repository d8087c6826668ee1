#include "sources/jvm/output/output_file.h"

#include <algorithm>
#include <array>
#include <string>

namespace jvmpulse {
namespace {

Result<File> open_output(const LocatedLog& log) {
  return log.held_descriptor ? log.writer->directory.open_file("fd/" + std::to_string(*log.held_descriptor))
                             : log.files.root->open_file(log.files.folder + log.files.names.live);
}

Result<struct stat> status_of_output(const LocatedLog& log) {
  return log.held_descriptor ? log.writer->directory.status("fd/" + std::to_string(*log.held_descriptor))
                             : log.files.root->status(log.files.folder + log.files.names.live);
}

}  // namespace

Result<OutputFile> OutputFile::open(const LocatedLog& log, OutputReading& reading) {
  auto file = open_output(log);
  const auto status = file ? file->status() : file.problem();
  if (!status) return status.problem();
  OutputFile output(log, std::move(*file), id_of(*status));
  output.read_backlog(*status, reading);
  return output;
}

void OutputFile::read_backlog(const struct stat& status, OutputReading& reading) {
  constexpr std::chrono::seconds kTimeToLaunch(1);
  const FileTime started = log_.writer_started.value_or(FileTime());
  if (modified_at(status) < started - kStartTimeError)
    return tail_.skip_to(static_cast<std::uint64_t>(status.st_size));
  std::vector<OutOfMemory> errors;
  scan(kBacklogBytes, errors);
  const bool is_its_own = created_at(tail_.file().path()) > started - kTimeToLaunch;
  for (OutOfMemory& error : errors) {
    if (error.end_time && *error.end_time < started.time_since_epoch()) continue;
    // The JVM before this one may have died of it.
    if (!error.end_time && !is_its_own) error.form = ErrorForm::kQuoted;
    reading.backlog.push_back(error);
  }
  if (!errors.empty()) {
    reading.backlog_written_at = std::max<Seconds>(reading.backlog_written_at.value_or(Seconds{}),
                                                   modified_at(status).time_since_epoch());
  }
}

void OutputFile::read(OutputReading& reading) { scan(kBytesPerReading, reading.errors); }

void OutputFile::follow_rotation() {
  const auto status = status_of_output(log_);
  if (!status || id_of(*status) == id_) return;
  auto file = open_output(log_);
  if (!file) return;
  tail_ = LogTail(std::move(*file), {});
  id_ = id_of(*status);
}

void OutputFile::scan(std::uint64_t most_bytes, std::vector<OutOfMemory>& errors) {
  const auto status = tail_.file().status();
  if (!status) return;
  const auto size = static_cast<std::uint64_t>(status->st_size);
  if (size == tail_.position().offset) return;
  if (!tail_.is_intact()) tail_.move_to(0);
  if (size > tail_.position().offset + most_bytes) tail_.skip_to(size - most_bytes);
  std::array<char, 32768> buffer;
  std::uint64_t overlong_lines = 0;
  while (tail_.position().offset < size) {
    const auto step = tail_.read(buffer);
    if (!step || step->scanned == 0) return;
    splitter_.feed(step->bytes, overlong_lines, [&](std::string_view line) { read_line(line, errors); });
  }
}

void OutputFile::read_line(std::string_view file_line, std::vector<OutOfMemory>& errors) {
  const auto line = unwrapper_.unwrap(file_line, errors_.awaits_frame());
  auto error = line ? errors_.read(line->text) : std::nullopt;
  if (!line || !error) return;
  error->end_time = line->wrapper_time();
  add_unless_repeated(*error, errors);
}

}  // namespace jvmpulse
