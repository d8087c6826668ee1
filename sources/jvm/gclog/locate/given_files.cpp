#include "sources/jvm/gclog/locate/given_files.h"

#include <glob.h>

#include <algorithm>
#include <filesystem>

#include "base/text.h"
#include "sources/jvm/gclog/locate/log_format.h"
#include "sources/jvm/gclog/tail/rotation.h"

namespace jvmpulse {
namespace {

bool has_wildcard(std::string_view text) { return text.find_first_of("*?[") != std::string_view::npos; }

// A path that exists is never taken for a pattern, whatever characters it holds.
bool is_literal_path(const std::string& pattern) {
  std::error_code unused;
  return pattern.find_first_of("*?[%") == std::string::npos || std::filesystem::exists(pattern, unused);
}

std::string escaped_for_glob(std::string_view path) {
  std::string glob;
  for (const char letter : path)
    glob += has_wildcard({&letter, 1}) || letter == '\\' ? std::string{'\\', letter} : std::string{letter};
  return glob;
}

}  // namespace

GivenFiles::GivenFiles(const std::string& pattern) : is_literal_(is_literal_path(pattern)) {
  std::error_code unused;
  pattern_ = std::filesystem::absolute(pattern, unused).string();
  if (auto root = Directory::open("/")) root_ = std::make_shared<const Directory>(std::move(*root));
}

Result<std::vector<GivenLog>> GivenFiles::find() {
  const auto paths = expand();
  if (!paths) return paths.problem();
  std::vector<GivenLog> logs;
  const Rotations rotations(*paths);
  for (const std::string& path : *paths) {
    const bool is_given_live = path == pattern_ && !path.ends_with(kCurrentSuffix);
    const std::string live(is_given_live ? path : rotations.live_name_of(path));
    const bool is_meant = !is_literal_ || path == pattern_ || live == pattern_;
    if (is_meant && !RotatedName::split(path).is_compressed) add_file(path, split_path(live).name, logs);
  }
  std::erase_if(formats_, [&](const auto& entry) {
    return !std::binary_search(paths->begin(), paths->end(), entry.first);
  });
  std::erase_if(logs, [](const GivenLog& log) { return log.format == GcLogFormat::kUnknown; });
  if (logs.empty()) return explain_no_log(*paths);
  drop_superseded(logs);
  return logs;
}

std::string GivenFiles::stem() const { return stem_of_log(split_path(pattern_).name); }

Result<std::vector<std::string>> GivenFiles::expand() const {
  if (!root_) return Problem{Reason::kPermissionDenied, "/ cannot be opened"};
  const std::string pattern = is_literal_ ? escaped_for_glob(pattern_) : glob_of_tokens(pattern_, "*");
  glob_t matches{};
  // NOLINTBEGIN(concurrency-mt-unsafe): unsafe only with GLOB_TILDE, or while the locale changes
  ::glob(pattern.c_str(), GLOB_NOSORT, nullptr, &matches);
  ::glob((pattern + ".[0-9]*").c_str(), GLOB_NOSORT | GLOB_APPEND, nullptr, &matches);
  // NOLINTEND(concurrency-mt-unsafe)
  std::vector<std::string> paths(matches.gl_pathv, matches.gl_pathv + matches.gl_pathc);
  ::globfree(&matches);
  std::sort(paths.begin(), paths.end());
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  if (paths.size() > kMaxMatches)
    return Problem{Reason::kTooLarge, pattern_ + ": more than 4096 files match"};
  return paths;
}

GcLogFormat GivenFiles::format_of(const std::string& path, std::uint64_t size) {
  Sniffed& known = formats_[path];
  if (known.format != GcLogFormat::kUnknown || known.size == size) return known.format;
  if (std::min(known.size, size) < kSniffedBytes) known.format = sniff_log_format(root_->open_file(path));
  // A file that was named outright may be the application's output, with GC lines far into it.
  if (known.format == GcLogFormat::kUnknown && is_literal_ && size > kSniffedBytes) {
    known.format = sniff_log_format(root_->open_file(path), size - kSniffedBytes);
  }
  known.size = size;
  return known.format;
}

void GivenFiles::add_file(const std::string& path, const std::string& live, std::vector<GivenLog>& logs) {
  const SplitPath split = split_path(path);
  LogFiles files{root_, split.folder, LogNames::written_as(live)};
  const auto member = files.find(split.name);
  if (!member) return;
  const GcLogFormat format = format_of(path, member->size);
  const LogNames ring = LogNames::of_openj9_file(split.name, false);
  if (format == GcLogFormat::kOpenJ9Xml && ring.live.empty()) files.names = ring;
  // Paths come sorted, so the files of one log are neighbours, or nearly so.
  auto log = std::find_if(logs.rbegin(), logs.rend(), [&](const GivenLog& known) {
    const LogNames& names = known.files.names;
    return known.files.folder == files.folder &&
           (names.live.empty() ? names.covers(split.name) : names == files.names);
  });
  if (log == logs.rend()) {
    const std::string stem = stem_of_log(files.names.live.empty() ? split.name : live);
    logs.push_back({.files = files, .format = format, .stem = folders_matched(path) + stem, .members = {}});
    log = logs.rbegin();
  }
  if (log->format == GcLogFormat::kUnknown) log->format = format;
  log->members.push_back(*member);
  log->modified = std::max(log->modified, member->modified);
}

// Under /logs/*/gc.log it is the folder that tells the logs apart.
std::string GivenFiles::folders_matched(const std::string& path) const {
  if (is_literal_) return "";
  std::string matched;
  const std::string globs = split_path(pattern_).folder;
  std::string_view rest_of_path = path;
  for (std::string_view rest = globs; !rest.empty();) {
    const std::string_view folder = next_field(rest_of_path, '/');
    if (has_wildcard(next_field(rest, '/'))) matched.append(folder).append("-");
  }
  return matched;
}

void GivenFiles::drop_superseded(std::vector<GivenLog>& logs) {
  std::map<std::string, FileTime> begun;
  std::map<std::pair<std::string, bool>, FileTime> latest_start;
  for (const GivenLog& log : logs) {
    // Remembered, because a ring forgets its beginning.
    const auto known = begun_.find(log.key());
    FileTime start = known == begun_.end() ? FileTime::max() : known->second;
    if (known == begun_.end()) {
      for (const LogMember& member : log.members) {
        start =
            std::min({start, member.modified, created_at(log.files.folder + member.name).value_or(start)});
      }
    }
    begun[log.key()] = start;
    FileTime& latest = latest_start.try_emplace({log.stem, log.is_trace()}, start).first->second;
    latest = std::max(latest, start);
  }
  begun_ = std::move(begun);
  std::erase_if(logs, [&](const GivenLog& log) {
    return log.modified < latest_start.at({log.stem, log.is_trace()});
  });
}

Problem GivenFiles::explain_no_log(const std::vector<std::string>& paths) const {
  if (paths.empty()) {
    const auto status = root_->status(pattern_);
    if (status.failed_with(Reason::kPermissionDenied))
      return {Reason::kGcLogUnreadable, status.problem().detail};
    return {Reason::kGcLogNotFound, "nothing matches " + pattern_};
  }
  const auto status = root_->status(paths.front());
  if (status && S_ISDIR(status->st_mode)) return {Reason::kGcLogNotFound, paths.front() + " is a folder"};
  const auto file = root_->open_file(paths.front());
  if (file && status && status->st_size == 0) return {Reason::kGcLogEmpty, paths.front()};
  if (file && paths.front().ends_with(".gz")) return {Reason::kNotAGcLog, paths.front() + " is compressed"};
  if (file) return {Reason::kNotAGcLog, "no file that matches " + pattern_ + " reads like a GC log so far"};
  if (file.failed_with(Reason::kNotRegularFile)) return {Reason::kGcLogIsPipe, file.problem().detail};
  if (file.failed_with(Reason::kPermissionDenied)) return {Reason::kGcLogUnreadable, file.problem().detail};
  return {Reason::kGcLogNotFound, file.problem().detail};
}

}  // namespace jvmpulse
