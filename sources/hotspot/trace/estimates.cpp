#include "sources/hotspot/trace/estimates.h"

#include <algorithm>
#include <cmath>

namespace jvmpulse::hotspot::trace {
namespace {

// Of one field's references, and of the heap's bytes.
constexpr double kMostLostOfAnEdge = 0.25, kMostLostOfAll = 0.02;
// A node with fewer objects is not of the kind that each element has, and does not grow with them.
constexpr double kFewObjects = 32;
constexpr int kMostClassesTrimmed = 12;

bool holds_objects(const PathTree& tree, Index node) {
  return tree.node(node).role == PathNode::Role::kObjects;
}

}  // namespace

Estimates::Estimates(const TracedPaths& paths) : tree_(paths.tree), amounts_(tree_.node_count()) {
  for (Index index = 0; index < tree_.node_count(); ++index) {
    const PathNode& node = tree_.node(index);
    const auto old_bytes = static_cast<double>(node.old_bytes);
    amounts_[index] = {node.old_objects + node.young_objects * paths.young_share,
                       old_bytes + static_cast<double>(node.young_bytes) * paths.young_share, old_bytes, 0};
  }
  add_up();
  make_up_for_losses();
}

void Estimates::add_up() {
  for (Index node = 0; node < tree_.node_count(); ++node)
    amounts_[node].with_descendants =
        tree_.node(node).role == PathNode::Role::kNative ? 0 : amounts_[node].bytes;
  for (Index node = tree_.node_count() - 1; node >= kRootCount; --node)
    amounts_[tree_.parent_of(node)].with_descendants += amounts_[node].with_descendants;
}

double Estimates::bytes() const {
  double bytes = 0;
  for (Index root = 0; root < kRootCount; ++root) bytes += amounts_[root].with_descendants;
  return bytes;
}

double Estimates::old_bytes() const {
  double bytes = 0;
  for (Index node = 0; node < tree_.node_count(); ++node)
    bytes += tree_.node(node).role == PathNode::Role::kNative ? 0 : amounts_[node].old_bytes;
  return bytes;
}

// Scales each node by its own factor and by those of its ancestors, but never below what was really seen.
// `old_share` is that of what is added, where it differs from that of what was seen.
void Estimates::rescale(const std::function<double(Index)>& factor_of, std::optional<double> old_share) {
  ScratchArray<double> factors(tree_.node_count());
  for (Index node = 0; node < tree_.node_count(); ++node) {
    Amount& amount = amounts_[node];
    double inherited = node < kRootCount ? 1 : factors[tree_.parent_of(node)];
    if (inherited > 1 && amount.objects < kFewObjects) inherited = 1;
    double factor = inherited * factor_of(node);
    factors[node] = factor;
    if (factor < 1 && amount.objects > 0)
      factor = std::clamp(tree_.node(node).visits / amount.objects, factor, 1.0);
    amount.old_bytes =
        old_share ? amount.old_bytes + *old_share * amount.bytes * (factor - 1) : amount.old_bytes * factor;
    amount.objects *= factor;
    amount.bytes *= factor;
  }
  add_up();
}

// What was lost is taken to be like the rest of its field.
void Estimates::make_up_for_losses() {
  double most_lost = 0, lost_bytes = 0;
  for (Index index = 0; index < tree_.edge_count(); ++index) {
    const PathEdge& edge = tree_.edge(index);
    // The JVM may clear a SoftReference at any time.
    if (edge.is_soft) continue;
    most_lost = std::max<double>(most_lost, edge.lost);
    if (edge.is_link()) lost_bytes += edge.lost * amounts_[edge.cycle_head].with_descendants;
  }
  if (most_lost == 0) return;
  const double before = bytes();
  if (most_lost <= kMostLostOfAnEdge) {
    rescale([&](Index node) {
      return node < kRootCount || tree_.node(node).is_soft
                 ? 1
                 : 1 / (1.0 - tree_.edge(tree_.node(node).edge).lost);
    });
  }
  expect(most_lost <= kMostLostOfAnEdge && lost_bytes + bytes() - before <= kMostLostOfAll * before,
         "objects moved before they could be read", Reason::kObjectsMoving);
}

std::map<Index, std::uint32_t> Estimates::cut_links() const {
  std::map<Index, std::uint32_t> links;
  for (Index index = 0; index < tree_.edge_count(); ++index) {
    const PathEdge& edge = tree_.edge(index);
    // In a tree, many a member has no left child.
    const bool is_chain = edge.cut > 0 && edge.is_field() && edge.owner == edge.cycle_head &&
                          holds_objects(tree_, edge.owner) &&
                          edge.visited > 0.9 * amounts_[edge.owner].objects;
    if (is_chain) links.emplace(tree_.name_of(edge.owner), edge.key);
  }
  return links;
}

std::map<Index, Estimates::OfClass> Estimates::by_class() const {
  std::map<Index, OfClass> classes;
  for (Index node = kRootCount; node < tree_.node_count(); ++node) {
    const Amount& amount = amounts_[node];
    if (!holds_objects(tree_, node) || amount.objects < kFewObjects) continue;
    OfClass& sum = classes[tree_.name_of(node)];
    if (sum.objects == 0 || amount.objects > amounts_[sum.largest].objects) sum.largest = node;
    sum.objects += amount.objects;
    sum.old_objects += amount.objects * amount.old_bytes / amount.bytes;
    sum.visits += tree_.node(node).visits;
  }
  return classes;
}

// A list that was cut gets the members of its class that no path has reached, each like those that were read.
void Estimates::extend_cut_lists(const Census& census) {
  std::map<Index, std::map<Index, double>> cuts;  // by class, and by the head of the cycle
  for (Index index = 0; index < tree_.edge_count(); ++index) {
    const PathEdge& edge = tree_.edge(index);
    if (edge.cut > 0 && holds_objects(tree_, edge.cycle_head))
      cuts[tree_.name_of(edge.cycle_head)][edge.cycle_head] += edge.cut;
  }
  int classes = 0;
  for (const auto& of_class : cuts) {
    may_count_garbage_ = true;
    const std::map<Index, double>& heads = of_class.second;
    const Census::Count all = census.of(of_class.first);
    const OfClass traced = by_class()[of_class.first];
    const double missing = all.objects() - traced.objects;
    double all_cuts = 0;
    for (const auto& [head, cut] : heads) all_cuts += cut;
    if (missing <= 0) continue;
    expect(++classes <= kMostClassesTrimmed, "too many lists were cut short", Reason::kTraceOverBudget);
    rescale(
        [&](Index node) {
          const auto head = heads.find(node);
          return head == heads.end() || amounts_[node].objects <= 0
                     ? 1
                     : 1 + missing * head->second / all_cuts / amounts_[node].objects;
        },
        std::clamp((all.old_objects - traced.old_objects) / missing, 0.0, 1.0));
  }
}

// Of the classes that are overrated, that nearest to the roots takes those below it down with it.
bool Estimates::trim_first_class(const Census& census, Trust trust) {
  Index first = kNoIndex;
  std::uint8_t its_depth = 0;
  double factor = 1;
  for (const auto& entry : by_class()) {
    const Index name = entry.first;
    const OfClass& traced = entry.second;
    const Census::Count count = census.of(name);
    const double sampled = traced.objects - traced.visits;
    // Three standard errors of each.
    const double margin =
        1 + 3 / std::sqrt(std::max<double>(count.windows, 1)) + 3 / std::sqrt(traced.visits + 1);
    const double unseen =
        3 * census.weight() *
        std::max(1.0, count.objects() / census.weight() / std::max<double>(count.windows, 1));
    const auto credible = [&](double scale, double slack) {
      const double young = traced.objects - traced.old_objects;
      const double with_old_trimmed = std::min(traced.old_objects, count.old_objects * scale + slack) + young;
      return trust == Trust::kAll ? std::min(with_old_trimmed, count.objects() * scale + slack)
                                  : with_old_trimmed;
    };
    const double ratio = credible(margin, unseen) / traced.objects;
    if (sampled <= 0.1 * traced.objects || ratio >= 0.999) continue;
    if (first != kNoIndex && tree_.node(traced.largest).depth >= its_depth) continue;
    first = name;
    its_depth = tree_.node(traced.largest).depth;
    factor = std::clamp((credible(1, 0) - traced.visits) / sampled, 0.0, 1.0);
  }
  if (first == kNoIndex) return false;
  may_count_garbage_ = true;
  rescale([&](Index node) {
    if (!holds_objects(tree_, node) || tree_.name_of(node) != first || amounts_[node].objects <= 0)
      return 1.0;
    const double seen = std::min(tree_.node(node).visits / amounts_[node].objects, 1.0);
    return seen + (1 - seen) * factor;
  });
  return true;
}

void Estimates::correct(const Census& census, Trust trust, double used_bytes) {
  extend_cut_lists(census);
  expect(trust != Trust::kNone || !may_count_garbage_, "objects moved as a long list was counted",
         Reason::kObjectsMoving);
  for (int count = 0;
       count < kMostClassesTrimmed && trust != Trust::kNone && trim_first_class(census, trust);)
    ++count;
  const double share = used_bytes / bytes();
  if (share < 1) rescale([&](Index node) { return node < kRootCount ? share : 1; });
}

}  // namespace jvmpulse::hotspot::trace
