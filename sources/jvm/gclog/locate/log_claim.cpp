#include "sources/jvm/gclog/locate/log_claim.h"

#include <algorithm>
#include <utility>

#include "sources/jvm/gclog/locate/output_log.h"
#include "sources/jvm/gclog/locate/own_logs.h"
#include "sources/jvm/launch/jvm_options.h"

namespace jvmpulse {

LogEvidence::LogEvidence(std::shared_ptr<const Process> process, bool chosen_by_user)
    : process_(std::move(process)),
      chosen_by_user_(chosen_by_user),
      options_(parse_log_options(read_jvm_options(*process_), process_->vm == Vm::kOpenJ9)),
      written_(list_written_files(*process_)),
      output_(find_output_log(process_, options_.standard_stream)) {}

LogClaim LogEvidence::claim_on(const GivenLog& log) const {
  if (is_its_output(log) || open_file_of(log)) return LogClaim::kWrites;
  const std::optional<std::string>& given = log.is_trace() ? options_.trace_file : options_.file;
  const bool names_it = given && std::any_of(log.members.begin(), log.members.end(), [&](const auto& member) {
                          return is_named_by_option(*process_, *given, member.name);
                        });
  // HotSpot keeps its log open, so one that has another is not the writer of this one.
  if (given && written_ && (process_->vm == Vm::kHotSpot || !names_it)) return LogClaim::kNone;
  // A log from before a JVM's start is another JVM's. Any other process can only be standing in for one.
  const bool is_jvm = process_->vm == Vm::kHotSpot || process_->vm == Vm::kOpenJ9;
  if ((is_jvm || names_it) && log.modified < started_at(*process_) - kStartTimeError) return LogClaim::kNone;
  if (names_it)
    return split_path(*given).folder == log.files.folder ? LogClaim::kNamesPath : LogClaim::kNamesFile;
  const bool may_write_unseen = !given && (!written_ || options_.on_standard_stream);
  return chosen_by_user_ || may_write_unseen ? LogClaim::kMayWrite : LogClaim::kNone;
}

LocatedLog LogEvidence::locate(const GivenLog& log) const {
  if (is_its_output(log)) return *output_;
  LocatedLog located{.files = log.files, .open_file = open_file_of(log)};
  if (claim_on(log) > LogClaim::kMayWrite) located.writer_started = started_at(*process_);
  if (located.open_file) located.writer = process_;
  return located;
}

bool LogEvidence::is_its_output(const GivenLog& log) const {
  return output_ && output_->open_file && log.includes(*output_->open_file);
}

std::optional<FileId> LogEvidence::open_file_of(const GivenLog& log) const {
  if (!written_) return std::nullopt;
  const auto found = std::find_if(written_->begin(), written_->end(),
                                  [&](const WrittenFile& file) { return log.includes(file.id); });
  return found == written_->end() ? std::nullopt : std::optional(found->id);
}

}  // namespace jvmpulse
