#include "exporter/commands/memory.h"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <iostream>
#include <stdexcept>

#include "exporter/commands/command_target.h"
#include "exporter/sampling/memory_reader.h"
#include "exporter/views/memory/memory_json.h"
#include "exporter/views/memory/memory_text.h"
#include "exporter/views/stacks/stack_wording.h"

namespace jvmpulse {
namespace {

void announce_memory_watch(const std::string& subject, std::optional<Nanos> duration) {
  if (duration && isatty(STDERR_FILENO) == 1)
    std::cerr << fmt::format("Watching the memory {} for {:g} s.\n", subject, to_seconds(*duration));
}

std::string memory_in_format(const StatusJson& memory, MemoryOptions::Format format) {
  return format == MemoryOptions::Format::kText ? memory_text(memory) : serialize_status(memory) + '\n';
}

std::string take_memory(const ConfigOrigin& origin, const MemoryOptions& options) {
  const CommandTarget target(origin, options.target);
  announce_memory_watch("of " + target.title(), options.duration);
  const auto report =
      take_memory_report(target.identity(), {target.source(), target.settings()}, options.duration);
  if (!report) {
    throw std::runtime_error(
        fmt::format("cannot read the memory of {}. {}", target.title(), problem_text(report.problem())));
  }
  return memory_in_format(memory_json(*report), options.format);
}

std::string fetch_memory(const MemoryOptions& options) {
  const auto seconds = std::chrono::ceil<std::chrono::seconds>(options.duration.value_or(Nanos::zero()));
  const ServerClient server(options.server);
  announce_memory_watch("through " + server.url(), options.duration);
  const ServerAnswer answer =
      server.get({.path = "/api/v1/memory",
                  .parameters = {{"target", options.target},
                                 {"seconds", options.duration ? std::to_string(seconds.count()) : ""}},
                  .work = seconds + (options.duration ? 2 : 1) * TargetMemoryReader::kPatience});
  return terminal_text(server.read_json(
      answer, [&](const StatusJson& memory) { return memory_in_format(memory, options.format); }));
}

}  // namespace

void print_memory(const ConfigOrigin& origin, const MemoryOptions& options) {
  std::cout << (options.server.is_given() ? fetch_memory(options) : take_memory(origin, options));
}

}  // namespace jvmpulse
