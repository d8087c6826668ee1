#include "exporter/views/stacks/dump_formats.h"

#include <fmt/format.h>

#include <array>
#include <map>

#include "collectors/stacks/own_code.h"
#include "exporter/views/stacks/stack_wording.h"
#include "exporter/views/status/json_values.h"

namespace jvmpulse {
namespace {

StatusJson lock_json(const JavaLock& lock) {
  return {{"lock", fmt::format("{:#018x}", lock.address)}, {"class", json_text(lock.type)}};
}

StatusJson wait_json(const LockWait& wait) {
  constexpr std::array kKinds{"monitor", "object_wait", "park", "class_initialiser"};
  StatusJson json = lock_json(wait.lock);
  json["kind"] = kKinds.at(static_cast<std::size_t>(wait.kind));
  json["owner"] = wait.owner ? StatusJson(*wait.owner) : StatusJson();
  return json;
}

StatusJson held_locks_json(const ThreadStack& thread) {
  StatusJson held = StatusJson::array();
  for (const auto& [frame, lock] : thread.held_monitors) held.emplace_back(lock_json(lock))["frame"] = frame;
  return held;
}

StatusJson dumped_thread_json(const ThreadStack& thread, std::size_t group, bool is_sampled) {
  const auto virtual_state = thread.virtual_state;
  return {{"id", thread.java_id != 0 ? StatusJson(thread.java_id) : StatusJson()},
          {"tid", thread.tid != 0 ? StatusJson(thread.tid) : StatusJson()},
          {"name", thread.name},
          {"daemon", thread.is_daemon},
          {"state", kJavaStateNames.at(static_cast<std::size_t>(thread.state))},
          {"virtual_state",
           json_text(virtual_state ? kVirtualStateNames.at(static_cast<std::size_t>(*virtual_state)) : "")},
          {"carries", thread.carries != 0 ? StatusJson(thread.carries) : StatusJson()},
          {"group", group},
          {"sampled", is_sampled},
          {"waits_for", thread.waits_for ? wait_json(*thread.waits_for) : StatusJson()},
          {"holds", thread.stack && !is_sampled ? held_locks_json(thread) : StatusJson()},
          {"peer", json_text(thread.peer)}};
}

StatusJson stack_frame_json(const StackFrame& frame) {
  const JavaMethod& method = *frame.method;
  StatusJson json{{"class", method.class_name},
                  {"method", method.name},
                  {"file", json_text(method.source_file)},
                  {"line", frame.line > 0 ? StatusJson(frame.line) : StatusJson()}};
  if (method.is_native) json["native"] = true;
  if (frame.is_inlined) json["inlined"] = true;
  if (is_own_code(method)) json["own"] = true;
  return json;
}

StatusJson stack_group_json(const StackGroup& group, const TakenDump& taken) {
  const SharedStack& stack = group.first().stack;
  return {{"pool", group.pool.name},
          {"activity", json_text(group.activity ? name_of(*group.activity) : "")},
          {"count", json_figure(group.count)},
          {"place", json_text(stack ? place_of(*stack) : "")},
          {"title", group_title(group)},
          {"details", group_details(group, taken)},
          {"reason", json_text(stack ? "" : describe(stack.problem().reason).name)},
          {"frames", stack ? json_array_of(*stack, stack_frame_json) : StatusJson()}};
}

StatusJson virtual_threads_json(const ThreadDump& dump) {
  const VirtualThreads* all = dump.known_virtual_threads();
  if (all == nullptr) return dump.virtual_threads ? StatusJson{{"count", 0}} : StatusJson();
  StatusJson states;
  for (std::size_t state = 0; state < all->by_state.size(); ++state)
    states[kVirtualStateNames[state]] = json_figure(all->by_state[state]);
  return {{"count", all->count},
          {"states", states},
          {"carriers", all->carriers},
          {"pinned_carriers", all->pinned_carriers},
          {"queued", all->queued}};
}

}  // namespace

std::vector<std::string> group_lines(const StackGroup& group, const TakenDump& taken) {
  std::vector<std::string> lines;
  for (const std::string& detail : group_details(group, taken)) lines.push_back("  " + detail);
  if (!group.first().stack) return lines;
  const ThreadStack& thread = group.first();
  auto held = thread.held_monitors.begin();
  for (std::size_t depth = 0; depth < thread.stack->size(); ++depth) {
    lines.push_back("    at " + frame_text((*thread.stack)[depth]));
    for (; held != thread.held_monitors.end() && held->frame == depth; ++held)
      lines.push_back("    - locked a " + held->lock.type);
  }
  return lines;
}

void write_grouped_dump(const TakenDump& taken, std::ostream& out) {
  out << headline_of(taken) << '\n';
  for (const std::string& deadlock : deadlock_texts(taken.dump)) out << deadlock << '\n';
  for (const std::string& note : notes_on(taken)) out << note << '\n';
  for (const StackGroup& group : ranked_groups(taken)) {
    out << '\n' << group_title(group) << '\n';
    for (const std::string& line : group_lines(group, taken)) out << line << '\n';
  }
}

// Groups and threads are serialized one by one: as a tree, they would take ten times their text's memory.
std::optional<std::string> dump_json(const TakenDump& taken, std::size_t most_bytes) {
  const TargetIdentity& target = taken.origin.target;
  std::string text = serialize_status({{"target", target.name},
                                       {"pid", target.pid ? StatusJson(*target.pid) : StatusJson()},
                                       {"time", json_moment(to_seconds(taken.origin.wall_time))},
                                       {"title", headline_of(taken)},
                                       {"notes", notes_on(taken)},
                                       {"deadlocks", taken.dump.deadlocks},
                                       {"virtual_threads", virtual_threads_json(taken.dump)}});
  const auto append = [&](const StatusJson& element) {
    if (!text.ends_with('[')) text += ',';
    text += serialize_status(element);
    return text.size() <= most_bytes;
  };
  text.pop_back();
  text += R"(,"groups":[)";
  std::map<const ThreadStack*, std::size_t> group_of;
  const std::vector<StackGroup> groups = ranked_groups(taken);
  for (std::size_t index = 0; index < groups.size(); ++index) {
    if (!append(stack_group_json(groups[index], taken))) return std::nullopt;
    for (const ThreadStack* thread : groups[index].threads) group_of.emplace(thread, index);
  }
  text += R"(],"threads":[)";
  for (const ThreadStack* thread : all_threads_of(taken.dump)) {
    if (!append(dumped_thread_json(*thread, group_of.at(thread), taken.is_sampled(*thread))))
      return std::nullopt;
  }
  text += "]}\n";
  return text;
}

}  // namespace jvmpulse
