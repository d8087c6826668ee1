#include "sources/jvm/output/output_source.h"

#include <algorithm>

#include "sources/jvm/gclog/locate/output_log.h"

namespace jvmpulse {

Result<OutputReading> OutputSource::read() {
  constexpr std::chrono::seconds kBetweenLooksForRotation(3);
  if (process_->vm == Vm::kNone) return Problem{Reason::kNotAJvm, ""};
  const std::chrono::nanoseconds now = process_->host->now();
  OutputReading reading;
  if (!lacking_.empty() && search_.due(now)) find_files(reading);
  if (files_.empty()) return problem_;
  const bool looks_for_rotation = now >= next_look_for_rotation_;
  if (looks_for_rotation) next_look_for_rotation_ = now + kBetweenLooksForRotation;
  for (OutputFile& file : files_) {
    file.read(reading);
    if (looks_for_rotation) file.follow_rotation();
  }
  reading.has_both_streams = lacking_.empty();
  reading.path = files_.back().path();
  return reading;
}

void OutputSource::find_files(OutputReading& reading) {
  std::erase_if(lacking_, [&](int descriptor) {
    const Result<LocatedLog> log = find_output_log(process_, descriptor);
    const auto is_that_file = [&](const OutputFile& file) { return file.id() == log->open_file; };
    if (log && std::ranges::any_of(files_, is_that_file)) return true;
    auto file = log ? OutputFile::open(*log, reading) : log.problem();
    if (file) {
      files_.push_back(std::move(*file));
      return true;
    }
    problem_ = {Reason::kOutputNotInFile, file.problem().detail, file.problem().remedy};
    return false;
  });
}

}  // namespace jvmpulse
