#include "sources/jvm/crash/crash_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/text.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kLongestQuote = 200;

std::string_view text_after(std::string_view text, std::string_view mark) {
  const std::size_t place = text.find(mark);
  return place == std::string_view::npos ? "" : text.substr(place + mark.size());
}

std::string_view text_between(std::string_view text, std::string_view mark, std::string_view ends) {
  text = text_after(text, mark);
  return text.substr(0, text.find_first_of(ends));
}

std::string quote_words(std::string_view text) {
  std::vector<std::string_view> words;
  text = trim(text).substr(0, kLongestQuote);
  for (auto word = next_word(text); !word.empty(); word = next_word(text)) words.push_back(word);
  return printable(fmt::format("{}", fmt::join(words, " ")));
}

// The lines that begin with '#', from the opening one on.
std::string_view header_of(std::string_view text) {
  std::string_view rest = text;
  next_line(rest);
  while (rest.starts_with('#') || rest.starts_with('\r') || rest.starts_with('\n')) next_line(rest);
  return text.substr(0, text.size() - rest.size());
}

std::string exhausted_area_in(std::string_view header) {
  for (const std::string_view area :
       {"Java heap space", "GC overhead limit exceeded", "Compressed class space", "Metaspace",
        "Requested array size exceeds VM limit"}) {
    if (text_after(header, "OutOfMemory encountered: ").starts_with(area)) return std::string(area);
  }
  return "";
}

std::string failed_allocation_in(std::string_view header) {
  if (contains(header, "Cannot create ")) return "a new thread";
  std::string_view rest = text_after(text_after(header, "Native memory allocation"), " failed to ");
  const std::string_view call = next_word(rest) == "map" ? "mmap" : "malloc";
  const auto bytes = parse_integer<std::uint64_t>(next_word(rest));
  return bytes ? fmt::format("{} of {} bytes", call, *bytes) : "";
}

std::string fault_in(std::string_view header) {
  if (const auto signal = text_between(header, "#  SIG", " \r\n"); !signal.empty())
    return "SIG" + quote_words(signal);
  if (const auto code = text_between(header, "#  EXCEPTION_", " \r\n"); !code.empty())
    return "EXCEPTION_" + quote_words(code);
  const std::string_view place = text_between(header, "Internal Error (", ")\r\n");
  return place.empty() ? "" : "Internal Error (" + quote_words(place.substr(place.rfind('/') + 1)) + ")";
}

std::string version_in(std::string_view header) {
  const std::string_view line = text_between(header, "# JRE version:", "\r\n");
  const std::string_view head = line.substr(0, line.find(" (build"));
  const std::size_t open = head.rfind('(');
  return open == std::string_view::npos ? "" : quote_words(text_between(head.substr(open), "(", ")"));
}

// JDK 8 has "time:" and "elapsed time:" near the end; later ones have both on one line near the start.
void read_times(std::string_view text, CrashReport& report) {
  const std::string_view mark = contains(text, "\nTime: ") ? "\nTime: " : "\ntime: ";
  const std::string_view line = text_between(text, mark, "\r\n");
  report.time = quote_words(line.substr(0, line.find("elapsed")));
  const std::string_view seconds = text_between(text_after(text, mark), "elapsed time: ", " .,");
  if (const auto whole = parse_integer<std::uint32_t>(seconds)) report.uptime_seconds = *whole;
}

}  // namespace

std::optional<CrashReport> parse_crash_report(std::string_view text) {
  const std::string_view start = text.substr(0, CrashReport::kLatestOpening);
  const std::size_t native = start.find("# There is insufficient memory for the Java Runtime Environment");
  const std::size_t opening =
      std::min(native, start.find("# A fatal error has been detected by the Java Runtime Environment"));
  if (opening == std::string_view::npos) return std::nullopt;
  // The JVM prints the same header on its output, where it may follow a GC log.
  if (contains(start.substr(0, opening), "[")) return std::nullopt;
  const std::string_view header = header_of(text.substr(opening));

  CrashReport report{.version = version_in(header),
                     .pid = parse_integer<int>(text_between(header, ", pid=", ","))};
  read_times(text, report);
  if (opening == native) {
    report.kind = CrashReport::Kind::kOutOfNativeMemory;
    report.error = failed_allocation_in(header);
  } else if (contains(header, "OutOfMemory encountered")) {
    report.kind = CrashReport::Kind::kOutOfMemoryError;
    report.error = exhausted_area_in(header);
  } else {
    report.error = fault_in(header);
    report.frame = quote_words(text_between(text_after(header, "# Problematic frame:"), "#", "\r\n"));
  }
  return report;
}

std::string summary_of(const CrashReport& report) {
  const std::string detail = report.error.empty() ? "" : " (" + report.error + ")";
  if (report.kind == CrashReport::Kind::kOutOfMemoryError) return "an OutOfMemoryError" + detail;
  if (report.kind == CrashReport::Kind::kOutOfNativeMemory) return "a lack of native memory" + detail;
  return (report.error.empty() ? "a fatal error" : report.error) +
         (report.frame.empty() ? "" : " in " + report.frame);
}

}  // namespace jvmpulse
