#include "collectors/sources/launch/main_argument.h"

#include <span>
#include <utility>

#include "collectors/sources/io/text.h"
#include "collectors/sources/launch/jvm_options.h"
#include "collectors/sources/perfdata/perf_file.h"
#include "collectors/sources/perfdata/perf_index.h"

namespace jvmpulse {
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
