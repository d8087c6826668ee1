#include "exporter/replay/replay.h"

#include <array>
#include <cstdlib>
#include <stdexcept>

#include "base/text.h"
#include "exporter/replay/set_replay.h"

namespace jvmpulse {
namespace {

struct ReplayFormat {
  std::string_view name;
  std::unique_ptr<ReplayOutput> (*make)(std::ostream& out);
};

constexpr auto kReplayFormats = std::to_array<ReplayFormat>({
    {"text", make_text_output},
    {"json", make_json_output},
    {"jsonl", make_jsonl_output},
    {"prometheus", make_prometheus_output},
    {"html", make_html_output},
});

std::unique_ptr<ReplayOutput> make_output(std::string_view name, std::ostream& out) {
  for (const ReplayFormat& format : kReplayFormats) {
    if (format.name == name) return format.make(out);
  }
  throw std::invalid_argument("no such replay format");
}

}  // namespace

std::vector<std::string> replay_formats() {
  std::vector<std::string> names;
  names.reserve(kReplayFormats.size());
  for (const ReplayFormat& format : kReplayFormats) names.emplace_back(format.name);
  return names;
}

int run_replay(const ReplayOptions& options, std::ostream& out, std::ostream& errors) {
  const TimeWindow window(options.since, options.until);
  const std::unique_ptr<ReplayOutput> output = make_output(options.format, out);
  if (!window.sentence().empty()) output->note_window(window.sentence());
  std::vector<LogProbe> files;
  files.reserve(options.paths.size());
  for (const std::string& path : options.paths) {
    if (const auto remains = read_crash_file(path)) {
      output->note_crash_file(printable(path), *remains);
    } else {
      files.push_back(probe_log(path));
    }
  }
  const std::vector<LogSet> sets = group_into_sets(std::move(files));
  std::uint64_t total_bytes = 0;
  for (const LogSet& set : sets) {
    for (const LogProbe& file : set.files) total_bytes += file.size;
  }

  Progress progress(options.show_progress ? &errors : nullptr, total_bytes);
  bool succeeded = true;
  for (const LogSet& set : sets) {
    succeeded &= SetReplay(set, options.settings, window, *output, progress, errors).run();
  }
  output->end_replay();
  if (!out.flush()) {
    errors << "jvmpulse: cannot write the output\n";
    return EXIT_FAILURE;
  }
  return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace jvmpulse
