#pragma once

#include <optional>
#include <string>
#include <vector>

#include "exporter/views/check/target_states.h"
#include "exporter/views/top/screen_lines.h"

namespace jvmpulse {

struct TopQuery {
  bool operator==(const TopQuery&) const = default;

  std::string target;  // as typed
  ScreenWidth width;
  bool wants_news = false;  // with no target: the details of those in trouble
};

// All that `top` shows at one moment, from its own snapshot or from a server's.
struct TopView {
  struct Details {
    std::string name;
    std::vector<ScreenLine> lines;
  };

  std::string header;
  std::string time;
  std::vector<ScreenLine> fleet;   // the headings, then a line for each of `names`
  std::vector<std::string> names;  // worst first
  std::string target;              // of its query
  std::vector<Details> details;
  std::string why_no_target;  // if none fits `target`
  std::optional<Severity> worst;
  bool is_too_early = false;
  std::string trouble;  // a server gave no answer, and this is shown in place of all else
};

TopView top_view(const Snapshot& snapshot, Watcher watcher, const TopQuery& query);

}  // namespace jvmpulse
