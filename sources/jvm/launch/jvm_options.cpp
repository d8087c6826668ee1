#include "sources/jvm/launch/jvm_options.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "sources/jvm/hsperfdata/perf_file.h"
#include "sources/jvm/hsperfdata/perf_index.h"
#include "sources/jvm/launch/given_launch.h"

namespace jvmpulse {
namespace {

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

// The JVM's own record of how it was started is among its counters.
Result<PerfIndex> read_own_record(const Process& process) {
  const auto file = open_perf_file(process);
  const auto bytes = file ? file->read_all(PerfHeader::kMaxFileSize) : file.problem();
  return bytes ? PerfIndex::parse(*bytes) : bytes.problem();
}

// The record joins the options with blanks and quotes nothing, so a word without a dash continues the one
// before, unless it is one of JNI's hooks.
std::vector<std::string> split_recorded_options(std::string_view text) {
  std::vector<std::string> options;
  while (!text.empty()) {
    const std::string_view word = next_field(text, ' ');
    const bool is_hook = word == "exit" || word == "abort" || word == "vfprintf" || word.starts_with('_');
    if (word.starts_with('-')) {
      options.emplace_back(word);
    } else if (!options.empty() && !is_hook) {
      options.back().append(" ").append(word);
    }
  }
  return options;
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
  GivenLaunch given = read_given_launch(process);
  const auto record = given.is_complete ? Problem{} : read_own_record(process);
  if (!record || record->text("java.rt.vmArgs").empty()) return std::move(given.options);
  // The JVM cuts its record at -XX:PerfMaxStringConstLength.
  constexpr std::size_t kLongestRecord = 1024;
  const std::string_view recorded = record->text("java.rt.vmArgs");
  std::vector<std::string> options = split_recorded_options(recorded);
  if (recorded.size() < kLongestRecord) return options;
  if (!options.empty()) options.pop_back();
  for (std::string& option : given.options) {
    if (std::find(options.begin(), options.end(), option) == options.end())
      options.push_back(std::move(option));
  }
  return options;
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

Result<std::string> read_main_argument(const Process& process) {
  const bool is_java = is_java_launcher(process);
  std::string given = is_java ? read_given_launch(process).main : "";
  const auto main = std::find(process.arguments.begin(), process.arguments.end(), given);
  const auto is_file = [](const std::string& word) { return word.starts_with('@'); };
  if (is_java && std::none_of(process.arguments.begin(), main, is_file)) return given;

  const auto record = read_own_record(process);
  if (!record) return given.empty() ? Result<std::string>(record.problem()) : given;
  // Another launcher may put anything there.
  if (!is_java) return std::string();
  // The JVM joins the words with blanks, so a path that holds one is cut there: too little, never too much.
  std::string_view command = record->text("sun.rt.javaCommand");
  if (!given.empty() && command.starts_with(given)) return given;
  const std::string_view first = next_field(command, ' ');
  // A source file is run by a class of the JDK's, as its first argument.
  return std::string(first.starts_with("jdk.compiler/") ? next_field(command, ' ') : first);
}

}  // namespace jvmpulse
