#include "sources/jvm/launch/given_launch.h"

#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "sources/jvm/launch/jvm_options.h"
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
    if (is_java_launcher(process_)) {
      launch_.main = add_until_main(words);
      return;
    }
    launch_.is_complete = false;
    // Other launchers have a syntax of their own, in which the JVM's options may stand anywhere.
    for (const std::string& word : words) {
      if (word.starts_with("-J-")) launch_.options.push_back(word.substr(2));
      if (word.starts_with("-X")) launch_.options.push_back(word);
    }
  }

  GivenLaunch take() { return std::move(launch_); }

 private:
  // Gives the main class or jar, if it is among the words.
  std::string add_until_main(std::span<const std::string> words) {
    main_.reset();
    awaits_value_.clear();
    add_words(words, 0);
    return main_.value_or("");
  }

  void add_words(std::span<const std::string> words, int depth) {
    for (const std::string& word : words) {
      if (main_) return;
      const auto file = option_file_in(word);
      if (!file) {
        add_word(word);
        continue;
      }
      const std::string path = absolute_path(process_, std::string(*file));
      if (depth < kMaxOptionFileDepth) add_words(words_in_file(path), depth + 1);
      if (!word.starts_with('@')) {
        main_.reset();  // the JVM's own kind of file cannot name one
        awaits_value_.clear();
      } else if (files_read_ > kMaxOptionFiles || depth > 0 || !is_as_at_start(path)) {
        // The file may have named the main class, and then the application's own arguments follow.
        main_ = "";
        launch_.is_complete = false;
      }
    }
  }

  void add_word(const std::string& word) {
    if (const std::string option = std::exchange(awaits_value_, {}); !option.empty()) {
      if (option == "-cp" || option == "-classpath" || option == "--class-path") launch_.class_path = word;
    } else if (word.starts_with("--module=")) {
      main_ = word.substr(word.find('=') + 1);
    } else if (!word.starts_with('-')) {
      main_ = word;
    } else {
      if (takes_next_word(word)) awaits_value_ = word;
      if (word.starts_with("--class-path=")) launch_.class_path = word.substr(word.find('=') + 1);
      launch_.options.push_back(word);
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
    const auto file = root ? root->open_file(path) : root.problem();
    const auto status = file ? file->status() : file.problem();
    return status && std::cmp_less_equal(status->st_size, File::kDefaultLimit) &&
           changed_at(*status) <= started_at(process_) + kStartTimeError;
  }

  const Process& process_;
  Environment environment_;
  GivenLaunch launch_;
  std::optional<std::string> main_;  // once the options have ended
  std::string awaits_value_;         // the option before, if it takes the next word
  int files_read_ = 0;
};

}  // namespace

GivenLaunch read_given_launch(const Process& process) {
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

}  // namespace jvmpulse
