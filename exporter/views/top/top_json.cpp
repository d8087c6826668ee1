#include "exporter/views/top/top_json.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "base/text.h"
#include "exporter/views/text/severity_json.h"

namespace jvmpulse {
namespace {

constexpr std::array<std::string_view, 5> kToneNames{"plain", "heading", "calm", "warning", "alarm"};

StatusJson screen_lines_json(const std::vector<ScreenLine>& lines) {
  return json_array_of(lines, [](const ScreenLine& line) {
    return StatusJson::array({line.text, kToneNames.at(static_cast<std::size_t>(line.tone))});
  });
}

std::string read_screen_text(const StatusJson& json) { return printable(json.get<std::string>()); }

std::vector<ScreenLine> read_screen_lines(const StatusJson& json) {
  std::vector<ScreenLine> lines;
  for (const StatusJson& line : json) {
    const auto* const tone = std::ranges::find(kToneNames, line.at(1).get<std::string>());
    lines.push_back({read_screen_text(line.at(0)),
                     tone == kToneNames.end() ? Tone::kPlain : static_cast<Tone>(tone - kToneNames.begin())});
  }
  return lines;
}

}  // namespace

StatusJson top_view_json(const TopView& view) {
  const auto details_json = [](const TopView::Details& details) -> StatusJson {
    return {{"name", details.name}, {"lines", screen_lines_json(details.lines)}};
  };
  return {{"header", view.header},
          {"time", view.time},
          {"fleet", screen_lines_json(view.fleet)},
          {"names", view.names},
          {"details", json_array_of(view.details, details_json)},
          {"why_no_target", view.why_no_target},
          {"worst", severity_json(view.worst)},
          {"too_early", view.is_too_early}};
}

TopView read_top_view(const StatusJson& json) {
  TopView view{.header = read_screen_text(json.at("header")),
               .time = read_screen_text(json.at("time")),
               .fleet = read_screen_lines(json.at("fleet")),
               .why_no_target = read_screen_text(json.at("why_no_target")),
               .worst = read_severity(json.at("worst")),
               .is_too_early = json.at("too_early").get<bool>()};
  for (const StatusJson& name : json.at("names")) view.names.push_back(read_screen_text(name));
  view.fleet.resize(view.names.size() + 1);
  for (const StatusJson& details : json.at("details"))
    view.details.push_back({read_screen_text(details.at("name")), read_screen_lines(details.at("lines"))});
  return view;
}

StatusJson pool_stacks_json(const PoolStacks& stacks) {
  const auto pool_json = [](const PoolStacks::Pool& pool) -> StatusJson {
    return {{"name", pool.name},
            {"threads", pool.threads},
            {"doing", pool.doing},
            {"place", pool.place},
            {"lines", screen_lines_json(pool.lines)}};
  };
  return {{"header", stacks.header},
          {"notes", screen_lines_json(stacks.notes)},
          {"pools", json_array_of(stacks.pools, pool_json)}};
}

PoolStacks read_pool_stacks(const StatusJson& json) {
  PoolStacks stacks{read_screen_text(json.at("header")), read_screen_lines(json.at("notes"))};
  for (const StatusJson& pool : json.at("pools")) {
    stacks.pools.push_back({read_screen_text(pool.at("name")), read_screen_text(pool.at("threads")),
                            read_screen_text(pool.at("doing")), read_screen_text(pool.at("place")),
                            read_screen_lines(pool.at("lines"))});
  }
  return stacks;
}

}  // namespace jvmpulse
