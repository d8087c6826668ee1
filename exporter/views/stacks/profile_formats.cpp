#include "exporter/views/stacks/profile_formats.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "base/format.h"
#include "collectors/stacks/own_code.h"
#include "collectors/threads/thread_names.h"
#include "exporter/views/stacks/stack_wording.h"
#include "exporter/views/status/json_values.h"
#include "exporter/views/status/page.h"
#include "exporter/views/text/table_layout.h"

namespace jvmpulse {
namespace {

// The samples, merged by their pools and methods. Nodes are in a list, since a stack may be too deep for
// recursion.
class CallTree {
 public:
  struct Name {
    std::string text;
    bool is_own_code = false;
  };
  struct Node {
    std::size_t parent = 0;  // before it in the list; the first node is the root
    std::size_t name = 0;
    Nanos self{};
  };

  explicit CallTree(const TakenProfile& taken) : names{{"all"}}, nodes(1) {
    for (const ProfileSample& sample : taken.profile->samples) {
      const PoolId pool = pool_of_thread(sample.thread_name, taken.origin.thread_rules);
      std::size_t node = child_named(0, number_of({'[' + pool.name + ']'}));
      if (sample.stack.empty()) node = child_named(node, number_of({stackless_frame_name(pool)}));
      if (sample.is_truncated) node = child_named(node, number_of({kTruncatedFrameName}));
      for (std::size_t left = sample.stack.size(); left > 0; --left)
        node = child_of(node, *sample.stack[left - 1].method);
      nodes[node].self += sample.time;
    }
  }

  // From the node up to its pool.
  std::vector<std::size_t> names_above(const Node& node) const {
    std::vector<std::size_t> path;
    for (const Node* at = &node; at != &nodes.front(); at = &nodes[at->parent]) path.push_back(at->name);
    return path;
  }

  std::vector<Name> names;
  std::vector<Node> nodes;

 private:
  std::size_t number_of(Name name) {
    const auto [entry, is_new] = name_numbers_.try_emplace(name.text, names.size());
    if (is_new) names.push_back(std::move(name));
    return entry->second;
  }
  std::size_t child_named(std::size_t parent, std::size_t name) {
    const auto [entry, is_new] = children_.try_emplace({parent, name}, nodes.size());
    if (is_new) nodes.push_back({.parent = parent, .name = name});
    return entry->second;
  }
  std::size_t child_of(std::size_t parent, const JavaMethod& method) {
    const auto [entry, is_new] = method_numbers_.try_emplace(&method);
    if (is_new) entry->second = number_of({name_of(method), is_own_code(method)});
    return child_named(parent, entry->second);
  }

  std::unordered_map<std::string, std::size_t> name_numbers_;
  std::unordered_map<const JavaMethod*, std::size_t> method_numbers_;
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> children_;
};

}  // namespace

std::string ranking_text(std::string_view heading, const TimeByName& times, Nanos whole) {
  constexpr std::size_t kMostRows = 15;
  if (times.empty() || whole <= Nanos::zero()) return "";
  std::vector<std::pair<std::string, Nanos>> ranked(times.begin(), times.end());
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<std::string, Nanos>::second);
  ranked.resize(std::min(ranked.size(), kMostRows));
  Table table{.columns = {{"Share"}, {"Time"}, {heading, Column::kName}}};
  for (const auto& [name, time] : ranked) {
    table.rows.push_back({fmt::format("{:.1f}%", 100 * to_seconds(time) / to_seconds(whole)),
                          fmt::format("{:.2f} s", to_seconds(time)), name});
  }
  return '\n' + joined(lay_out(table), "\n") + '\n';
}

std::string stackless_frame_name(const PoolId& pool) {
  return pool.role == Role::kApp ? "[no stack]" : fmt::format("[JVM: {}]", name_of(pool.role));
}

std::string profile_text(const TakenProfile& taken) {
  TimeByName places;
  for (const ProfileSample& sample : taken.profile->samples) {
    if (const StackFrame* own = first_own_frame(sample.stack)) places[place_of(*own)] += sample.time;
  }
  const CallTree tree(taken);
  Nanos whole{};
  TimeByName pools;
  TimeByName innermost;
  TimeByName totals;
  for (const CallTree::Node& node : tree.nodes) {
    if (node.self == Nanos::zero()) continue;
    const std::vector<std::size_t> path = tree.names_above(node);
    whole += node.self;
    pools[tree.names[path.back()].text] += node.self;
    innermost[tree.names[node.name].text] += node.self;
    // A recursive method counts once.
    for (const std::size_t name : std::set(path.begin(), path.end() - 1))
      totals[tree.names[name].text] += node.self;
  }
  std::string text = headline_of(taken) + '\n';
  for (const std::string& note : notes_on(taken)) text += note + '\n';
  return text + ranking_text("Pool", pools, whole) +
         ranking_text("Innermost line of the application's own code", places, whole) +
         ranking_text("Method, by itself", innermost, whole) +
         ranking_text("Method, with all that it calls", totals, whole);
}

std::string collapsed_profile(const TakenProfile& taken) {
  const double period = to_seconds(std::max(taken.profile->period, Nanos(1)));
  CallTree tree(taken);
  for (CallTree::Name& name : tree.names) std::ranges::replace(name.text, ';', '_');
  std::string text;
  for (const CallTree::Node& node : tree.nodes) {
    if (node.self == Nanos::zero()) continue;
    std::vector<std::size_t> path = tree.names_above(node);
    std::ranges::reverse(path);
    for (const std::size_t name : path) text += tree.names[name].text + ';';
    text.back() = ' ';
    text += fmt::format("{}\n", std::max(1LL, std::llround(to_seconds(node.self) / period)));
  }
  return text;
}

std::string flame_graph_json(const TakenProfile& taken) {
  using Node = CallTree::Node;
  const CallTree tree(taken);
  return serialize_status({{"target", taken.origin.target.name},
                           {"title", headline_of(taken)},
                           {"notes", notes_on(taken)},
                           {"names", json_array_of(tree.names, std::mem_fn(&CallTree::Name::text))},
                           {"own", json_array_of(tree.names, std::mem_fn(&CallTree::Name::is_own_code))},
                           {"nodes",
                            {{"parent", json_array_of(tree.nodes, std::mem_fn(&Node::parent))},
                             {"name", json_array_of(tree.nodes, std::mem_fn(&Node::name))},
                             {"self_seconds", json_array_of(tree.nodes, [](const Node& node) {
                                return json_figure(to_seconds(node.self));
                              })}}}});
}

std::string profile_html(const TakenProfile& taken) {
  return fmt::format("{}<script type=\"application/json\" class=\"profile-data\">{}</script>\n",
                     profile_page_html(), flame_graph_json(taken));
}

}  // namespace jvmpulse
