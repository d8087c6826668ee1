#include "sources/jvm/gclog/lines/error_lines.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <span>
#include <utility>

#include "base/text.h"
#include "sources/jvm/gclog/lines/log_line.h"

namespace jvmpulse {
namespace {

constexpr std::string_view kErrorClass = "java.lang.OutOfMemoryError";

constexpr auto kOutOfMemoryMessages = std::to_array<std::pair<std::string_view, OutOfMemoryKind>>({
    {"Java heap space", OutOfMemoryKind::kHeap},
    {"GC overhead limit", OutOfMemoryKind::kGcOverhead},
    {"Metaspace", OutOfMemoryKind::kMetaspace},
    {"Compressed class space", OutOfMemoryKind::kMetaspace},
    {"Direct buffer memory", OutOfMemoryKind::kDirectMemory},
    {"Cannot reserve ", OutOfMemoryKind::kDirectMemory},
    {"unable to create ", OutOfMemoryKind::kThreads},
    {"Failed to create a thread", OutOfMemoryKind::kThreads},
});

bool is_in_class_name(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || contains("._$", {&letter, 1});
}

OutOfMemoryKind kind_of_error(std::string_view name, std::string_view message) {
  for (const auto& [words, kind] : kOutOfMemoryMessages) {
    if (message.starts_with(words)) return kind;
  }
  return contains(name, "DirectMemory") ? OutOfMemoryKind::kDirectMemory : OutOfMemoryKind::kOther;
}

// A logger that writes JSON keeps the whole trace in one line, with escapes.
ErrorForm form_of_error(std::string_view before, std::string_view after) {
  if ((before.starts_with("Exception in thread \"") && before.ends_with("\" ")) ||
      before == "Terminating due to " || before == "Exception: ") {
    return ErrorForm::kUncaught;
  }
  return contains(after, "\\n\\tat ") ? ErrorForm::kStackTrace : ErrorForm::kQuoted;
}

std::optional<OutOfMemory> read_error_named(std::string_view before, std::string_view name,
                                            std::string_view after) {
  const std::size_t dot = name.rfind('.');
  if (dot == std::string_view::npos || !name.ends_with("Error") || !contains(name.substr(dot), "Memory"))
    return std::nullopt;
  OutOfMemory error{.form = form_of_error(before, after), .is_subclass = !name.ends_with(kErrorClass)};
  // The heap was too full even to print the error.
  if (after.starts_with(" thrown from the UncaughtExceptionHandler")) return error;
  const bool has_message = after.starts_with(": ");
  if (!has_message && !after.empty() && !after.starts_with("\\n")) return std::nullopt;
  error.kind = kind_of_error(name, has_message ? after.substr(2) : "");
  return error;
}

std::optional<OutOfMemory> read_error_line(std::string_view line) {
  // From JDK 17 the JVM warns of this whatever the application does with the error.
  if (line.starts_with('[') && contains(line, "] Failed to start the native thread for java.lang.Thread") &&
      contains(line, "][os,thread")) {
    return OutOfMemory{.kind = OutOfMemoryKind::kThreads};
  }
  constexpr std::string_view kWord = "Memory";
  for (std::size_t at = line.find(kWord); at != std::string_view::npos; at = line.find(kWord, at)) {
    std::size_t start = at;
    while (start > 0 && is_in_class_name(line[start - 1])) --start;
    while (at < line.size() && is_in_class_name(line[at])) ++at;
    if (auto error = read_error_named(line.substr(0, start), line.substr(start, at - start), line.substr(at)))
      return error;
  }
  return std::nullopt;
}

// The journal and syslog turn the tab into spaces.
bool is_stack_frame(std::string_view line) {
  const std::size_t indent = line.find_first_not_of(" \t");
  return indent != std::string_view::npos && line.substr(indent).starts_with("at ") && contains(line, "(");
}

}  // namespace

std::optional<OutOfMemory> ErrorLines::read(std::string_view line) {
  if (auto head = std::exchange(head_, std::nullopt); head && is_stack_frame(line)) {
    head->form = ErrorForm::kStackTrace;
    return head;
  }
  const auto error = read_error_line(line);
  if (error && error->form == ErrorForm::kQuoted) head_ = error;
  return error;
}

void add_unless_repeated(const OutOfMemory& error, std::vector<OutOfMemory>& errors) {
  constexpr Seconds kSameError{1};
  constexpr std::size_t kMostCompared = 48;  // as many as there are kinds and forms
  const auto repeats = [&](const OutOfMemory& known) {
    const Seconds apart = LogStamp::end_of(error).since(LogStamp::end_of(known)).value_or(Seconds{});
    return known.kind == error.kind && known.form >= error.form && known.is_subclass == error.is_subclass &&
           known.run == error.run && std::chrono::abs(apart) < kSameError;
  };
  if (std::ranges::none_of(std::span(errors).last(std::min(errors.size(), kMostCompared)), repeats))
    errors.push_back(error);
}

}  // namespace jvmpulse
