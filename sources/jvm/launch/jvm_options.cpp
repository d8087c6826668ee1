#include "sources/jvm/launch/jvm_options.h"

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <utility>

#include "base/text.h"
#include "sources/jvm/hsperfdata/perf_file.h"
#include "sources/jvm/hsperfdata/perf_index.h"
#include "sources/jvm/launch/vm_detection.h"
#include "sources/linux/proc/environment.h"
#include "sources/linux/proc/process_files.h"

namespace jvmpulse {
namespace {

// The JVM lets a launcher's argument file name an options file, and that one no further.
constexpr int kMaxOptionFileDepth = 2;
constexpr int kMaxOptionFiles = 16;

std::optional<std::string_view> option_file_in(std::string_view word) {
  for (const std::string_view prefix : {"@", "-XX:VMOptionsFile=", "-Xoptionsfile="}) {
    if (word.starts_with(prefix) && !word.starts_with("@@")) return word.substr(prefix.size());
  }
  return std::nullopt;
}

class OptionGatherer {
 public:
  explicit OptionGatherer(const Process& process) : process_(process), environment_(process.directory) {}

  void add_variable(std::string_view name) { add_until_main(split_options(environment_[name])); }

  // The launcher reads this one, and only since JDK 9.
  void add_launchers_variable() {
    constexpr std::string_view kName = "JDK_JAVA_OPTIONS";
    const bool by_launcher = is_java_launcher(process_) || process_.comm == "java";
    if (by_launcher && !environment_[kName].empty() && !is_java_8(process_.directory)) add_variable(kName);
  }

  void add_command_line() {
    if (process_.arguments.empty()) return;
    const auto words = std::span(process_.arguments).subspan(1);
    if (is_java_launcher(process_)) return add_until_main(words);
    // Other launchers have a syntax of their own, in which the JVM's options may stand anywhere.
    for (const std::string& word : words) {
      if (word.starts_with("-J-")) options_.push_back(word.substr(2));
      if (word.starts_with("-X")) options_.push_back(word);
    }
  }

  std::vector<std::string> take() { return std::move(options_); }

 private:
  void add_until_main(std::span<const std::string> words) {
    main_seen_ = value_follows_ = false;
    add_words(words, 0);
  }

  void add_words(std::span<const std::string> words, int depth) {
    for (const std::string& word : words) {
      if (main_seen_) return;
      if (const auto file = option_file_in(word)) {
        const std::string path = absolute_path(process_, std::string(*file));
        if (depth < kMaxOptionFileDepth) add_words(words_in_file(path), depth + 1);
        // The file may have named the main class, and then the application's own arguments follow.
        if (word.starts_with('@') && !is_as_at_start(path)) main_seen_ = true;
      } else if (!std::exchange(value_follows_, takes_next_word(word))) {
        main_seen_ = !word.starts_with('-') || word.starts_with("--module=");
        if (!main_seen_) options_.push_back(word);
      }
    }
  }

  std::vector<std::string> words_in_file(const std::string& path) {
    const auto root = process_.open_root();
    const bool may_read = root && ++files_read_ <= kMaxOptionFiles;
    const auto text = may_read ? root->read_file(path).optional() : std::nullopt;
    return split_options(text.value_or(""));
  }

  bool is_as_at_start(const std::string& path) const {
    const auto root = process_.open_root();
    const auto status = root ? root->status(path) : root.problem();
    return status && modified_at(*status) <= started_at(process_) + kStartTimeError;
  }

