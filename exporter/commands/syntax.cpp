#include "exporter/commands/syntax.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <utility>

#include "base/text.h"

namespace jvmpulse {
namespace {

Parameter parameter_of(const CLI::Option& option) {
  Parameter parameter{.flags = option.get_lnames(), .help = option.get_description()};
  if (option.get_expected_min() > 0) parameter.value = option.get_type_name();
  if (option.get_positional() && parameter.value.empty()) parameter.value = option.get_name(true);
  return parameter;
}

std::string operands_of(const CLI::App& command) {
  for (const CLI::Option* option : command.get_options()) {
    if (!option->get_positional()) continue;
    const std::string value = parameter_of(*option).value + (option->get_expected_max() > 1 ? "..." : "");
    return option->get_required() ? value : '[' + value + ']';
  }
  return "";
}

}  // namespace

Syntax syntax_of(const CLI::App& app) {
  Syntax syntax{.summary = std::string(trim(app.get_description()))};
  using Use = std::pair<Parameter, std::vector<std::string>>;
  std::vector<Use> uses;
  const auto note_parameters = [&](const CLI::App& command, const std::string& name) {
    for (const CLI::Option* option : command.get_options()) {
      const Parameter parameter = parameter_of(*option);
      const auto known = std::ranges::find(uses, parameter, &Use::first);
      (known != uses.end() ? *known : uses.emplace_back(parameter, Use::second_type{}))
          .second.push_back(name);
    }
  };
  note_parameters(app, Syntax::kServer);
  for (const CLI::App* command : app.get_subcommands({})) {
    syntax.commands.push_back({command->get_name(), command->get_description(), operands_of(*command)});
    note_parameters(*command, command->get_name());
  }
  for (const auto& [parameter, commands] : uses) {
    auto group = std::ranges::find(syntax.groups, commands, &ParameterGroup::commands);
    if (group == syntax.groups.end()) group = syntax.groups.insert(group, {.commands = commands});
    group->parameters.push_back(parameter);
  }
  return syntax;
}

}  // namespace jvmpulse
