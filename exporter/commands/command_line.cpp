#include "exporter/commands/command_line.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>

#include "base/format.h"
#include "base/text.h"
#include "exporter/commands/check.h"
#include "exporter/commands/completion.h"
#include "exporter/commands/flags.h"
#include "exporter/commands/incidents.h"
#include "exporter/commands/manual_page.h"
#include "exporter/commands/memory.h"
#include "exporter/commands/reference.h"
#include "exporter/commands/report.h"
#include "exporter/commands/serve.h"
#include "exporter/commands/stacks.h"
#include "exporter/commands/syntax.h"
#include "exporter/commands/time_zone.h"
#include "exporter/commands/top.h"
#include "exporter/config/nearest.h"
#include "exporter/config/options.h"
#include "exporter/config/values.h"
#include "exporter/discovery/target_choice.h"
#include "exporter/replay/replay.h"

namespace jvmpulse {
namespace {

const CLI::App* add_replay_command(CLI::App& app, ConfigOrigin& origin, ReplayOptions& options) {
  CLI::App* replay = app.add_subcommand("replay", "Run finished GC logs through the collectors");
  replay
      ->add_option("LOG", options.paths,
                   "GC logs: plain, gzip, a rotated set in any order, or - for standard input")
      ->required()
      ->type_name("");
  replay->add_option("--format", options.format, "What to print (default text)")
      ->transform(CLI::IsMember(replay_formats(), CLI::ignore_case).description(""))
      ->type_name(fmt::format("{}", fmt::join(replay_formats(), "|")));
  replay
      ->add_option("--since", options.since,
                   "Leave out what came before an uptime (10m) or a date (2026-01-31T02:30)")
      ->type_name("TIME");
  replay->add_option("--until", options.until, "Leave out what came after it")->type_name("TIME");
  add_config_flags(*replay, origin, "A YAML file; only its forecast keys apply", {"forecast."});
  return replay;
}

const CLI::App* add_top_command(CLI::App& app, ConfigOrigin& origin, TopOptions& options) {
  CLI::App* command = app.add_subcommand("top", "Show the JVMs live in the terminal, worst first");
  command->add_option("TARGET", options.target, "The one to show in full")->type_name("");
  command->add_flag("--once", options.once, "Print plain text once, and end");
  command->add_flag("--json", options.json, "Print /api/v1/status once, and end");
  add_brief_options(*command, options.brief);
  add_server_options(*command, options.server);
  add_config_flags(*command, origin);
  return command;
}

const CLI::App* add_threads_command(CLI::App& app, ConfigOrigin& origin, ThreadsOptions& options) {
  CLI::App* command = app.add_subcommand("threads", "Print a thread dump, without pausing the JVM");
  add_choice(*command, "format", options.format, "text, the default, has the form of jcmd Thread.print",
             "text", "grouped", "json");
  add_target_options(*command, origin, options.target);
  add_server_options(*command, options.server);
  return command;
}

const CLI::App* add_profile_command(CLI::App& app, ConfigOrigin& origin, ProfileOptions& options) {
  CLI::App* command = app.add_subcommand("profile", "Sample a JVM's stacks, and print where its time goes");
  add_duration(*command, "duration", options.duration, "How long to sample (default 10s)");
  add_choice(*command, "kind", options.kind, "Threads while they run, or all threads (default cpu)", "cpu",
             "wall");
  add_choice(*command, "format", options.format, "html is a flame graph (default text)", "text", "html",
             "pprof", "collapsed");
  add_target_options(*command, origin, options.target);
  add_server_options(*command, options.server);
  return command;
}

const CLI::App* add_incidents_command(CLI::App& app, ConfigOrigin& origin, IncidentsOptions& options) {
  CLI::App* command =
      app.add_subcommand("incidents", "List the findings and exits in the record; needs no server");
  add_choice(*command, "format", options.format, "json is that of /api/v1/incidents (default text)", "text",
             "json");
  CLI::Option* id = command->add_option("--id", options.id, "Show one, with its stacks, profile and holders");
  add_record_options(*command, origin, options.record);
  id->type_name("ID")->excludes("--since", "--until");
  return command;
}

const CLI::App* add_memory_command(CLI::App& app, ConfigOrigin& origin, MemoryOptions& options) {
  CLI::App* command = app.add_subcommand("memory", "Show what holds a JVM's memory, without pausing it");
  add_duration(*command, "duration", options.duration, "Read again after this long, and show what grew");
  add_choice(*command, "format", options.format, "json is that of /api/v1/memory (default text)", "text",
             "json");
  add_target_options(*command, origin, options.target);
  add_server_options(*command, options.server);
  return command;
}

const CLI::App* add_completion_command(CLI::App& app, Shell& shell) {
  CLI::App* command = app.add_subcommand("completion", "Print the script that completes commands and flags");
  const auto set = [&shell](const std::string& text) {
    shell = static_cast<Shell>(read_choice(flag_value("completion", text), {"bash", "zsh", "fish"}));
  };
  command->add_option_function<std::string>("SHELL", set, "The shell that will read it")
      ->required()
      ->type_name("bash|zsh|fish");
  return command;
}

std::string list_collectors() {
  std::string text = "Collectors, switched by --collector.NAME and --no-collector.NAME:";
  for (const Option& option : all_options()) {
    if (!is_collector_switch(option)) continue;
    text += fmt::format("\n  {:<15}{}", option.key.substr(option.key.find('.') + 1), option.help);
  }
  return text;
}

[[noreturn]] void reject_unknown_argument(const CLI::App& app, const std::string& argument) {
  if (!argument.starts_with('-')) reject_if_url(argument);
  if (!argument.starts_with('-') && !app.get_subcommands().empty()) {
    throw ConfigError("unexpected argument " + argument +
                      "; a value follows its flag, and a glob needs quotes");
  }
  std::vector<std::string> known;
  for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  for (const CLI::App* command :
       {&app, app.get_subcommands().empty() ? &app : app.get_subcommands().front()}) {
    for (const CLI::Option* option : command->get_options()) {
      for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
    }
  }
  const std::string typed = argument.substr(0, argument.find('='));
  if (typed.starts_with("--server") && app.get_subcommands().empty())
    throw ConfigError("--server is for a command, as in `jvmpulse top --server=localhost`");
  if (std::ranges::count(known, typed) > 0 && typed.starts_with('-'))
    throw ConfigError(typed + " goes after the name of the command");
  throw ConfigError("unknown argument " + typed + "; the nearest valid one is " + nearest_name(typed, known));
}

int parse_and_run(int count, const char* const* arguments) {
  CLI::App app(
      "Exports a JVM's CPU, threads and garbage collection to Prometheus, from outside it.\n"
      "With no flags, it watches every JVM that it can see.\n",
      "jvmpulse");
  app.get_formatter()->column_width(40);
  app.set_version_flag("--version", "jvmpulse " JVMPULSE_VERSION);
  app.allow_extras()->require_subcommand(0, 1);
  ConfigOrigin origin;
  add_config_flags(app, origin);
  CLI::App* checking =
      app.add_subcommand("check", "Validate the configuration and say what can be read of each target");
  CheckOptions check_options;
  add_brief_options(*checking, check_options.brief);
  add_server_options(*checking, check_options.server);
  add_config_flags(*checking, origin);
  TopOptions top_options;
  const CLI::App* top_command = add_top_command(app, origin, top_options);
  ThreadsOptions threads_options;
  const CLI::App* threads = add_threads_command(app, origin, threads_options);
  ProfileOptions profile_options;
  const CLI::App* profile = add_profile_command(app, origin, profile_options);
  MemoryOptions memory_options;
  const CLI::App* memory = add_memory_command(app, origin, memory_options);
  IncidentsOptions incidents_options;
  const CLI::App* incidents = add_incidents_command(app, origin, incidents_options);
  RecordOptions report_options;
  CLI::App* report = app.add_subcommand("report", "Write the record as one offline HTML file, for a ticket");
  add_record_options(*report, origin, report_options);
  ReplayOptions replay_options{.show_progress = isatty(STDERR_FILENO) == 1};
  const CLI::App* replay = add_replay_command(app, origin, replay_options);
  const CLI::App* metrics = app.add_subcommand("metrics", "List every metric, as Markdown");
  const CLI::App* findings = app.add_subcommand("findings", "List every finding, as Markdown");
  Shell shell{};
  const CLI::App* completion = add_completion_command(app, shell);
  const CLI::App* manual = app.add_subcommand("man", "Print the manual page, in roff");
  app.footer(list_collectors());

  try {
    app.parse(count, arguments);
  } catch (const CLI::Success& success) {
    return app.exit(success);
  } catch (const CLI::ParseError& error) {
    throw ConfigError(error.what());
  }
  for (const std::string& extra : app.remaining(true)) {
    if (extra != "--") reject_unknown_argument(app, extra);
  }

  for (const CLI::App* command : app.get_subcommands()) reject_idle_flags(*command, origin);

  if (checking->parsed()) return check(origin, check_options);
  if (top_command->parsed()) return top(origin, top_options);
  if (replay->parsed()) {
    replay_options.settings = origin.load().settings;
    return run_replay(replay_options, std::cout, std::cerr);
  }
  if (metrics->parsed() || findings->parsed()) {
    std::cout << (metrics->parsed() ? render_metrics_reference() : render_findings_reference());
    return 0;
  }
  if (completion->parsed() || manual->parsed()) {
    const Syntax syntax = syntax_of(app);
    std::cout << (manual->parsed() ? render_manual_page(syntax) : render_completion(syntax, shell));
    return 0;
  }
  if (incidents->parsed() || report->parsed()) settle_time_zone(std::cerr);
  if (threads->parsed()) {
    print_threads(origin, threads_options);
  } else if (profile->parsed()) {
    print_profile(origin, profile_options);
  } else if (memory->parsed()) {
    print_memory(origin, memory_options);
  } else if (incidents->parsed()) {
    print_incidents(origin, incidents_options);
  } else if (report->parsed()) {
    print_report(origin, report_options);
  } else {
    serve(origin);
  }
  return 0;
}

}  // namespace

int run_command_line(int count, const char* const* arguments) {
  try {
    const int status = parse_and_run(count, arguments);
    if (status != kExitFailure && !std::cout.flush())
      throw std::runtime_error("cannot write to standard output: it is closed, or its disk is full");
    return status;
  } catch (const std::exception& error) {
    std::cerr << "jvmpulse: " << printable(error.what()) << '\n';
    if (dynamic_cast<const TargetChoiceError*>(&error) != nullptr) return kExitNoTarget;
    return dynamic_cast<const ConfigError*>(&error) != nullptr ? kExitBadConfiguration : kExitFailure;
  }
}

}  // namespace jvmpulse
