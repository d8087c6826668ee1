#include "exporter/commands/completion.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <re2/re2.h>

#include <algorithm>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace jvmpulse {
namespace {

// It needs nothing of the bash-completion package.
constexpr std::string_view kBashCompletion = R"sh(# Made by `jvmpulse completion bash`.
# shellcheck shell=bash

_jvmpulse() {
  local command=server flag='' offer='' word=$2 i
  local -A offers=()  # of each flag that takes a value
  local -a flags=()
  local commands='@COMMANDS@'
  for ((i = 1; i < COMP_CWORD; i++)); do
    if [[ " $commands " == *" ${COMP_WORDS[i]} "* && ${COMP_WORDS[i - 1]} != = ]]; then
      command=${COMP_WORDS[i]}
      break
    fi
  done
  [[ $command != server ]] || offer=$commands
  case $command in
@GROUPS@  esac

  # Bash makes three words of --flag=value.
  if [[ $3 == = ]]; then
    flag=${COMP_WORDS[COMP_CWORD - 2]}
  elif [[ ${COMP_WORDS[COMP_CWORD]} == = || ${offers[${3:-.}]+known} ]]; then
    flag=$3
  elif [[ $word == -* ]]; then
    offer=${flags[*]}
    for i in "${!offers[@]}"; do offer+=" $i="; done
  fi
  [[ -z $flag ]] || offer=${offers[$flag]-}

  COMPREPLY=()
  case $offer in
    FILES) compopt -o default ;;
    FOLDERS) compopt -o dirnames ;;
    JVMS) mapfile -t COMPREPLY < <(compgen -W "$(pgrep -x java 2>/dev/null)" -- "$word") ;;
    *) mapfile -t COMPREPLY < <(compgen -W "$offer" -- "$word") ;;
  esac
  [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace
}

complete -F _jvmpulse jvmpulse
)sh";

constexpr std::string_view kZshCompletion = R"sh(#compdef jvmpulse
# Made by `jvmpulse completion zsh`.

_jvmpulse_jvms() {
  compadd "$@" -- $(pgrep -x java 2>/dev/null)
}

_jvmpulse() {
  local command=server i
  local -a specs subcommands=(
@COMMANDS@  )
  for ((i = 2; i < CURRENT; i++)); do
    if (( ${${(@)subcommands%%:*}[(Ie)$words[i]]} )); then
      command=$words[i]
      words=("${(@)words[i,-1]}")
      (( CURRENT -= i - 1 ))
      break
    fi
  done
  [[ $command != server ]] || specs=('1:command:{_describe command subcommands}')
  case $command in
@GROUPS@  esac
  _arguments : $specs
}

if [[ $funcstack[1] == _jvmpulse ]]; then
  _jvmpulse "$@"
else
  compdef _jvmpulse jvmpulse
fi
)sh";

constexpr std::string_view kFishCompletion = R"sh(# Made by `jvmpulse completion fish`.

function __jvmpulse_runs
    for word in (commandline -opc)[2..-1] server
        if contains -- $word @COMMANDS@ server
            contains -- $word $argv
            return
        end
    end
end

complete -c jvmpulse -f
@GROUPS@)sh";

// What each shell offers as a value.
struct ValueOffer {
  std::string bash;
  std::string zsh;
  std::string fish;
};

ValueOffer offer_for(std::string value) {
  if (value == "FILE" || value == "GLOB" || value == "LOG") return {"FILES", "_files", " -F"};
  if (value == "DIR") return {"FOLDERS", "_files -/", " -f -a '(__fish_complete_directories)'"};
  if (value == "PID" || value == "TARGET")
    return {"JVMS", "_jvmpulse_jvms", " -f -a '(command -q pgrep; and pgrep -x java)'"};
  if (!contains(value, "|")) return {"", " ", " -f"};
  std::ranges::replace(value, '|', ' ');
  return {value, '(' + value + ')', " -f -a '" + value + "'"};
}

