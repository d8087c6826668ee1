#include "sources/jvm/gclog/locate/own_logs.h"

#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>
#include <span>
#include <utility>

#include "sources/jvm/gclog/locate/log_format.h"
#include "sources/jvm/gclog/locate/output_log.h"
#include "sources/jvm/launch/jvm_options.h"
#include "sources/jvm/launch/vm_detection.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kMaxSniffedFiles = 64;

std::vector<std::string> globs_of_option(const Process& process, const std::string& given) {
  const std::string name = split_path(given).name;
  const std::string pid = std::to_string(process.own_pid);
  // JDK 8 writes %p as "pid1234".
  return {glob_of_tokens(name, pid), glob_of_tokens(name, "pid" + pid)};
}

bool is_pipe_or_device(const Directory& root, const std::string& path) {
  if (const auto status = root.status(path)) return !S_ISREG(status->st_mode);
  const std::string target = root.read_link(path).optional().value_or(path);
  return target.starts_with("/dev/") || target.starts_with("/proc/");
}

std::string entry_of_descriptor(int descriptor) { return "fd/" + std::to_string(descriptor); }

}  // namespace

OwnLogFinder::OwnLogFinder(std::shared_ptr<const Process> process)
    : process_(std::move(process)),
      options_(parse_log_options(read_jvm_options(*process_), process_->vm == Vm::kOpenJ9)) {}

TargetLogs OwnLogFinder::find() {
  TargetLogs logs;
  auto root = process_->open_root();
  if (root) {
    Look look{std::make_shared<const Directory>(std::move(*root)),
              list_written_files(*process_).optional().value_or(std::vector<WrittenFile>())};
    std::erase_if(look.written, [](const WrittenFile& file) { return file.descriptor <= STDERR_FILENO; });
    logs = find_files(look);
  } else if (process_->vm != Vm::kNone) {
    logs.pauses = explain_refusal(*process_, root.problem());
  }
  const bool has_no_file = logs.pauses.failed_with(Reason::kNotRead);
  if (has_no_file)
    logs.pauses = process_->vm == Vm::kNone ? lack_of_jvm(*process_) : Problem{Reason::kNoGcLog, ""};
  const bool is_settled = logs.pauses || logs.pauses.failed_with(Reason::kJvmStarting);
  if (is_settled || process_->vm == Vm::kNone || !options_.on_standard_stream) return logs;
  auto output = find_output_log(process_, options_.standard_stream);
  if (output || has_no_file) logs.pauses = std::move(output);
  return logs;
}

bool OwnLogFinder::has_closed(const FileId& file) {
  return !descriptor_.is_open(*process_, file).value_or(true);
}

TargetLogs OwnLogFinder::find_files(const Look& look) {
  TargetLogs logs;
  if (options_.file) logs.pauses = find_open(look, *options_.file, options_.ring);
  if (options_.trace_file) logs.trace = find_open(look, *options_.trace_file, false);
  if (!logs.pauses) add_by_content(look, logs);
  if (options_.file && !logs.pauses) logs.pauses = find_by_name(look, *options_.file, options_.ring);
  if (options_.trace_file && !logs.trace) logs.trace = find_by_name(look, *options_.trace_file, false);
  return logs;
}

Result<LocatedLog> OwnLogFinder::find_open(const Look& look, const std::string& given, bool ring) const {
  const std::string path = absolute_path(*process_, given);
  const auto status = look.root->status(path);
  const WrittenFile* found = nullptr;
  for (const WrittenFile& file : look.written) {
    const bool is_that_file = status && id_of(*status) == file.id;
    if (is_that_file || is_named_by_option(*process_, path, split_path(file.path).name)) found = &file;
    if (is_that_file) break;
  }
  if (found == nullptr) return Problem{};
  return held(look, *found, names_of(path, split_path(found->path).name, ring));
}

