#include "sources/jvm/gclog/locate/log_options.h"

#include <algorithm>
#include <cctype>
#include <map>

#include "base/text.h"
#include "sources/jvm/launch/jvm_options.h"

namespace jvmpulse {
namespace {

constexpr std::string_view kDefaultVerboseGcName = "verbosegc.%Y%m%d.%H%M%S.%pid.txt";

// Whether a selector such as "gc*" or "phases+gc" covers the lines tagged "gc", or "gc" and `second_tag`.
bool selector_covers(std::string_view tags, std::string_view second_tag) {
  if (tags.empty() || tags == "all") return true;
  const bool is_wild = tags.ends_with('*');
  if (is_wild) tags.remove_suffix(1);
  int count = 0;
  for (; !tags.empty(); ++count) {
    const std::string_view tag = next_field(tags, '+');
    if (tag != "gc" && tag != second_tag) return false;
  }
  return is_wild || count == (second_tag.empty() ? 1 : 2);
}

// 0 if those lines are off, 1 for info, 2 for debug and 3 for trace. The last selector that covers them wins.
int verbosity_of(std::string_view selectors, std::string_view second_tag) {
  int verbosity = 0;
  while (!selectors.empty()) {
    std::string_view level = next_field(selectors, ',');
    if (!selector_covers(next_field(level, '='), second_tag)) continue;
    verbosity = level == "trace" ? 3 : level == "debug" ? 2 : level == "info" || level.empty() ? 1 : 0;
  }
  return verbosity;
}

int detail_of(std::string_view selectors) {
  if (verbosity_of(selectors, "") == 0) return 0;
  return 1 + verbosity_of(selectors, "phases") + std::min(1, verbosity_of(selectors, "heap"));
}

std::string_view take_output(std::string_view& fields) {
  if (fields.starts_with("file=")) fields.remove_prefix(std::string_view("file=").size());
  if (!fields.starts_with('"')) return next_field(fields, ':');
  fields.remove_prefix(1);
  return next_field(fields, '"');
}

std::optional<int> standard_stream_named(std::string_view output) {
  const bool is_of_kernel = output.starts_with("/proc/") || output.starts_with("/dev/");
  const auto is_called = [&](std::string_view name, std::string_view number) {
    return output == name || output == "#" + std::string(number) || output == "/dev/" + std::string(name);
  };
  if (output.empty() || is_called("stdout", "0") || (is_of_kernel && output.ends_with("/fd/1")))
    return STDOUT_FILENO;
  if (is_called("stderr", "1") || (is_of_kernel && output.ends_with("/fd/2"))) return STDERR_FILENO;
  return std::nullopt;
}

// The selectors of each output, in the order in which they apply.
using SelectorsByOutput = std::map<std::string, std::string>;

void add_xlog(std::string_view fields, SelectorsByOutput& outputs) {
  std::string selectors(next_field(fields, ':'));
  std::transform(selectors.begin(), selectors.end(), selectors.begin(),
                 [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
  if (selectors == "disable") return outputs.clear();
  outputs[std::string(take_output(fields))] += (selectors.empty() ? "all" : selectors) + ',';
}

std::optional<std::string> trace_file_in(std::string_view settings) {
  while (!settings.empty()) {
    std::string_view value = next_field(settings, ',');
    if (next_field(value, '=') == "file") return std::string(value);
  }
  return std::nullopt;
}

}  // namespace

LogOptions parse_log_options(const std::vector<std::string>& jvm_options, bool is_openj9) {
  LogOptions log;
  SelectorsByOutput outputs;
  for (const std::string& option : jvm_options) {
    std::string_view value = option;
    const std::string_view name = next_field(value, ':');
    if (name == "-Xlog") add_xlog(value, outputs);
    if (name == "-Xloggc") outputs[std::string(value)] += "gc,";
    if (name == "-Xtgc" && trace_file_in(value)) log.trace_file = trace_file_in(value);
    if (name == "-Xverbosegclog") {
      const std::string_view file = next_field(value, ',');
      outputs = {{std::string(file.empty() ? kDefaultVerboseGcName : file), "gc,"}};
      log.ring = contains(value, ",");
    }
    log.on_standard_stream |= option == "-verbose:gc" || option == "-verbosegc";
  }
  log.on_standard_stream |=
      is_switched_on(jvm_options, "PrintGC", false) || is_switched_on(jvm_options, "PrintGCDetails", false);

  if (is_openj9 || is_switched_on(jvm_options, "DisplayVMOutputToStderr", false))
    log.standard_stream = STDERR_FILENO;

  int most_detail = 0;
  for (const auto& [output, selectors] : outputs) {
    const int detail = detail_of(selectors);
    if (detail == 0) continue;
    if (const auto stream = standard_stream_named(output)) {
      log.on_standard_stream = true;
      log.standard_stream = *stream;
    } else if (detail > most_detail) {
      most_detail = detail;
      log.file = output;
    }
  }
  return log;
}

}  // namespace jvmpulse
