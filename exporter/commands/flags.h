#pragma once

#include <CLI/CLI.hpp>
#include <initializer_list>
#include <string>
#include <string_view>

#include "base/format.h"
#include "exporter/commands/brief_sampling.h"
#include "exporter/commands/record_options.h"
#include "exporter/config/config_origin.h"
#include "exporter/config/options.h"
#include "exporter/config/values.h"

// The flags that several commands share.
namespace jvmpulse {

YamlValue flag_value(const std::string& key, const std::string& text);
bool is_collector_switch(const Option& option);

// --config.file, and the flags of the configuration whose keys start with one of `prefixes`.
void add_config_flags(CLI::App& command, ConfigOrigin& origin, const std::string& help_on_file,
                      std::initializer_list<std::string_view> prefixes);
void add_config_flags(CLI::App& command, ConfigOrigin& origin);

void add_server_options(CLI::App& command, ServerOptions& options);
void add_brief_options(CLI::App& command, BriefOptions& options);
// For a command that reads one JVM.
void add_target_options(CLI::App& command, ConfigOrigin& origin, std::string& target);
void add_record_options(CLI::App& command, ConfigOrigin& origin, RecordOptions& options);

template <typename Duration>
void add_duration(CLI::App& command, const std::string& key, Duration& duration, const std::string& help) {
  const auto set = [=, &duration](const std::string& text) {
    duration = read_interval(flag_value(key, text));
  };
  command.add_option_function<std::string>("--" + key, set, help)->type_name("TIME");
}

// The names are in the order of the enumeration.
template <typename Choice, typename... Names>
void add_choice(CLI::App& command, const std::string& key, Choice& choice, const std::string& help,
                Names... names) {
  const auto set = [=, &choice](const std::string& text) {
    choice = static_cast<Choice>(read_choice(flag_value(key, text), {names...}));
  };
  command.add_option_function<std::string>("--" + key, set, help)->type_name(joined({names...}, "|"));
}

// Throws ConfigError for an address that lacks its --server, and does not repeat it: it may hold a password.
void reject_if_url(const std::string& argument);
// Throws ConfigError for a flag that would do nothing, since --server is given or is not.
void reject_idle_flags(const CLI::App& command, const ConfigOrigin& origin);

}  // namespace jvmpulse
