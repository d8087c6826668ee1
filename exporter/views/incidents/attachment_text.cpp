#include "exporter/views/incidents/attachment_text.h"

#include <algorithm>
#include <sstream>
#include <vector>

#include "exporter/views/check/text_writer.h"
#include "exporter/views/memory/memory_text.h"
#include "exporter/views/stacks/profile_formats.h"
#include "exporter/views/stacks/stack_wording.h"

namespace jvmpulse {
namespace {

std::string kept_frame_text(const StatusJson& frame) {
  JavaMethod method;
  method.class_name = frame.at("class").get<std::string>();
  method.name = frame.at("method").get<std::string>();
  if (!frame.at("file").is_null()) method.source_file = frame.at("file").get<std::string>();
  method.is_native = frame.value("native", false);
  return frame_text(method, frame.at("line").is_null() ? 0 : frame.at("line").get<int>());
}

void write_kept_stacks(const StatusJson& dump, const TextWriter& out) {
  for (const StatusJson& group : dump.at("groups")) {
    out.line();
    out.line(group.at("title").get<std::string>());
    for (const StatusJson& detail : group.at("details")) out.line("  ", detail.get<std::string>());
    for (const StatusJson& frame : group.at("frames")) out.line("    at ", kept_frame_text(frame));
  }
}

// A node comes after its parent.
std::string kept_profile_text(const StatusJson& profile) {
  const StatusJson& nodes = profile.at("nodes");
  std::vector<std::size_t> own_method_of(nodes.at("name").size());
  TimeByName by_itself;
  TimeByName by_own_method;
  Nanos whole{};
  for (std::size_t node = 1; node < own_method_of.size(); ++node) {
    const auto name = nodes.at("name").at(node).get<std::size_t>();
    const std::size_t parent = std::min(nodes.at("parent").at(node).get<std::size_t>(), node);
    own_method_of[node] = profile.at("own").at(name).get<bool>() ? name : own_method_of[parent];
    const Seconds self(std::clamp(nodes.at("self_seconds").at(node).get<double>(), 0.0, 1e6));
    const auto time = std::chrono::duration_cast<Nanos>(self);
    if (time == Nanos::zero()) continue;
    whole += time;
    by_itself[profile.at("names").at(name).get<std::string>()] += time;
    if (own_method_of[node] != 0)
      by_own_method[profile.at("names").at(own_method_of[node]).get<std::string>()] += time;
  }
  return ranking_text("Innermost method of the application's own code", by_own_method, whole) +
         ranking_text("Method, by itself", by_itself, whole);
}

}  // namespace

std::string attachment_text(std::string_view kind, const StatusJson& data) {
  if (kind == "memory") return memory_text(data);
  std::ostringstream text;
  const TextWriter out(text, std::nullopt);
  out.line(data.at("title").get<std::string>());
  for (const StatusJson& note : data.at("notes")) out.line(note.get<std::string>());
  if (kind == "threads") write_kept_stacks(data, out);
  if (kind == "profile") text << kept_profile_text(data);
  return text.str();
}

}  // namespace jvmpulse
