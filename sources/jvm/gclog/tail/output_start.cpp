#include "sources/jvm/gclog/tail/output_start.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "base/text.h"
#include "sources/jvm/gclog/locate/java_version.h"

namespace jvmpulse {
namespace {

// Between the making of a file and the start of the process for which it is made.
constexpr std::chrono::seconds kTimeToLaunch(1);
// What a JVM prints of itself before it names its collector is shorter.
constexpr std::size_t kLongestPreamble = 8192;

constexpr auto kAnnouncedCollectors =
    std::to_array<std::string_view>({"G1", "Parallel", "Serial", "Concurrent Mark Sweep",
                                     "The Z Garbage Collector", "Shenandoah", "Epsilon"});

// The line may be wrapped in Docker's JSON, and so end in an escape.
bool names_collector(std::string_view rest) {
  const std::string_view name = rest.substr(0, rest.find_first_of("\r\n\\"));
  return std::find(kAnnouncedCollectors.begin(), kAnnouncedCollectors.end(), name) !=
         kAnnouncedCollectors.end();
}

std::optional<std::size_t> last_announcement_in(std::string_view text) {
  constexpr std::string_view kHotSpot = "Using ";
  constexpr std::string_view kOpenJ9 = "<verbosegc ";
  std::optional<std::size_t> last;
  for (const std::string_view words : {kHotSpot, kOpenJ9}) {
    for (std::size_t at = text.find(words); at != std::string_view::npos; at = text.find(words, at + 1)) {
      // Only decorations come before it, where an application that speaks of its JVM has words.
      const std::string_view before = text.substr(0, at);
      const bool begins_message = before.empty() || before.ends_with('\n') || before.ends_with("] ") ||
                                  before.ends_with(" F ") || before.ends_with(":\"");
      const bool is_header = words == kOpenJ9 || names_collector(text.substr(at + words.size(), 32));
      if (begins_message && is_header) last = std::max(last.value_or(0), at);
    }
  }
  return last;
}

// Where the header begins whose announcement is in the last line of `text`.
std::size_t start_of_header(std::string_view text) {
  std::size_t start = text.rfind('\n') + 1;
  while (start > 1) {
    const std::size_t previous = text.rfind('\n', start - 2) + 1;
    const std::string_view line = text.substr(previous, start - previous);
    if (!contains(line, "[gc") || contains(line, "GC(")) break;
    start = previous;
  }
  return start;
}

std::optional<std::uint64_t> find_last_header(const File& file, std::uint64_t from, std::uint64_t size) {
  constexpr std::size_t kOverlap = 64;
  std::array<char, 65536> buffer;
  for (std::uint64_t end = size; end > from;) {
    const std::uint64_t begin = end - std::min<std::uint64_t>(end - from, buffer.size() - 2 * kOverlap);
    const std::uint64_t read_from = begin - std::min<std::uint64_t>(begin, kOverlap);
    const auto text = file.read_at(read_from, buffer);
    if (!text) return size;
    if (const auto found = last_announcement_in(*text)) {
      const std::uint64_t announced = read_from + *found;
      const std::size_t length = std::min<std::uint64_t>(announced, kLongestPreamble);
      const auto preamble = file.read_at(announced - length, std::span(buffer).first(length));
      return preamble ? announced - length + start_of_header(*preamble) : size;
    }
    end = begin;
  }
  return std::nullopt;
}

}  // namespace

Result<OutputStart> OutputStart::of(const Process& jvm) {
  const Result<JavaVersion> version = read_java_version(jvm);
  const std::optional<FileTime> began = version ? version->began : std::nullopt;
  const bool may_be_starting = !began && std::chrono::system_clock::now() < started_at(jvm) + kTimeToBeginLog;
  if (version.failed_with(Reason::kJvmStarting) || may_be_starting) return Problem{Reason::kJvmStarting, ""};
  return OutputStart(began.value_or(started_at(jvm)),
                     !version || version->release >= kFirstJavaWithUnifiedLog);
}

std::optional<std::uint64_t> OutputStart::find_in(const File& file, std::uint64_t from) const {
  const auto status = file.status();
  if (!status) return std::nullopt;
  const auto size = static_cast<std::uint64_t>(status->st_size);
  if (modified_at(*status) < started_ - kStartTimeError) return size;
  if (prints_header_) return find_last_header(file, from, size);
  const FileTime created = created_at(file.path()).value_or(FileTime::min());
  return created > started_ - kTimeToLaunch ? std::nullopt : std::optional(size);
}

bool OutputStart::was_made_for_jvm(const File& file) const {
  const auto created = created_at(file.path());
  return created && std::chrono::abs(*created - started_) < kTimeToLaunch;
}

}  // namespace jvmpulse
