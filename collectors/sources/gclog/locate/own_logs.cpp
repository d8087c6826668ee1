#include "collectors/sources/gclog/locate/own_logs.h"

#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>

#include "collectors/sources/gclog/locate/log_format.h"
#include "collectors/sources/gclog/locate/log_options.h"
#include "collectors/sources/launch/jvm_options.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kMaxSniffedFiles = 64;
// A JVM that is younger may not have opened its log yet, while another JVM's log matches its options.
constexpr std::chrono::seconds kTimeToOpenLog(1);

std::vector<std::string> globs_of_option(const Process& process, const std::string& given) {
  const std::string name = split_path(given).name;
  const std::string pid = std::to_string(process.own_pid);
  // JDK 8 writes %p as "pid1234".
  return {glob_of_tokens(name, pid), glob_of_tokens(name, "pid" + pid)};
}

class OwnLogFinder {
 public:
  OwnLogFinder(std::shared_ptr<const Process> process, Directory root)
      : process_(std::move(process)),
        root_(std::make_shared<const Directory>(std::move(root))),
        options_(parse_log_options(read_jvm_options(*process_))),
        started_(started_at(*process_)),
        written_(list_written_files(*process_)) {
    if (written_)
      std::erase_if(*written_, [](const WrittenFile& file) { return file.descriptor <= STDERR_FILENO; });
  }

  TargetLogs find() const {
    TargetLogs logs;
    if (options_.file) logs.pauses = find_named(*options_.file, options_.ring);
    if (options_.trace_file) logs.trace = find_named(*options_.trace_file, false);
    if (!logs.pauses && written_) add_by_content(logs);
    if (!logs.pauses && !options_.file) logs.pauses = explain_absence();
    return logs;
  }

 private:
  Result<LocatedLog> find_named(const std::string& given, bool ring) const {
    const std::string path = absolute_path(*process_, given);
    if (const WrittenFile* file = find_open(path))
      return held(*file, names_of(path, split_path(file->path).name, ring));
    const auto status = root_->status(path);
    if (status ? !S_ISREG(status->st_mode) : leads_to_descriptor(path)) {
      return Problem{Reason::kGcLogIsPipe, root_->path_of(path) + " is not a regular file"};
    }
    if (std::chrono::system_clock::now() < started_ + kTimeToOpenLog)
      return Problem{Reason::kJvmStarting, ""};
    return find_by_name(path, ring);
  }

  const WrittenFile* find_open(const std::string& path) const {
    if (!written_) return nullptr;
    const auto status = root_->status(path);
    const WrittenFile* found = nullptr;
    for (const WrittenFile& file : *written_) {
      if (status && id_of(*status) == file.id) return &file;
      if (is_named_by_option(*process_, path, split_path(file.path).name)) found = &file;
    }
    return found;
  }

  bool leads_to_descriptor(const std::string& path) const {
    const std::string target = root_->read_link(path).optional().value_or(path);
    return target.starts_with("/dev/") || target.starts_with("/proc/");
  }

  Result<LocatedLog> find_by_name(const std::string& path, bool ring) const {
    const std::string folder = split_path(path).folder;
    const auto names = root_->list(folder);
    if (!names) return explain_refusal(*process_, names.problem());
    std::optional<LogNames> found;
    for (const std::string& name : *names) {
      if (!is_named_by_option(*process_, path, name)) continue;
      const auto status = root_->status(folder + name);
      if (!status || modified_at(*status) < started_ - kStartTimeError) continue;
      if (found && !found->covers(name)) {
        return Problem{Reason::kGcLogAmbiguous, "several logs match " + root_->path_of(path)};
      }
      if (!found) found = names_of(path, name, ring);
    }
    if (!found)
      return Problem{Reason::kGcLogNotWritten, root_->path_of(path) + " has not been written by this JVM"};
    return located(folder, std::move(*found));
  }

  void add_by_content(TargetLogs& logs) const {
    for (const WrittenFile& file : std::span(*written_).first(std::min(written_->size(), kMaxSniffedFiles))) {
      const GcLogFormat format =
          sniff_log_format(process_->directory.open_file("fd/" + std::to_string(file.descriptor)));
      Result<LocatedLog>& log = format == GcLogFormat::kOpenJ9Tgc ? logs.trace : logs.pauses;
      if (format == GcLogFormat::kUnknown || log) continue;
      const std::string name = split_path(file.path).name;
      log = held(file, format == GcLogFormat::kOpenJ9Xml ? LogNames::of_openj9_file(name, false)
                       : name.ends_with(kCurrentSuffix)  ? LogNames::of_hotspot_file(name)
                                                         : LogNames::written_as(name));
    }
  }

  LogNames names_of(const std::string& path, const std::string& name, bool ring) const {
    if (ring) return LogNames::of_openj9_file(name, true);
    const LogNames rotated = LogNames::of_hotspot_file(name);
    const auto globs = globs_of_option(*process_, path);
    const bool is_rotated = std::any_of(globs.begin(), globs.end(), [&](const std::string& glob) {
      return ::fnmatch(glob.c_str(), rotated.live.c_str(), 0) == 0;
    });
    return is_rotated ? rotated : LogNames::written_as(name);
  }

  LocatedLog located(const std::string& folder, LogNames names) const {
    return {.files = {root_, folder, std::move(names)},
            .writer_started = started_,
            .open_file = {},
            .holder = {}};
  }

  LocatedLog held(const WrittenFile& file, LogNames names) const {
    LocatedLog log = located(split_path(file.path).folder, std::move(names));
    log.open_file = file.id;
    if (file.deleted) {
      log.holder = process_;
      log.held_descriptor = file.descriptor;
    }
    return log;
  }

  Problem explain_absence() const {
    if (process_->vm == Vm::kNone) return {Reason::kNotAJvm, ""};
    if (!options_.on_standard_stream) return {Reason::kNoGcLog, ""};
    const auto output = process_->directory.status("fd/1");
    const auto path = process_->directory.read_link("fd/1");
    if (!output || !S_ISREG(output->st_mode) || !path) return {Reason::kGcLogOnStdout, ""};
    return {Reason::kGcLogOnStdout,
            "its standard output is the file " + *path + ", which --gc-log can follow"};
  }

  std::shared_ptr<const Process> process_;
  std::shared_ptr<const Directory> root_;
  LogOptions options_;
  FileTime started_;
  Result<std::vector<WrittenFile>> written_;
};

}  // namespace

TargetLogs find_own_logs(const std::shared_ptr<const Process>& process) {
  auto root = process->open_root();
  if (root) return OwnLogFinder(process, std::move(*root)).find();
  const bool is_jvm = process->vm != Vm::kNone;
  return {.pauses = is_jvm ? explain_refusal(*process, root.problem()) : Problem{Reason::kNotAJvm, ""},
          .trace = {}};
}

bool is_named_by_option(const Process& process, const std::string& given, const std::string& name) {
  const auto globs = globs_of_option(process, given);
  return std::any_of(globs.begin(), globs.end(),
                     [&](const std::string& glob) { return names_log_file(glob, name); });
}

}  // namespace jvmpulse
