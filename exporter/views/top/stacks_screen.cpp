#include "exporter/views/top/stacks_screen.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/format.h"
#include "collectors/stacks/own_code.h"
#include "exporter/views/stacks/dump_formats.h"
#include "exporter/views/stacks/stack_wording.h"
#include "exporter/views/text/table_layout.h"

namespace jvmpulse {
namespace {

using GroupsOfPool = std::vector<const StackGroup*>;

double thread_count_of(const GroupsOfPool& groups) {
  double count = 0;
  for (const StackGroup* group : groups) count += group->count;
  return count;
}

std::vector<Cell> pool_stacks_row(const GroupsOfPool& groups) {
  std::map<Activity, double> activities;
  for (const StackGroup* group : groups) {
    if (group->activity) activities[*group->activity] += group->count;
  }
  std::vector<std::string> doing;
  doing.reserve(activities.size());
  for (const auto& [activity, count] : activities)
    doing.push_back(fmt::format("{:.0f} {}", count, name_of(activity)));
  const SharedStack& commonest = groups.front()->first().stack;
  return {groups.front()->pool.name, count_text(thread_count_of(groups)), joined(doing),
          commonest ? place_of(*commonest) : ""};
}

}  // namespace

void StacksScreen::show(const Result<TakenDump>& taken) {
  const std::string chosen = pools_.empty() ? "" : pools_.at(static_cast<std::size_t>(chosen_)).name;
  pools_.clear();
  notes_.clear();
  header_ = taken ? headline_of(*taken) : "The stacks cannot be read";
  if (taken) {
    for (std::string& text : deadlock_texts(taken->dump)) notes_.push_back({std::move(text), Tone::kAlarm});
    for (std::string& text : notes_on(*taken)) notes_.push_back({std::move(text)});
    const std::vector<StackGroup> groups = ranked_groups(*taken);
    std::map<std::string, GroupsOfPool> by_pool;
    for (const StackGroup& group : groups) by_pool[group.pool.name].push_back(&group);
    std::vector<GroupsOfPool> ranked;
    ranked.reserve(by_pool.size());
    for (auto& [name, of_pool] : by_pool) ranked.push_back(std::move(of_pool));
    std::ranges::stable_sort(ranked, std::greater(), thread_count_of);
    for (const GroupsOfPool& of_pool : ranked) {
      Pool& pool = pools_.emplace_back(Pool{of_pool.front()->pool.name, pool_stacks_row(of_pool)});
      for (const StackGroup* group : of_pool) {
        pool.lines.push_back({group_title(*group), Tone::kHeading});
        for (std::string& line : group_lines(*group, *taken)) pool.lines.push_back({std::move(line)});
        pool.lines.emplace_back();
      }
    }
  } else {
    notes_.push_back({problem_text(taken.problem()), Tone::kWarning});
  }
  const auto same = std::ranges::find(pools_, chosen, &Pool::name);
  is_open_ = is_open_ && same != pools_.end();
  chosen_ = same == pools_.end() ? 0 : same - pools_.begin();
}

Frame StacksScreen::next_frame(Key key, ScreenSize size) {
  const std::ptrdiff_t room = body_height(size);
  const std::ptrdiff_t moved = lines_moved_by(key, room - 1);
  if (key == Key::kOpen || key == Key::kBack) {
    is_open_ = key == Key::kOpen && !pools_.empty();
    first_line_ = 0;
  }
  Frame frame{.header = header_};
  if (is_open_) {
    frame.body = wrapped(pools_.at(static_cast<std::size_t>(chosen_)).lines, size.width);
    frame.footer = "Up/Down scroll   s read again   Left all pools   q quit";
    first_line_ = std::max<std::ptrdiff_t>(0, std::min(first_line_ + moved, std::ssize(frame.body) - room));
  } else {
    frame.body = wrapped(notes_, size.width);
    frame.footer = "Up/Down choose   Enter open   s read again   Left back   q quit";
    if (!pools_.empty()) {
      Table table{.columns = {{"Pool", Column::kName},
                              {"Threads"},
                              {"Doing", Column::kWords},
                              {"Most are at", Column::kName, true}}};
      for (const Pool& pool : pools_) table.rows.push_back(pool.row);
      chosen_ = std::clamp<std::ptrdiff_t>(chosen_ + moved, 0, std::ssize(pools_) - 1);
      const std::size_t headings = frame.body.size();
      for (std::string& line : lay_out(table, size.width)) frame.body.push_back({std::move(line)});
      frame.body[headings].tone = Tone::kHeading;
      const std::ptrdiff_t row = static_cast<std::ptrdiff_t>(headings) + 1 + chosen_;
      first_line_ = std::max<std::ptrdiff_t>(0, row - (room - 1));
      frame.chosen_line = row - first_line_;
    } else {
      first_line_ = 0;
    }
  }
  frame.body.erase(frame.body.begin(), frame.body.begin() + first_line_);
  return cut_to(room, std::move(frame));
}

}  // namespace jvmpulse