std::string shell_quoted(std::string text) {
  RE2::GlobalReplace(&text, "'", R"('\\'')");
  return "'" + text + "'";
}

std::string filled_script(std::string_view form, const std::string& commands, const std::string& groups) {
  std::string script(form);
  const auto fill = [&](std::string_view mark, const std::string& text) {
    script.replace(script.find(mark), mark.size(), text);
  };
  fill("@GROUPS@", groups);
  fill("@COMMANDS@", commands);
  return script;
}

std::string command_names_in(const Syntax& syntax) {
  std::string names;
  for (const CommandSyntax& command : syntax.commands) names += (names.empty() ? "" : " ") + command.name;
  return names;
}

std::string bash_completion(const Syntax& syntax) {
  std::string groups;
  for (const ParameterGroup& group : syntax.groups) {
    groups += fmt::format("    {})\n", fmt::join(group.commands, " | "));
    for (const Parameter& parameter : group.parameters) {
      const std::string offer = shell_quoted(offer_for(parameter.value).bash);
      if (parameter.flags.empty()) {
        groups += fmt::format("      offer={}\n", offer);
      } else if (parameter.value.empty()) {
        groups += fmt::format("      flags+=(--{})\n", fmt::join(parameter.flags, " --"));
      } else {
        for (const std::string& flag : parameter.flags)
          groups += fmt::format("      offers[\"--{}\"]={}\n", flag, offer);
      }
    }
    groups += "      ;;&\n";
  }
  return filled_script(kBashCompletion, command_names_in(syntax), groups);
}

std::string zsh_completion(const Syntax& syntax) {
  std::string commands;
  for (const CommandSyntax& command : syntax.commands)
    commands += fmt::format("    {}\n", shell_quoted(command.name + ':' + command.summary));
  std::string groups;
  for (const ParameterGroup& group : syntax.groups) {
    groups += fmt::format("    {}) specs+=(\n", fmt::join(group.commands, " | "));
    const auto add = [&](const std::string& spec) {
      groups += fmt::format("      {}\n", shell_quoted(spec));
    };
    for (const Parameter& parameter : group.parameters) {
      const std::string value = parameter.value.empty()
                                    ? ""
                                    : fmt::format(":{}:{}", parameter.value, offer_for(parameter.value).zsh);
      std::string help = parameter.help;
      RE2::GlobalReplace(&help, R"([\[\]:\\$`])", R"(\\\0)");
      if (parameter.flags.empty()) add('*' + value);
      for (const std::string& flag : parameter.flags)
        add(fmt::format("*--{}{}[{}]{}", flag, value.empty() ? "" : "=", help, value));
    }
    groups += "    ) ;|\n";
  }
  return filled_script(kZshCompletion, commands, groups);
}

std::string fish_completion(const Syntax& syntax) {
  std::string lines;
  const auto add = [&](const std::vector<std::string>& commands, const std::string& rest) {
    lines += fmt::format("complete -c jvmpulse -n '__jvmpulse_runs {}'{}\n", fmt::join(commands, " "), rest);
  };
  for (const CommandSyntax& command : syntax.commands)
    add({Syntax::kServer}, fmt::format(" -a {} -d {}", command.name, shell_quoted(command.summary)));
  for (const ParameterGroup& group : syntax.groups) {
    for (const Parameter& parameter : group.parameters) {
      const std::string offer = offer_for(parameter.value).fish;
      if (parameter.flags.empty()) add(group.commands, offer);
      for (const std::string& flag : parameter.flags) {
        add(group.commands, fmt::format(" -l {}{} -d {}", flag, parameter.value.empty() ? "" : " -r" + offer,
                                        shell_quoted(parameter.help)));
      }
    }
  }
  return filled_script(kFishCompletion, command_names_in(syntax), lines);
}

}  // namespace

std::string render_completion(const Syntax& syntax, Shell shell) {
  if (shell == Shell::kBash) return bash_completion(syntax);
  return shell == Shell::kZsh ? zsh_completion(syntax) : fish_completion(syntax);
}

}  // namespace jvmpulse
