#include "exporter/commands/top.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <future>
#include <iostream>

#include "base/format.h"
#include "base/text.h"
#include "exporter/commands/command_line.h"
#include "exporter/commands/signals.h"
#include "exporter/sampling/change_log.h"
#include "exporter/sampling/sampler.h"
#include "exporter/views/status/status_page.h"
#include "exporter/views/top/stacks_screen.h"
#include "exporter/views/top/terminal.h"
#include "exporter/views/wording/fleet_view.h"

namespace jvmpulse {
namespace {

// Also how soon a signal or a new size of the terminal is noticed.
constexpr std::chrono::milliseconds kKeyPatience{200};

// The stacks of one JVM, for as long as the user looks at them. They are read in the background, so that keys
// work meanwhile.
class StacksVisit {
 public:
  StacksVisit(TargetIdentity identity, SourceTarget target, const Settings& settings)
      : reader_(std::move(identity), std::move(target), settings, [this] { return is_over_.load(); }) {}
  StacksVisit(const StacksVisit&) = delete;
  StacksVisit& operator=(const StacksVisit&) = delete;
  ~StacksVisit() { is_over_ = true; }

  bool is_ended_by(Key key) const { return key == Key::kBack && !screen_.shows_one_pool(); }

  Frame next_frame(Key key, ScreenSize size) {
    if (key == Key::kStacks && !dump_.valid())
      dump_ = std::async(std::launch::async, [this] { return reader_.dump(); });
    if (dump_.valid() && dump_.wait_for(Nanos::zero()) == std::future_status::ready)
      screen_.show(dump_.get());
    return screen_.next_frame(key, size);
  }

 private:
  std::atomic<bool> is_over_ = false;
  StackReader reader_;
  StacksScreen screen_;
  std::future<Result<TakenDump>> dump_;  // last: its end waits for the thread that uses the others
};

// Null for a target that has ended.
std::unique_ptr<StacksVisit> visit_stacks(const std::string& name, const Snapshot& snapshot,
                                          const Sampler& sampler, const Settings& settings) {
  for (const TargetSnapshot& shown : snapshot.targets) {
    auto target = shown.identity.name == name ? sampler.find_target(shown.identity.id) : std::nullopt;
    if (target) return std::make_unique<StacksVisit>(shown.identity, std::move(*target), settings);
  }
  return nullptr;
}

void show_live(const Config& config, const std::string& name) {
  const Signals signals;
  Sampler sampler(config);
  auto snapshot = sampler.tick();
  const Terminal terminal;
  TopScreen screen(name);
  std::unique_ptr<StacksVisit> stacks;
  for (Key key = Key::kNone; key != Key::kQuit; key = Terminal::wait_for_key(kKeyPatience)) {
    if (signals.wait_until(steady_now()) != Signals::Event::kTimeIsUp) return;
    if (steady_now() - snapshot->taken_at >= config.settings.interval) snapshot = sampler.tick();
    const Frame of_targets = screen.next_frame(*snapshot, stacks ? Key::kNone : key, Terminal::size());
    if (stacks && stacks->is_ended_by(key)) stacks.reset();
    if (!stacks && key == Key::kStacks)
      stacks = visit_stacks(screen.chosen(), *snapshot, sampler, config.settings);
    Terminal::draw(stacks ? stacks->next_frame(key, Terminal::size()) : of_targets);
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
