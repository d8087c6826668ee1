#include "exporter/commands/top.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "base/format.h"
#include "base/text.h"
#include "exporter/commands/command_line.h"
#include "exporter/commands/signals.h"
#include "exporter/sampling/change_log.h"
#include "exporter/sampling/sampler.h"
#include "exporter/views/status/status_page.h"
#include "exporter/views/top/terminal.h"
#include "exporter/views/wording/fleet_view.h"

namespace jvmpulse {
namespace {

// Also how soon a signal or a new size of the terminal is noticed.
constexpr std::chrono::milliseconds kKeyPatience{200};

void show_live(const Config& config, const std::string& name) {
  const Signals signals;
  Sampler sampler(config);
  auto snapshot = sampler.tick();
  const Terminal terminal;
  TopScreen screen(name);
  for (Key key = Key::kNone; key != Key::kQuit; key = Terminal::wait_for_key(kKeyPatience)) {
    if (signals.wait_until(steady_now()) != Signals::Event::kTimeIsUp) return;
    if (steady_now() - snapshot->taken_at >= config.settings.interval) snapshot = sampler.tick();
    Terminal::draw(screen.next_frame(*snapshot, key, Terminal::size()));
  }
}

void print_lines(const std::vector<ScreenLine>& lines) {
  std::cout << '\n';
  for (const ScreenLine& line : lines) std::cout << line.text << '\n';
}

// After the table come the details of the target that was named, or else of those in trouble.
void print_text(const Snapshot& snapshot, const std::vector<ShownTarget>& targets, const std::string& name) {
  std::cout << "jvmpulse " << machine_line(snapshot) << ", at " << date_text(to_seconds(snapshot.wall_time))
            << " UTC\n";
  print_lines(fleet_lines(targets, std::nullopt));
  for (const ShownTarget& target : targets) {
    const bool is_news = targets.size() == 1 || target.standing() <= Standing::kUnsure;
    if (name.empty() ? is_news : name == target.identity->name)
      print_lines(target_lines(target, std::nullopt));
  }
}

int print_once(const Config& config, const TopOptions& options) {
  const auto snapshot = sample_briefly(config, options.brief);
  const std::vector<ShownTarget> targets = shown_targets(*snapshot);
  if (options.json) {
    StatusPage page(config.telemetry_path);
    page.record(snapshot, config.settings.interval);
    const auto chosen = options.target.empty() ? std::nullopt : std::optional(options.target);
    std::cout << serialize_status(page.status(chosen)) << '\n';
  } else {
    print_text(*snapshot, targets, options.target);
  }
  const bool found = std::any_of(targets.begin(), targets.end(), [&](const ShownTarget& target) {
    return options.target.empty() || options.target == target.identity->name;
  });
  if (!found && !options.target.empty())
    std::cerr << "jvmpulse: no JVM is named " << printable(options.target) << '\n';
  if (fails(*snapshot, options.brief, options.target)) return kExitFindings;
  return found ? EXIT_SUCCESS : kExitNoTarget;
}

}  // namespace

int top(const ConfigOrigin& origin, const TopOptions& options) {
  const Config config = origin.load();
  start_logging(config.log_format);
  set_log_level(config.log_level);
  if (options.once || options.json || options.brief.fail_on || isatty(STDIN_FILENO) == 0 ||
      isatty(STDOUT_FILENO) == 0)
    return print_once(config, options);
  show_live(config, options.target);
  return EXIT_SUCCESS;
}

}  // namespace jvmpulse
