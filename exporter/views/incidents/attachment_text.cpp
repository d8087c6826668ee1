#include "exporter/views/incidents/attachment_text.h"

#include <algorithm>
#include <sstream>
#include <vector>

#include "base/format.h"
#include "exporter/views/check/text_writer.h"
#include "exporter/views/memory/memory_text.h"
#include "exporter/views/stacks/profile_formats.h"
#include "exporter/views/stacks/stack_wording.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kMostGroupsShown = 30;

std::string kept_frame_text(const StatusJson& frame) {
  JavaMethod method;
  method.class_name = frame.at("class").get<std::string>();
  method.name = frame.at("method").get<std::string>();
  if (!frame.at("file").is_null()) method.source_file = frame.at("file").get<std::string>();
  method.is_native = frame.value("native", false);
  return frame_text(method, frame.at("line").is_null() ? 0 : frame.at("line").get<int>());
}

void write_kept_stacks(const StatusJson& dump, const TextWriter& out) {
  const StatusJson& groups = dump.at("groups");
  for (std::size_t index = 0; index < std::min(groups.size(), kMostGroupsShown); ++index) {
    const StatusJson& group = groups.at(index);
    out.line();
    out.line(group.at("title").get<std::string>());
    for (const StatusJson& detail : group.at("details")) out.line("  ", detail.get<std::string>());
    for (const StatusJson& frame : group.at("frames")) out.line("    at ", kept_frame_text(frame));
  }
  if (groups.size() <= kMostGroupsShown) return;
  out.line();
  out.line("--format=json has the rest: ", counted(groups.size() - kMostGroupsShown, "smaller group") + '.');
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

StatusJson::parser_callback_t make_attachment_filter() {
  return [groups = std::size_t{0}](int depth, StatusJson::parse_event_t event, StatusJson& value) mutable {
    constexpr int kInData = 4;  // attachments[].data.KEY
    if (event == StatusJson::parse_event_t::object_start && depth == kInData + 1) ++groups;
    if (event != StatusJson::parse_event_t::key) return true;
    if (depth == kInData) groups = 0;
    return depth == kInData ? value != "threads" : groups <= kMostGroupsShown || value != "frames";
  };
}

}  // namespace jvmpulse
