#include "collectors/sources/gclog/locate/log_writer.h"

#include <algorithm>

#include "collectors/sources/gclog/locate/own_logs.h"
#include "collectors/sources/launch/jvm_options.h"

namespace jvmpulse {
namespace {

constexpr std::chrono::seconds kTimeToStart(30);
constexpr std::size_t kMaxRememberedLogs = 4096;

}  // namespace

LogWriter::LogWriter(std::shared_ptr<const Process> process)
    : process_(std::move(process)),
      options_(parse_log_options(read_jvm_options(*process_))),
      started_(started_at(*process_)) {}

LogClaim LogWriter::claim_on(const GivenLog& log) {
  const std::optional<std::string>& given = log.is_trace() ? options_.trace_file : options_.file;
  const bool names_it =
      given && std::any_of(log.members.begin(), log.members.end(), [&](const LogMember& member) {
        return is_named_by_option(*process_, *given, member.name);
      });
  if (holds_open(log)) return LogClaim::kHoldsOpen;
  // HotSpot keeps its log open, so one that has another is not the writer of this one.
  if (given && !files_are_closed_ && (process_->vm == Vm::kHotSpot || !names_it)) return LogClaim::kNone;
  // A log from before a JVM's start is another JVM's. Any other process can only be standing in for one.
  const bool is_jvm = process_->vm == Vm::kHotSpot || process_->vm == Vm::kOpenJ9;
  if (log.modified < started_ - kStartTimeError)
    return is_jvm || names_it ? LogClaim::kNone : LogClaim::kAtUsersWord;
  if (names_it)
    return split_path(*given).folder == log.files.folder ? LogClaim::kNamesPath : LogClaim::kNamesFile;
  const bool unseen = !given && (files_are_closed_ || options_.on_standard_stream);
  return unseen ? LogClaim::kPossible : LogClaim::kAtUsersWord;
}

std::optional<FileId> LogWriter::open_file_of(const GivenLog& log) const {
  if (!written_ || !*written_) return std::nullopt;
  for (const WrittenFile& file : **written_) {
    const auto is_open = [&](const LogMember& member) { return member.id == file.id; };
    if (std::any_of(log.members.begin(), log.members.end(), is_open)) return file.id;
  }
  return std::nullopt;
}

bool LogWriter::holds_open(const GivenLog& log) {
  if (not_held_.contains(log.key())) return false;
  if (!written_) {
    written_ = list_written_files(*process_);
    files_are_closed_ = !*written_;
  }
  if (open_file_of(log)) return true;
  if (not_held_.size() == kMaxRememberedLogs) not_held_.clear();
  // A log that was written a moment ago may have been rotated between our two looks.
  const FileTime now = std::chrono::system_clock::now();
  const bool is_named = options_.file || options_.trace_file;
  if (now > started_ + kTimeToStart && !(is_named && now < log.modified + std::chrono::milliseconds(100))) {
    not_held_.insert(log.key());
  }
  return false;
}

}  // namespace jvmpulse