Result<LocatedLog> OwnLogFinder::find_by_name(const Look& look, const std::string& given, bool ring) const {
  const Directory& root = *look.root;
  const std::string path = absolute_path(*process_, given);
  if (is_pipe_or_device(root, path))
    return Problem{Reason::kGcLogIsPipe, root.path_of(path) + " is not a regular file"};
  // Meanwhile another JVM's log may match its options.
  const FileTime started = started_at(*process_);
  if (std::chrono::system_clock::now() < started + kTimeToBeginLog) return Problem{Reason::kJvmStarting, ""};

  const std::string folder = split_path(path).folder;
  const auto names = root.list(folder);
  if (!names) return explain_refusal(*process_, names.problem());
  std::optional<LogNames> found;
  for (const std::string& name : *names) {
    if (!is_named_by_option(*process_, path, name)) continue;
    const auto status = root.status(folder + name);
    if (!status || modified_at(*status) < started - kStartTimeError) continue;
    if (found && !found->covers(name))
      return Problem{Reason::kGcLogAmbiguous, "several logs match " + root.path_of(path)};
    if (!found) found = names_of(path, name, ring);
  }
  if (!found)
    return Problem{Reason::kGcLogNotWritten, root.path_of(path) + " has not been written by this JVM"};
  return LocatedLog{.files = {look.root, folder, std::move(*found)}, .writer_started = started};
}

void OwnLogFinder::add_by_content(const Look& look, TargetLogs& logs) {
  const std::vector<WrittenFile> known = std::exchange(other_files_, {});
  for (const WrittenFile& file :
       std::span(look.written).first(std::min(look.written.size(), kMaxSniffedFiles))) {
    const auto is_that_file = [&](const WrittenFile& one) {
      return one.id == file.id && one.path == file.path;
    };
    // -Xloggc:/dev/stdout opens the output a second time.
    if (std::any_of(known.begin(), known.end(), is_that_file) ||
        is_open_as(*process_, options_.standard_stream, file.id)) {
      other_files_.push_back(file);
      continue;
    }
    const std::string entry = entry_of_descriptor(file.descriptor);
    const auto status = process_->directory.status(entry);
    const GcLogFormat format = sniff_log_format(process_->directory.open_file(entry));
    if (format == GcLogFormat::kUnknown) {
      if (status && std::cmp_greater_equal(status->st_size, kSniffedBytes)) other_files_.push_back(file);
      continue;
    }
    Result<LocatedLog>& log = format == GcLogFormat::kOpenJ9Tgc ? logs.trace : logs.pauses;
    if (log) continue;
    const std::string name = split_path(file.path).name;
    log = held(look, file,
               format == GcLogFormat::kOpenJ9Xml ? LogNames::of_openj9_file(name, false)
               : name.ends_with(kCurrentSuffix)  ? LogNames::of_hotspot_file(name)
                                                 : LogNames::written_as(name));
  }
}

LogNames OwnLogFinder::names_of(const std::string& path, const std::string& name, bool ring) const {
  if (ring) return LogNames::of_openj9_file(name, true);
  const LogNames rotated = LogNames::of_hotspot_file(name);
  const auto globs = globs_of_option(*process_, path);
  const bool is_rotated = std::any_of(globs.begin(), globs.end(), [&](const std::string& glob) {
    return ::fnmatch(glob.c_str(), rotated.live.c_str(), 0) == 0;
  });
  return is_rotated ? rotated : LogNames::written_as(name);
}

LocatedLog OwnLogFinder::held(const Look& look, const WrittenFile& file, LogNames names) const {
  return {.files = {look.root, split_path(file.path).folder, std::move(names)},
          .writer_started = started_at(*process_),
          .open_file = file.id,
          .writer = process_,
          .held_descriptor = file.deleted ? std::optional(file.descriptor) : std::nullopt};
}

bool is_named_by_option(const Process& process, const std::string& given, const std::string& name) {
  const auto globs = globs_of_option(process, given);
  return std::any_of(globs.begin(), globs.end(),
                     [&](const std::string& glob) { return names_log_file(glob, name); });
}

}  // namespace jvmpulse
