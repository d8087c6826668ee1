#include "exporter/commands/top.h"

#include <atomic>
#include <cstdlib>
#include <future>
#include <iostream>

#include "exporter/commands/command_line.h"
#include "exporter/commands/signals.h"
#include "exporter/commands/top_feed.h"
#include "exporter/log.h"
#include "exporter/views/status/status_page.h"
#include "exporter/views/top/terminal.h"

namespace jvmpulse {
namespace {

// Also how soon a signal to stop is noticed.
constexpr std::chrono::milliseconds kKeyPatience{200};

// The stacks of one JVM, for as long as the user looks at them. They are read in the background, so that keys
// work meanwhile.
class StacksVisit {
 public:
  explicit StacksVisit(TopFeed::StacksReading read) : read_(std::move(read)) {}
  StacksVisit(const StacksVisit&) = delete;
  StacksVisit& operator=(const StacksVisit&) = delete;
  ~StacksVisit() { is_over_ = true; }

  bool is_ended_by(Key key) const { return key == Key::kBack && !screen_.shows_one_pool(); }

  Frame next_frame(Key key, ScreenSize size) {
    if (key == Key::kStacks && !stacks_.valid())
      stacks_ = std::async(std::launch::async, [this] { return read_([this] { return is_over_.load(); }); });
    if (stacks_.valid() && stacks_.wait_for(Nanos::zero()) == std::future_status::ready)
      screen_.show(stacks_.get());
    return screen_.next_frame(key, size);
  }

 private:
  std::atomic<bool> is_over_ = false;
  TopFeed::StacksReading read_;
  StacksScreen screen_;
  std::future<PoolStacks> stacks_;  // last: its end waits for the thread that uses the others
};

// The feed is made late, since its threads must inherit which signals are blocked.
void show_live(const std::function<std::unique_ptr<TopFeed>()>& make_feed, const std::string& target) {
  const Signals signals;
  std::unique_ptr<TopFeed> feed;  // its end may take a while, so the terminal is given back first
  Terminal terminal;
  feed = make_feed();
  TopScreen screen(target);
  const auto view_of = [&](const TopQuery& query) { return feed->view(query); };
  std::optional<StacksVisit> stacks;
  for (Key key = Key::kNone; key != Key::kQuit; key = terminal.wait_for_key(kKeyPatience)) {
    const Signals::Event event = signals.wait_until(steady_now());
    if (event == Signals::Event::kStop || event == Signals::Event::kReload) return;
    const Frame of_targets = screen.next_frame(view_of, stacks ? Key::kNone : key, Terminal::size());
    if (stacks && stacks->is_ended_by(key)) stacks.reset();
    if (!stacks && key == Key::kStacks && !screen.chosen().empty()) {
      if (TopFeed::StacksReading read = feed->stacks_of(screen.chosen())) stacks.emplace(std::move(read));
    }
    terminal.draw(stacks ? stacks->next_frame(key, Terminal::size()) : of_targets);
  }
}

void print_lines(const std::vector<ScreenLine>& lines) {
  std::cout << '\n';
  for (const ScreenLine& line : lines) std::cout << line.text << '\n';
}

// `status_of` gives /api/v1/status for the name of a target, or for all if that is empty.
int print_once(const TopView& view, const TopOptions& options,
               const std::function<StatusJson(const std::string&)>& status_of) {
  if (options.json) {
    const bool is_named = !options.target.empty() && !view.details.empty();
    std::cout << terminal_text(
                     serialize_status(status_of(is_named ? view.details.front().name : options.target)))
              << '\n';
  } else {
    std::cout << view.header << ", at " << view.time << '\n';
    print_lines(view.fleet);
    for (const TopView::Details& details : view.details) print_lines(details.lines);
  }
  if (!view.why_no_target.empty()) std::cerr << "jvmpulse: " << view.why_no_target << '\n';
  if (options.brief.fails_on(view.worst)) return kExitFindings;
  return view.names.empty() || !view.why_no_target.empty() ? kExitNoTarget : EXIT_SUCCESS;
}

int top_of_server(const TopOptions& options, const TopQuery& query, bool is_live) {
  const ServerClient server(options.server);
  if (is_live) {
    const TopView first = fetch_top_view(server, query);
    show_live([&] { return make_server_feed(server, first); }, options.target);
    return EXIT_SUCCESS;
  }
  const TopView view = ask_until_checked(options.brief, [&] { return fetch_top_view(server, query); });
  return print_once(view, options, [&](const std::string& name) {
    return server.read_json(server.get({.path = "/api/v1/status", .parameters = {{"target", name}}}),
                            [](StatusJson status) { return status; });
  });
}

}  // namespace

int top(const ConfigOrigin& origin, const TopOptions& options) {
  const bool is_live = !options.once && !options.json && !options.brief.fail_on && has_screen();
  TopQuery query{.target = options.target, .wants_news = !is_live && !options.json};
  if (options.server.is_given()) return top_of_server(options, query, is_live);

  const Config config = origin.load();
  start_logging(config.log_format);
  set_log_level(config.log_level);
  if (is_live) {
    show_live([&] { return make_sampling_feed(config, options.target); }, options.target);
    return EXIT_SUCCESS;
  }
  const auto snapshot = sample_briefly(config, options.brief);
  query.target = as_known_in(*snapshot, options.target, config);
  return print_once(top_view(*snapshot, Watcher::kCommand, query), options, [&](const std::string& name) {
    StatusPage page(config.telemetry_path);
    page.record(snapshot, config.settings.interval);
    return page.status(name.empty() ? std::nullopt : std::optional(name));
  });
}

}  // namespace jvmpulse
