#include "exporter/commands/flags.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <vector>

namespace jvmpulse {
namespace {

void add_config_flag(CLI::App& app, const Option& option, std::vector<YamlValue>& flags) {
  const std::string& key = option.key;
  if (option.form == Option::Form::kSwitch) {
    const auto note = [&flags, key](std::int64_t set) {
      flags.push_back(flag_value(key, set > 0 ? "on" : "off"));
    };
    app.add_flag_function("--" + key + ",!--no-" + key, note, option.help)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast)
        ->group(is_collector_switch(option) ? "" : "Options");  // the footer lists those
    return;
  }
  const bool repeatable = option.form == Option::Form::kRepeatable;
  const auto note = [&flags, key, repeatable](const CLI::results_t& texts) {
    YamlValue list{.shape = YamlValue::Shape::kList, .key = key};
    for (const std::string& text : texts) list.children.push_back(flag_value(key, text));
    flags.push_back(repeatable ? list : list.children.back());
    return true;
  };
  app.add_option("--" + key, note, option.help)->take_all()->type_name(option.placeholder);
}

}  // namespace

YamlValue flag_value(const std::string& key, const std::string& text) {
  return {.shape = YamlValue::Shape::kScalar, .key = key, .scalar = text};
}

bool is_collector_switch(const Option& option) { return option.key.starts_with("collector."); }

void add_config_flags(CLI::App& command, ConfigOrigin& origin, const std::string& help_on_file,
                      std::initializer_list<std::string_view> prefixes) {
  command.add_option("--config.file", origin.file, help_on_file)->type_name("FILE");
  for (const Option& option : all_options()) {
    const auto starts_key = [&](std::string_view prefix) { return option.key.starts_with(prefix); };
    if (option.form != Option::Form::kFileOnly && std::ranges::any_of(prefixes, starts_key))
      add_config_flag(command, option, origin.flags);
  }
}

void add_config_flags(CLI::App& command, ConfigOrigin& origin) {
  add_config_flags(command, origin, "A YAML file with these flags as its keys; a flag beats the file", {""});
}

void add_server_options(CLI::App& command, ServerOptions& options) {
  const auto set_url = [&options](const std::string& url) {
    options.url = url;
    if (const char* password = ::secure_getenv("JVMPULSE_PASSWORD")) options.password = password;
  };
  command
      .add_option_function<std::string>("--server", set_url,
                                        "Ask a running jvmpulse, such as localhost:10147")
      ->type_name("URL");
  const auto add = [&](const char* name, std::string& value, const char* type, const char* help) {
    command.add_option(name, value, help)->type_name(type);
  };
  add("--server.user", options.user, "NAME", "The user; the password is in JVMPULSE_PASSWORD, or in a file");
  add("--server.password-file", options.password_file, "FILE", "A file whose first line is the password");
  add("--server.ca-file", options.tls.ca_file, "FILE",
      "The CA of its certificate (default: the system's CAs)");
  add("--server.name", options.tls_name, "NAME", "The name in its certificate (default: the URL's host)");
  add("--server.cert-file", options.tls.cert_file, "FILE", "A client certificate");
  add("--server.key-file", options.tls.key_file, "FILE", "Its key, unless that is in the same file");
  add_duration(command, "server.timeout", options.timeout,
               "How long to wait, beyond the time for its work (default 10s)");
}

void add_brief_options(CLI::App& command, BriefOptions& options) {
  const auto set_fail_on = [&options](const std::string& text) {
    options.fail_on =
        static_cast<Severity>(read_choice(flag_value("fail-on", text), {"critical", "warning"}));
  };
  add_duration(command, "duration", options.duration,
               "How long to sample (default 6s, or until each check is made)");
  command
      .add_option_function<std::string>("--fail-on", set_fail_on,
                                        "Exit with status 4 on a finding of this severity or worse")
      ->type_name("critical|warning");
}

void add_target_options(CLI::App& command, ConfigOrigin& origin, std::string& target) {
  command.add_option("TARGET", target, "A pid or a name; may be left out where there is one JVM")
      ->type_name("");
  add_config_flags(command, origin, "A YAML file, for the names of targets and of pools",
                   {"path.", "target.names"});
}

void add_record_options(CLI::App& command, ConfigOrigin& origin, RecordOptions& options) {
  command
      .add_option("TARGET", options.target, "A name or a pid, also of a JVM that has ended (default: all)")
      ->type_name("");
  command
      .add_option("--since", options.since, "Such as 2h, 03:00, yesterday or 2026-01-31T02:30, in local time")
      ->type_name("TIME");
  command.add_option("--until", options.until, "Leave out what began after it")->type_name("TIME");
  add_config_flags(command, origin, "A YAML file, for its storage.path", {"storage.path"});
  add_server_options(command, options.server);
}

void reject_if_url(const std::string& argument) {
  if (argument.starts_with("http://") || argument.starts_with("https://"))
    throw ConfigError("a server's address goes after --server=");
}

void reject_idle_flags(const CLI::App& command, const ConfigOrigin& origin) {
  const CLI::Option* server = command.get_option_no_throw("--server");
  if (server == nullptr) return;
  if (const CLI::Option* target = command.get_option_no_throw("TARGET");
      target != nullptr && !target->empty())
    reject_if_url(target->results().front());
  if (server->empty()) {
    for (const CLI::Option* option : command.parse_order()) {
      if (option->get_name().starts_with("--server."))
        throw ConfigError(option->get_name() + " needs --server");
    }
  } else if (!origin.file.empty() || !origin.flags.empty()) {
    throw ConfigError(fmt::format("--{} has no effect with --server, which has its own configuration",
                                  origin.flags.empty() ? "config.file" : origin.flags.front().key));
  }
}

}  // namespace jvmpulse
