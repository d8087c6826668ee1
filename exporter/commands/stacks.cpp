#include "exporter/commands/stacks.h"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <iostream>

#include "exporter/commands/command_target.h"
#include "exporter/views/stacks/dump_formats.h"
#include "exporter/views/stacks/profile_formats.h"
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

}  // namespace

void print_threads(const ConfigOrigin& origin, const ThreadsOptions& options) {
  using Format = ThreadsOptions::Format;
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
  const CommandTarget target(origin, options.target);
  if (isatty(STDERR_FILENO) == 1)
    std::cerr << fmt::format("Profiling {} for {:g} s.\n", target.title(), to_seconds(options.duration));
  const TakenProfile taken =
      require_stacks(target, stack_reader_of(target).profile(options.kind, options.duration));
  constexpr std::array kWriters{profile_text, profile_html, pprof_profile, collapsed_profile};
  std::cout << kWriters.at(static_cast<std::size_t>(options.format))(taken);
  if (options.format == Format::kText) return;
  for (const std::string& note : notes_on(taken)) std::cerr << "jvmpulse: " << note << '\n';
}

}  // namespace jvmpulse
