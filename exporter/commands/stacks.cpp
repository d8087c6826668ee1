#include "exporter/commands/stacks.h"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <iostream>

#include "base/text.h"
#include "exporter/commands/command_target.h"
#include "exporter/views/stacks/dump_formats.h"
#include "exporter/views/stacks/profile_formats.h"
#include "exporter/views/stacks/stack_routes.h"
#include "exporter/views/stacks/stack_wording.h"

namespace jvmpulse {
namespace {

StackReader stack_reader_of(const CommandTarget& target) {
  return {target.identity(), target.source(), target.settings()};
}

template <typename Taken>
Taken require_stacks(const CommandTarget& target, Result<Taken> taken) {
  if (taken) return std::move(*taken);
  throw std::runtime_error(
      fmt::format("cannot read the stacks of {}. {}", target.title(), problem_text(taken.problem())));
}

std::string fetch_threads(const ThreadsOptions& options) {
  constexpr std::array kNames{"text", "grouped", "json"};
  const bool is_json = options.format == ThreadsOptions::Format::kJson;
  return ServerClient(options.server)
      .get({.path = "/api/v1/threads",
            .parameters = {{"target", options.target},
                           {"format", kNames.at(static_cast<std::size_t>(options.format))}},
            .content_type = is_json ? "application/json" : "text/plain",
            .work = StackReader::kPatience})
      .body;
}

struct WrittenProfile {
  std::string content;
  std::vector<std::string> notes;
};

void announce_profile(const std::string& subject, Nanos duration) {
  if (isatty(STDERR_FILENO) == 1)
    std::cerr << fmt::format("Profiling {} for {:g} s.\n", subject, to_seconds(duration));
}

WrittenProfile take_profile(const ConfigOrigin& origin, const ProfileOptions& options,
                            const ProfileFormat& format) {
  const CommandTarget target(origin, options.target);
  announce_profile(target.title(), options.duration);
  const TakenProfile taken =
      require_stacks(target, stack_reader_of(target).profile(options.kind, options.duration));
  return {format.write(taken), notes_on(taken)};
}

WrittenProfile fetch_profile(const ProfileOptions& options, const ProfileFormat& format) {
  const auto duration = std::chrono::ceil<std::chrono::seconds>(options.duration);
  if (duration.count() > StackRoutes::kMostSeconds)
    throw ConfigError(
        fmt::format("--duration: a server takes a profile of {} s at most", StackRoutes::kMostSeconds));
  const ServerClient server(options.server);
  announce_profile("through " + server.url(), duration);
  const std::string_view type = format.content_type;
  ServerAnswer answer =
      server.get({.path = "/api/v1/profile",
                  .parameters = {{"target", options.target},
                                 {"kind", options.kind == ProfileKind::kCpu ? "cpu" : "wall"},
                                 {"seconds", std::to_string(duration.count())},
                                 {"format", std::string(format.name)}},
                  .content_type = type.substr(0, type.find(';')),
                  .work = duration + StackReader::kPatience});
  return {type.starts_with("text/plain") ? terminal_text(answer.body) : std::move(answer.body),
          answer.headers_named(kNoteHeader)};
}

}  // namespace

void print_threads(const ConfigOrigin& origin, const ThreadsOptions& options) {
  using Format = ThreadsOptions::Format;
  if (options.server.is_given()) {
    std::cout << terminal_text(fetch_threads(options));
    return;
  }
  const CommandTarget target(origin, options.target);
  const TakenDump taken = require_stacks(target, stack_reader_of(target).dump());
  if (options.format == Format::kText) write_thread_print(taken, std::cout);
  if (options.format == Format::kGrouped) write_grouped_dump(taken, std::cout);
  if (options.format == Format::kJson) std::cout << dump_json(taken).value();
}

void print_profile(const ConfigOrigin& origin, const ProfileOptions& options) {
  using Format = ProfileOptions::Format;
  if (isatty(STDOUT_FILENO) == 1 && options.format == Format::kPprof)
    throw ConfigError(
        "pprof is binary, and standard output is a terminal; add > profile.pb.gz, and give kubectl exec no "
        "-t");
  if (isatty(STDOUT_FILENO) == 1 && options.format == Format::kHtml)
    throw ConfigError(
        "html is for a browser, and standard output is a terminal; add > profile.html, and give kubectl exec "
        "no -t");
  const ProfileFormat& format = kProfileFormats.at(static_cast<std::size_t>(options.format));
  const WrittenProfile profile =
      options.server.is_given() ? fetch_profile(options, format) : take_profile(origin, options, format);
  std::cout << profile.content;
  if (options.format == Format::kText) return;
  for (const std::string& note : profile.notes) std::cerr << "jvmpulse: " << printable(note) << '\n';
}

}  // namespace jvmpulse
