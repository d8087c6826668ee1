#include "exporter/commands/manual_page.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <re2/re2.h>

#include <string_view>
#include <vector>

namespace jvmpulse {
namespace {

constexpr std::string_view kManualStart = R"(.\" Made by `jvmpulse man`.
.TH JVMPULSE 1 2026-12-31 jvmpulse "User Commands"
.nh
.ad l
.SH NAME
jvmpulse \- Prometheus exporter that watches a JVM from outside
.SH SYNOPSIS
.B jvmpulse
.RI [ FLAGS ]
.br
.B jvmpulse
.I COMMAND
.RI [ FLAGS ]
.RI [ TARGET ]
.SH DESCRIPTION
)";

constexpr std::string_view kManualIntroduction = R"(.PP
It loads nothing into a JVM, and never attaches to it, signals it or pauses it.
Run it as the JVM's user and group, or as root.
.PP
With no command it is the server:
it serves /metrics and a status page on port 10147,
and keeps a record of findings and exits.
SIGHUP rereads its configuration; SIGTERM and SIGINT end it.
.PP
A command reads the JVMs by itself, or asks a server if it is given
.BR \-\-server .
Times need a unit, as in 500ms, 2m or 14d.
.SH COMMANDS
)";

constexpr std::string_view kManualEnd = R"(.SH ENVIRONMENT
.TP
.B JVMPULSE_PASSWORD
The password for
.BR \-\-server .
.TP
.BR STATE_DIRECTORY ", " XDG_STATE_HOME ", " HOME
The first that is set decides where the record is.
.TP
.BR SSL_CERT_FILE ", " SSL_CERT_DIR
The CAs that
.B \-\-server
trusts, in place of the system's.
.TP
.B TZ
The zone of the times that
.B incidents
prints, and that it and
.B report
are given.
.TP
.BR NO_COLOR ", " TERM
.B top
has no colours if the first is set, and prints once if the second is dumb.
.SH FILES
.TP
.I /etc/jvmpulse/jvmpulse.yml
The configuration of the packages' service.
.TP
.I /var/lib/jvmpulse
The record of that service, and of the image.
.SH EXIT STATUS
.TP
.B 0
Success.
.TP
.B 1
A failure; the message gives the cause.
.TP
.B 2
A mistake in a flag or a file.
.TP
.B 3
No JVM was found, or none fits
.IR TARGET .
.TP
.B 4
A finding, under
.BR \-\-fail\-on .
.SH EXAMPLES
.TP
.B jvmpulse check
Say what can be read of each JVM, and what would open the rest.
.TP
.B jvmpulse threads shop \-\-format=grouped
Show where the threads of the JVM named shop are.
.TP
.B jvmpulse profile shop \-\-format=html > shop.html
Draw a flame graph of ten seconds.
.TP
.B jvmpulse incidents \-\-since=yesterday \-\-server=localhost
Ask the running server what happened overnight.
.SH SEE ALSO
.BR jcmd (1),
.BR prometheus (1)
.PP
The whole manual is README.md and the folder docs in jvmpulse's source.
)";

std::string roff_escaped(std::string text) {
  RE2::GlobalReplace(&text, R"(\\)", R"(\\e)");
  RE2::GlobalReplace(&text, "-", R"(\\-)");
  RE2::GlobalReplace(&text, R"((?m)^[.'])", R"(\\&\0)");
  return text;
}

// In short lines, as roff's checkers want them.
std::string roff_paragraph(std::string text) {
  RE2::GlobalReplace(&text, "(.{50}[^ \n]*) ", "\\1\n");
  return roff_escaped(text) + '\n';
}

std::string manual_entries(const ParameterGroup& group) {
  std::string entries;
  for (const Parameter& parameter : group.parameters) {
    std::vector<std::string> forms;
    forms.reserve(parameter.flags.size());
    for (const std::string& flag : parameter.flags)
      forms.push_back(fmt::format("\\fB{}\\fR", roff_escaped("--" + flag)));
    const std::string value = parameter.value.empty() ? ""
                                                      : fmt::format("{}\\fI{}\\fR", forms.empty() ? "" : "=",
                                                                    roff_escaped(parameter.value));
    entries += fmt::format(".TP\n{}{}\n{}", fmt::join(forms, ", "), value, roff_paragraph(parameter.help));
  }
  return entries;
}

std::string heading_of_group(std::vector<std::string> commands, const Syntax& syntax) {
  if (commands.size() > syntax.commands.size()) return "For all";
  if (commands.front() == Syntax::kServer) commands.front() = "the server";
  const std::string last = commands.back();
  commands.pop_back();
  return commands.empty() ? "For " + last : fmt::format("For {} and {}", fmt::join(commands, ", "), last);
}

}  // namespace

std::string render_manual_page(const Syntax& syntax) {
  std::string page = fmt::format("{}{}{}", kManualStart, roff_paragraph(syntax.summary), kManualIntroduction);
  for (const CommandSyntax& command : syntax.commands) {
    page += fmt::format(".SS jvmpulse {}{}{}\n{}", command.name, command.operands.empty() ? "" : " ",
                        command.operands, roff_paragraph(command.summary + '.'));
    for (const ParameterGroup& group : syntax.groups) {
      if (group.commands == std::vector{command.name}) page += manual_entries(group);
    }
  }
  page += ".SH OPTIONS\nThose that only one command takes are listed with it, above.\n";
  for (const ParameterGroup& group : syntax.groups) {
    if (group.commands.size() > 1 || group.commands.front() == Syntax::kServer)
      page += fmt::format(".SS {}\n{}", heading_of_group(group.commands, syntax), manual_entries(group));
  }
  return page.append(kManualEnd);
}

}  // namespace jvmpulse
