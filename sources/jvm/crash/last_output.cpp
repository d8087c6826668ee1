#include "sources/jvm/crash/last_output.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/text.h"
#include "sources/jvm/gclog/locate/output_log.h"
#include "sources/linux/proc/process_files.h"

namespace jvmpulse {
namespace {

Result<File> open_by_absolute_path(const std::string& path) {
  const auto machine = Directory::open("/");
  return machine ? machine->open_file(path) : machine.problem();
}

OutputSigns signs_in_output(const std::string& text, int own_pid) {
  // A line begins after the prefix of CRI or of Docker, which also escapes the quotes.
  static const RE2 kMainThread(
      R"((?m)(?:^|stderr [FP] |"log":")(?:Exception in thread \\?"main\\?" \S*OutOf\w*MemoryError|)"
      R"(Exception: java\.lang\.OutOfMemoryError thrown from the UncaughtExceptionHandler in thread \\?"main\\?"))",
      RE2::Latin1);
  return {.has_text = !trim(text).empty(),
          .out_of_memory = contains(text, "OutOfMemoryError") || contains(text, "OutOfDirectMemoryError"),
          .about_heap = contains(text, "OutOfMemoryError: Java heap space") ||
                        contains(text, "OutOfMemoryError: GC overhead"),
          .ended_main_thread = RE2::PartialMatch(text, kMainThread),
          .aborted_for_it = contains(text, "Aborting due to java.lang.OutOfMemoryError") ||
                            contains(text, "fatal error: OutOfMemory encountered"),
          .crash_report = contains(text, "the Java Runtime Environment") &&
                          contains(text, fmt::format(", pid={}, tid=", own_pid))};
}

}  // namespace

LastOutput::LastOutput(const Process& process) {
  std::optional<FileId> known;
  for (const char* entry : {"fd/2", "fd/1"}) {
    Stream stream{.held = process.directory.open_file(entry)};
    const auto status = stream.held ? stream.held->status() : stream.held.problem();
    if (!status || id_of(*status) == known) continue;
    known = id_of(*status);
    streams_.push_back(std::move(stream));
  }
  if (streams_.empty() && !process.container.container_id.empty())
    seek_container_log_until_ = process.host->now() + kLastMoments;
}

void LastOutput::note_alive(const Process& process) {
  const auto now = process.host->now();
  if (seek_container_log_until_) {
    const auto machine = Directory::open("/");
    const auto path =
        machine ? find_container_log(*machine, process.host->logs_path, process.container.container_id)
                : machine.problem();
    if (path) streams_.push_back({.path = *path});
    if (path || now >= *seek_container_log_until_) seek_container_log_until_.reset();
  }
  for (Stream& stream : streams_) {
    const auto status = stream.status();
    if (!status) continue;
    auto& lengths = stream.lengths;
    const auto bytes = static_cast<std::uint64_t>(status->st_size);
    if (!lengths.empty() && bytes < lengths.back().bytes) lengths = {{now, 0}};  // rotated or truncated
    lengths.push_back({now, bytes});
    // The newest may have been taken after its last words.
    while (lengths.size() > 2 && now - lengths[1].at >= kLastMoments) lengths.pop_front();
  }
}

OutputSigns LastOutput::signs(int own_pid) const {
  std::string text;
  for (const Stream& stream : streams_) text += stream.recent_text() + '\n';
  return signs_in_output(text, own_pid);
}

Result<struct stat> LastOutput::Stream::status() const {
  if (held) return held->status();
  struct stat entry {};
  return ::stat(path.c_str(), &entry) == 0 ? Result(entry) : Problem{};
}

std::string LastOutput::Stream::recent_text() const {
  // A whole crash report may follow the line that gives the cause.
  constexpr std::uint64_t kMostBytes = std::uint64_t{1} << 20;
  const auto opened = held ? Result<File>() : open_by_absolute_path(path);
  const Result<File>& file = held ? held : opened;
  const auto now = file && !lengths.empty() ? file->status() : Problem{};
  if (!now) return "";
  const auto length = static_cast<std::uint64_t>(now->st_size);
  const std::uint64_t known = lengths.front().bytes;
  std::string text(std::min(known <= length ? length - known : length, kMostBytes), '\0');
  text.resize(file->read_at(length - text.size(), text).optional().value_or("").size());
  return text;
}

}  // namespace jvmpulse
