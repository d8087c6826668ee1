#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "exporter/views/wording/shown_target.h"

namespace jvmpulse {

struct MainFigure {
  std::string_view label;
  std::string value;
  std::string note;             // reads on from the value: its limit and its window, or why it is unknown
  std::string brief;            // for a cell of the table of all targets
  std::optional<Severity> lit;  // of the worst finding that is about it
};

MainFigure cpu_figure(const ShownTarget& target);
MainFigure pause_share_figure(const ShownTarget& target);
MainFigure heap_figure(const ShownTarget& target);
MainFigure memory_figure(const ShownTarget& target);
std::vector<MainFigure> main_figures(const ShownTarget& target);

std::string uptime_text(const Figures& figures);

}  // namespace jvmpulse
