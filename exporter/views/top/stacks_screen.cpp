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

PoolStacks::Pool pool_stacks_row(const GroupsOfPool& groups) {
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

PoolStacks unreadable_stacks(std::string why) {
  return {"The stacks cannot be read", {{std::move(why), Tone::kWarning}}};
}

PoolStacks pool_stacks_of(const Result<TakenDump>& taken) {
  if (!taken) return unreadable_stacks(problem_text(taken.problem()));
  PoolStacks stacks{headline_of(*taken)};
  for (std::string& text : deadlock_texts(taken->dump))
    stacks.notes.push_back({std::move(text), Tone::kAlarm});
  for (std::string& text : notes_on(*taken)) stacks.notes.push_back({std::move(text)});
  const std::vector<StackGroup> groups = ranked_groups(*taken);
  std::map<std::string, GroupsOfPool> by_pool;
  for (const StackGroup& group : groups) by_pool[group.pool.name].push_back(&group);
  std::vector<GroupsOfPool> ranked;
  ranked.reserve(by_pool.size());
  for (auto& [name, of_pool] : by_pool) ranked.push_back(std::move(of_pool));
  std::ranges::stable_sort(ranked, std::greater(), thread_count_of);
  for (const GroupsOfPool& of_pool : ranked) {
    PoolStacks::Pool& pool = stacks.pools.emplace_back(pool_stacks_row(of_pool));
    for (const StackGroup* group : of_pool) {
      pool.lines.push_back({group_title(*group), Tone::kHeading});
      for (std::string& line : group_lines(*group, *taken)) pool.lines.push_back({std::move(line)});
      pool.lines.emplace_back();
    }
  }
  return stacks;
}

void StacksScreen::show(PoolStacks stacks) {
  const std::string chosen =
      stacks_.pools.empty() ? "" : stacks_.pools.at(static_cast<std::size_t>(chosen_)).name;
  stacks_ = std::move(stacks);
  const auto same = std::ranges::find(stacks_.pools, chosen, &PoolStacks::Pool::name);
  is_open_ = is_open_ && same != stacks_.pools.end();
  chosen_ = same == stacks_.pools.end() ? 0 : same - stacks_.pools.begin();
}

Frame StacksScreen::next_frame(Key key, ScreenSize size) {
  const std::ptrdiff_t room = body_height(size);
  const std::ptrdiff_t moved = lines_moved_by(key, room - 1);
  if (key == Key::kOpen || key == Key::kBack) {
    is_open_ = key == Key::kOpen && !stacks_.pools.empty();
    first_line_ = 0;
  }
  Frame frame{.header = stacks_.header};
  if (is_open_) {
    frame.body = wrapped(stacks_.pools.at(static_cast<std::size_t>(chosen_)).lines, size.width);
    frame.footer = "Up/Down scroll   s read again   Left all pools   q quit";
    first_line_ = std::max<std::ptrdiff_t>(0, std::min(first_line_ + moved, std::ssize(frame.body) - room));
  } else {
    frame.body = wrapped(stacks_.notes, size.width);
    frame.footer = "Up/Down choose   Enter open   s read again   Left back   q quit";
    if (!stacks_.pools.empty()) {
      Table table{.columns = {{"Pool", Column::kName},
                              {"Threads"},
                              {"Doing", Column::kWords},
                              {"Most are at", Column::kName, true}}};
      for (const PoolStacks::Pool& pool : stacks_.pools)
        table.rows.push_back({pool.name, pool.threads, pool.doing, pool.place});
      chosen_ = std::clamp<std::ptrdiff_t>(chosen_ + moved, 0, std::ssize(stacks_.pools) - 1);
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
