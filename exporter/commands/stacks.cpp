#include "exporter/commands/stacks.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <iostream>
#include <thread>

#include "base/text.h"
#include "exporter/discovery/discovery.h"
#include "exporter/discovery/target_choice.h"
#include "exporter/views/stacks/dump_formats.h"
#include "exporter/views/stacks/profile_formats.h"
#include "exporter/views/stacks/stack_wording.h"

namespace jvmpulse {
namespace {

// Discovery leaves a JVM that has only just started for a later survey.
FoundTarget find_named_target(const std::shared_ptr<const Host>& host, Config config,
                              const std::string& wanted) {
  constexpr int kMostSurveys = 10;
  const std::optional<int> pid = parse_integer<int>(wanted);
  if (pid) {
    if (const auto process = Process::open(host, *pid); !process) {
      throw TargetChoiceError(
          fmt::format("no process in {} has the pid {}; in a container, give the pid that it has there",
                      config.procfs, *pid),
          false);
    }
    config.pids = {*pid};
    config.matches.clear();
  }
  config.settings.gc_logs.clear();
  const auto shared_config = std::make_shared<const Config>(std::move(config));
  Discovery discovery(host, Nanos::zero());
  for (int surveys = 1;; ++surveys) {
    const std::vector<FoundTarget> found = discovery.survey(shared_config, {}).targets;
    std::vector<TargetIdentity> identities(found.size());
    std::ranges::transform(found, identities.begin(), &FoundTarget::identity);
    try {
      return found.at(static_cast<std::size_t>(&choose_target(identities, wanted) - identities.data()));
    } catch (const TargetChoiceError& error) {
      if (surveys == kMostSurveys && pid) {
        throw TargetChoiceError(
            fmt::format("{} is the number of a thread, or of a process that has ended or is excluded", *pid),
            false);
      }
      if (error.fits_several || surveys == kMostSurveys) throw;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

// One JVM, read by this process alone and with no other source.
class CommandTarget {
 public:
  CommandTarget(const ConfigOrigin& origin, const std::string& wanted) {
    const Config config = origin.load();
    start_logging(config.log_format);
    set_log_level(config.log_level);
    const auto host = Host::open(config.procfs, config.sysfs, steady_now, config.logs);
    if (!host) throw ConfigError("path.procfs: " + host.problem().detail);
    found_ = find_named_target(*host, config, wanted);
  }

  std::string title() const { return name_and_pid(found_.identity); }

  StackReader reader() const {
    const auto& process = found_.process;
    return {found_.identity,
            {.host = process->host,
             .process = process,
             .tasks = lane_.make_group(liveness_of(process)),
             .hotspot = std::make_shared<HotSpotHandle>()},
            *found_.settings};
  }

  template <typename Taken>
  Taken require(Result<Taken> taken) const {
    if (taken) return std::move(*taken);
    throw std::runtime_error(
        fmt::format("cannot read the stacks of {}. {}", title(), problem_text(taken.problem())));
  }

 private:
  SlowLane lane_{1};  // someone waits, so the work may take a whole core
  FoundTarget found_;
};

}  // namespace

void print_threads(const ConfigOrigin& origin, const ThreadsOptions& options) {
  using Format = ThreadsOptions::Format;
  const CommandTarget target(origin, options.target);
  const TakenDump taken = target.require(target.reader().dump());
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
  const TakenProfile taken = target.require(target.reader().profile(options.kind, options.duration));
  constexpr std::array kWriters{profile_text, profile_html, pprof_profile, collapsed_profile};
  std::cout << kWriters.at(static_cast<std::size_t>(options.format))(taken);
  if (options.format == Format::kText) return;
  for (const std::string& note : notes_on(taken)) std::cerr << "jvmpulse: " << note << '\n';
}

}  // namespace jvmpulse
