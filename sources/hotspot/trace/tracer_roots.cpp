#include <vector>

#include "sources/hotspot/trace/tracer.h"

namespace jvmpulse::hotspot::trace {
namespace {

constexpr std::size_t kMirrorsInAPiece = 128, kConstantsInAPiece = 32;
constexpr int kMostTornRoots = 50;

std::vector<Index> count_by_name(const ScratchList<Loader>& loaders, Index names) {
  std::vector<Index> counts(names);
  for (const Loader& loader : loaders) {
    if (loader.name != kNoIndex && !loader.is_hidden) ++counts[loader.name];
  }
  return counts;
}

}  // namespace

// A loader that is alone of its class is taken to be alive. The classes of any other are roots only once
// something refers to it: so dead ones are left out, and those that pile up have a holder.
void Tracer::reach_lone_loaders() {
  const ScratchList<Loader>& loaders = tools_.loaded.loaders();
  const std::vector<Index> counts = count_by_name(loaders, classes_.names().size());
  for (const bool is_boot : {true, false}) {
    for (Index index = 0; index < loaders.size(); ++index) {
      const Loader& loader = loaders[index];
      if (loader.is_hidden) continue;
      if (is_boot ? loader.slot == 0 : loader.name != kNoIndex && counts[loader.name] == 1)
        reach_loader(index, kNoIndex, false);
    }
  }
}

// False if there is nothing to add just now.
bool Tracer::feed() {
  const Index waiting = work_.size() - (phase_ < kRootCount ? work_.size(Lane::kSoft) : 0);
  if (waiting >= kRoomForRoots || (hurries_ && fleeting_ > 0)) return false;
  if (!class_feeds_.empty()) {
    ClassFeed& feed = class_feeds_.back();
    for (std::size_t count = 0; count < kMirrorsInAPiece && feed.next != kNoIndex; ++count) {
      const LoadedClass& loaded = tools_.loaded.classes()[feed.next];
      push_root(loaded.mirror_slot, feed.edge, true);
      feed.next = loaded.next;
    }
    if (feed.next == kNoIndex) class_feeds_.pop_back();
    return true;
  }
  if (!phase_has_roots_) return false;
  try {
    phase_has_roots_ = feed_roots();
  } catch (const Misread& misread) {
    if (misread.problem().reason != Reason::kReadError || ++torn_roots_ > kMostTornRoots) throw;
  }
  return phase_has_roots_;
}

// False once the phase has no more.
bool Tracer::feed_roots() {
  if (phase_ == kConstantRoot) return feed_constants();
  if (phase_ == kStackRoot) {
    if (!frames_) frames_ = roots_.next_frames();
    if (!frames_) return false;
    if (frames_->size > 0 && tools_.memory.read({&*frames_, 1}, {&copy_[0], frames_->size}) == 1) {
      reader_.expect_undisturbed();
      scan_words(frames_->address, {&copy_[0], frames_->size}, {.edge = kStackRoot, .is_certain = true});
    }
    frames_.reset();
    return true;
  }
  if (phase_ != kThreadRoot && phase_ != kJniRoot) return false;
  const auto slots = phase_ == kThreadRoot ? roots_.next_thread_slots() : roots_.next_jni_slots();
  for (const Address slot : slots.value_or(std::vector<Address>()))
    push_root(slot, phase_, phase_ == kThreadRoot);
  return slots.has_value();
}

// Nothing in the heap refers to these, nor to most hidden classes.
bool Tracer::feed_constants() {
  for (std::size_t count = 0; count < kConstantsInAPiece; ++count) {
    if (next_constants_class_ == kNoIndex) {
      if (next_constants_loader_ == loaders_.size()) return false;
      const LoaderState state = loaders_[next_constants_loader_];
      const Loader& loader = tools_.loaded.loaders()[next_constants_loader_++];
      if (state.is_reached ? !state.is_soft : loader.slot == 0) next_constants_class_ = loader.first_class;
      continue;
    }
    const LoadedClass& loaded = tools_.loaded.classes()[next_constants_class_];
    next_constants_class_ = loaded.next;
    if (!loaders_[next_constants_loader_ - 1].is_reached) push_root(loaded.mirror_slot, kClassRoot, true);
    if (!loaded.is_array) push_root(roots_.constants_slot(loaded.klass), kConstantRoot, false);
  }
  return true;
}

void Tracer::push_root(Address slot, Index edge, bool is_root) {
  if (slot == 0) return;
  ++tree_.edge(edge).offered;
  push({.slot = slot, .edge = edge, .is_root = is_root, .is_certain = edge != kJniRoot});
}

// The first two loaders by a path have static fields like any. Those of further ones belong to that path.
void Tracer::reach_loader(Index loader, Index node, bool is_soft) {
  if (loader == kNoIndex || loaders_[loader].is_reached) return;
  loaders_[loader] = {true, is_soft};
  const Loader& reached = tools_.loaded.loaders()[loader];
  bool is_apart = node == kNoIndex || node < kRootCount;
  if (!is_apart && !is_soft) {
    std::uint8_t& before = tree_.node(node).loaders;
    is_apart = reached.is_hidden || before < 2;
    if (is_apart && !reached.is_hidden) ++before;
  }
  const Index edge = is_apart ? Index{kClassRoot} : tree_.edge_of(node, PathEdge::kClassesOfLoader);
  if (reached.name != kNoIndex && !reached.is_hidden) ++paths_->loaders[{reached.name, node}];
  class_feeds_.push_back({reached.first_class, edge});
}

}  // namespace jvmpulse::hotspot::trace