  const Process& process_;
  Environment environment_;
  std::vector<std::string> options_;
  bool main_seen_ = false;
  bool value_follows_ = false;
  int files_read_ = 0;
};

// Takes a quoted part, whose opening quote is gone already, off `text`. The line's end closes it too.
std::string take_quoted(std::string_view& text, char quote) {
  std::string part;
  while (!text.empty() && text.front() != '\n' && text.front() != '\r') {
    const char next = text.front();
    text.remove_prefix(1);
    if (next == quote) break;
    if (next != '\\' || text.empty()) {
      part += next;
    } else if (text.front() == '\n' || text.front() == '\r') {
      text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    } else {
      part += text.front();
      text.remove_prefix(1);
    }
  }
  return part;
}

}  // namespace

bool is_java_launcher(const Process& process) {
  const std::string_view launcher = process.arguments.empty() ? "" : std::string_view(process.arguments[0]);
  return launcher == "java" || launcher.ends_with("/java");
}

bool takes_next_word(std::string_view option) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"-cp", "-classpath", "--class-path", "-p", "--module-path", "--upgrade-module-path", "--add-modules",
       "--limit-modules", "--add-exports", "--add-opens", "--add-reads", "--patch-module", "--source",
       "--enable-native-access"});
  return std::find(kNames.begin(), kNames.end(), option) != kNames.end();
}

std::vector<std::string> read_jvm_options(const Process& process) {
  OptionGatherer gatherer(process);
  gatherer.add_variable("JAVA_TOOL_OPTIONS");
  if (process.vm == Vm::kOpenJ9) {
    gatherer.add_variable("IBM_JAVA_OPTIONS");
    gatherer.add_variable("OPENJ9_JAVA_OPTIONS");
  }
  gatherer.add_launchers_variable();
  gatherer.add_command_line();
  gatherer.add_variable("_JAVA_OPTIONS");
  return gatherer.take();
}

std::vector<std::string> split_options(std::string_view text) {
  std::vector<std::string> words;
  bool within_word = false;
  while (!text.empty()) {
    const char next = text.front();
    text.remove_prefix(1);
    if (contains(" \t\r\n\f", std::string_view(&next, 1))) {
      within_word = false;
    } else if (next == '#' && !within_word) {
      next_line(text);
    } else {
      if (!std::exchange(within_word, true)) words.emplace_back();
      words.back() += next == '"' || next == '\'' ? take_quoted(text, next) : std::string(1, next);
    }
  }
  return words;
}

std::string_view last_value_of(const std::vector<std::string>& options, std::string_view prefix) {
  const auto last = std::find_if(options.rbegin(), options.rend(),
                                 [&](const std::string& option) { return option.starts_with(prefix); });
  return last == options.rend() ? std::string_view() : std::string_view(*last).substr(prefix.size());
}

bool is_switched_on(const std::vector<std::string>& options, std::string_view name, bool otherwise) {
  constexpr std::size_t kPrefixLength = std::string_view("-XX:+").size();
  bool is_on = otherwise;
  for (const std::string_view option : options) {
    const bool is_switch = option.starts_with("-XX:+") || option.starts_with("-XX:-");
    if (is_switch && option.substr(kPrefixLength) == name) is_on = option.starts_with("-XX:+");
  }
  return is_on;
}

namespace {

// The JVM joins the words with blanks, so a path that holds one is cut there: too little, never too much.
Result<std::string> main_as_the_jvm_reports(const Process& process) {
  const auto file = open_perf_file(process);
  const auto bytes = file ? file->read_all(PerfHeader::kMaxFileSize) : file.problem();
  const auto index = bytes ? PerfIndex::parse(*bytes) : bytes.problem();
  if (!index) return index.problem();
  std::string_view command = index->text("sun.rt.javaCommand");
  const std::string_view main = next_field(command, ' ');
  // A source file is run by a class of the JDK's, as its first argument.
  return std::string(main.starts_with("jdk.compiler/") ? next_field(command, ' ') : main);
}

}  // namespace

Result<std::string> read_main_argument(const Process& process) {
  if (!is_java_launcher(process)) return Problem{};
  bool value_follows = false;
  for (const std::string& word : std::span(process.arguments).subspan(1)) {
    if (word.starts_with('@')) return main_as_the_jvm_reports(process);
    if (std::exchange(value_follows, false)) continue;
    if (word.starts_with("--module=")) return word.substr(word.find('=') + 1);
    if (!word.starts_with('-')) return word;
    value_follows = takes_next_word(word);
  }
  return Problem{};
}

}  // namespace jvmpulse
