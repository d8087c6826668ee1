#pragma once

#include <string>
#include <vector>

namespace CLI {
class App;
}

// The command line as plain data, for the manual page and the shells' completion.
namespace jvmpulse {

// A flag, or what a command takes without one.
struct Parameter {
  bool operator==(const Parameter&) const = default;

  std::vector<std::string> flags;  // without dashes: "storage", "no-storage". Empty for an operand
  std::string value;               // "FILE", "TARGET", "text|json"; empty for a switch
  std::string help;
};

struct CommandSyntax {
  std::string name;
  std::string summary;
  std::string operands;  // as in a usage line: "[TARGET]", "LOG..."
};

// The parameters that the same commands take.
struct ParameterGroup {
  std::vector<std::string> commands;
  std::vector<Parameter> parameters;
};

struct Syntax {
  // Stands in a group for jvmpulse with no command.
  static constexpr const char* kServer = "server";

  std::string summary;
  std::vector<CommandSyntax> commands;
  std::vector<ParameterGroup> groups;
};

Syntax syntax_of(const CLI::App& app);

}  // namespace jvmpulse
