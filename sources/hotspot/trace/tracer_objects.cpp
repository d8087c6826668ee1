#include <algorithm>
#include <bit>

#include "sources/hotspot/trace/tracer.h"

// A read may throw Disturbed, after which the work is done again. So each visit reads all that it needs
// before it changes anything.
namespace jvmpulse::hotspot::trace {
namespace {

using ObjectKind = ObjectType::Kind;

constexpr std::uint32_t kMostPutOffOnAnEdge = 256;
constexpr std::uint32_t kFewReferences = 16;
constexpr std::size_t kLargestChunkRead = 16 << 10;
// Shenandoah's mark for an object that has a newer copy.
constexpr std::uint64_t kForwardedMark = 3;
constexpr std::uint8_t kLinkTests = 4;
constexpr int kLongestRingTried = 64;

}  // namespace

std::optional<Tracer::Object> Tracer::read_object(Address address, HeapReader::Serial since, bool is_guess) {
  const Space* space = spaces_.find(address);
  if (space == nullptr || address % 8 != 0 ||
      (is_guess && space->kind != Space::Kind::kEden && address >= space->top))
    return std::nullopt;
  const char* head = reader_.view(address, classes_.header().size(), since);
  if (head == nullptr) return std::nullopt;
  const ObjectType* type = classes_.find(classes_.header().class_in(head), !is_guess);
  if (type == nullptr) return std::nullopt;
  if ((load<std::uint64_t>(head) & kForwardedMark) == kForwardedMark) {
    if (spaces_.is_concurrent() && !is_guess) throw Disturbed();
    return std::nullopt;
  }
  const char* bytes = reader_.view(address, type->read_size, since);
  if (bytes == nullptr) return std::nullopt;
  const std::uint64_t size = classes_.size_of(*type, bytes);
  if (size == 0 || (space->kind == Space::Kind::kHumongous ? !spaces_.covers(address + size - 1)
                                                           : size > space->end - address))
    return std::nullopt;
  return Object{*type, *space, bytes, size};
}

void Tracer::visit(Work& work) {
  if (work.is_rest_of_array) return scan_array(work);
  const std::optional<Object> object = read_object(work.target, work.since, work.is_guess);
  if (!object) {
    // A stale word of a stack may lead to garbage, whose references lead nowhere.
    if (phase_ == kStackRoot && tree_.edge(work.edge).offered < kFewReferences) return;
    if (work.is_guess || work.slot == 0 || work.was_reread) return lose(work);
    // It may have died, and its region gone back to the collector.
    reader_.forget(work.slot);
    reader_.forget(work.target);
    work.target = 0;
    work.was_reread = work.is_certain = true;
    work.has_young_target = work.has_young_slot;
    return push(work, Lane::kUrgent);
  }
  if (marks_of(object->space).has(work.target)) return;
  const ObjectType& type = object->type;
  const PathEdge& edge = tree_.edge(work.edge);
  // No path leads through a class or a live thread: each is a root of its own.
  if (type.kind == ObjectKind::kMirror && !work.is_root)
    return reach_loader(tools_.loaded.loader_of(classes_.mirrored_by(object->bytes)), edge.owner,
                        edge.is_soft);
  if (type.kind == ObjectKind::kThread && !work.is_root && phase_ == kClassRoot &&
      load<Address>(object->bytes + type.fields[0]) != 0) {
    paths_->thread_references[edge.owner] += work.count();
    return;
  }
  // A thread that is at work in a list does not hold its rest.
  if (work.is_guess && cut_classes_.contains(type.name)) return;
  if (is_put_off(work, *object)) {
    work.was_put_off = work.is_certain = true;
    return push(work, Lane::kPutOff);
  }
  if (type.kind == ObjectKind::kMirror) return visit_mirror(work, *object);
  if (!type.is_array()) return visit_instance(work, *object);
  const std::uint32_t length = classes_.length_of(object->bytes);
  if (is_outgrown(work, *object)) return;
  if (type.kind == ObjectKind::kReferenceArray) return visit_array(work, *object, length);
  count(work, *object);
}

// A framework's registry of beans is nearer to the roots than a bean's field is, and so would get an executor
// or a map that both refer to. And a ThreadLocal's own field may yet be found.
bool Tracer::is_put_off(const Work& work, const Object& object) const {
  if (work.was_put_off || work.weight > 0 || (hurries_ && work.is_fleeting())) return false;
  if (work.is_guess && object.size >= LargeArrays::kSmallest) return true;  // until its successor is known
  const PathEdge& edge = tree_.edge(work.edge);
  if (edge.owner < kRootCount ||
      edge.offered > kMostPutOffOnAnEdge * (object.type.kind == ObjectKind::kThreadLocalEntry ? 16 : 2))
    return false;
  if (object.type.kind == ObjectKind::kThreadLocalEntry) return true;
  const ClassNames& names = classes_.names();
  const Index owner = tree_.name_of(edge.owner);
  if (names.origin(owner) == CodeOrigin::kApplication) return false;
  if (object.type.is_service) return true;
  return names.is_inside_collection(owner) && !names.is_inside_collection(object.type.name) &&
         names.text(object.type.name).starts_with("java.util.");
}

void Tracer::add_to(Index node, const Space& space, std::uint32_t objects, std::uint64_t bytes) {
  if (!space.is_stable()) return young_.add(tree_, node, objects, bytes, space.kind);
  tree_.node(node).old_objects += objects;
  tree_.node(node).old_bytes += bytes;
}

// Gives its node.
Index Tracer::count(const Work& work, const Object& object) {
  marks_of(object.space).add(work.target);
  const Index node = tree_.node_of(work.edge, object.type);
  const std::uint64_t bytes = object.size << work.weight;
  tree_.edge(work.edge).visited += work.count();
  ++tree_.node(node).visits;
  if (object.space.is_stable()) {
    old_bytes_ += bytes;
    counted_in_[spaces_.index_of(object.space)] += bytes;
  } else if (!work.has_young_slot) {
    Work origin = work;
    origin.has_young_target = true;
    young_.open(origin);
  }
  add_to(node, object.space, work.count(), bytes);
  reach_loader(object.type.loader, node, tree_.node(node).is_soft);
  return node;
}

Work Tracer::child_of(const Work& parent, Address slot, Address target, Index edge) const {
  return {.target = target,
          .slot = slot,
          .edge = edge,
          .since = reader_.serial(),
          .sample = parent.sample,
          .weight = parent.weight,
          .inherited = parent.weight,
          .is_compressed = tools_.references.field_size() == 4,
          .has_young_slot = is_young(slot)};
}

void Tracer::follow_fields(const Work& work, const Object& object, Index node, Index thread_local_edge) {
  const ObjectType& type = object.type;
  // Not so once the tree is full.
  const bool is_its_node = node >= kRootCount && tree_.name_of(node) == type.name;
  for (const std::uint16_t offset : classes_.references_of(type)) {
    const Address target = tools_.reference_at(object.bytes + offset);
    if (target == 0) continue;
    if (target == work.target && type.kind == ObjectKind::kQueueNode) {
      // It has been taken, and the queue goes on at its head.
      const auto head = queue_heads_.find(node);
      if (head == queue_heads_.end()) continue;
      Work again = head->second.entry;
      if (again.has_young_slot && head->second.collections != reader_.collections().all) continue;
      reader_.forget(again.slot);
      again.target = 0;
      again.has_young_target = again.has_young_slot;
      push(again, Lane::kUrgent, true);
      continue;
    }
    const Space* space = spaces_.find(target);
    if (space == nullptr || marks_of(*space).has(target)) continue;
    Index key = is_its_node ? offset : PathEdge::kUnnamed;
    if (thread_local_edge != kNoIndex && offset == type.fields[1])
      key = PathEdge::kThreadLocal + thread_local_edge;
    Work child = child_of(work, work.target + offset, target, tree_.edge_of(node, key));
    // To get ahead of those who take from the queue.
    const PathEdge& edge = tree_.edge(child.edge);
    if (type.kind == ObjectKind::kQueueNode && work.weight == 0 && edge.visited < kMostPutOffOnAnEdge &&
        !edge.is_soft) {
      child.has_young_target = !space->is_stable();
      ++tree_.edge(child.edge).offered;
      push(child, edge.is_link() ? Lane::kUrgent : Lane::kExact);
    } else {
      offer(child);
    }
  }
}

void Tracer::visit_instance(const Work& work, const Object& read) {
  const ObjectType& type = read.type;
  Object object = read;
  Index thread_local_edge = kNoIndex;
  std::string_view frames;
  const bool tests_links = work.weight > 0 && type.reference_count >= 2 && !tree_.edge(work.edge).is_link();
  if (tests_links || type.kind == ObjectKind::kThreadLocalEntry || type.kind == ObjectKind::kStackChunk) {
    std::memcpy(&copy_[0], read.bytes, type.read_size);
    object.bytes = &copy_[0];
  }
  if (type.kind == ObjectKind::kThreadLocalEntry) {
    const auto key = read_object(tools_.reference_at(object.bytes + type.fields[0]), reader_.serial(), false);
    if (key && key->type.kind == ObjectKind::kThreadLocal)
      thread_local_edge = thread_locals_.find(load<std::uint32_t>(key->bytes + key->type.fields[0]));
  } else if (type.kind == ObjectKind::kStackChunk) {
    const std::size_t size = std::min<std::size_t>(
        load<std::uint32_t>(object.bytes + type.fields[0]) * sizeof(Address), kLargestChunkRead);
    if (const char* words = reader_.view(work.target + type.size, size, work.since)) frames = {words, size};
  } else if (tests_links) {
    find_sideways_links(work, object, tree_.node_of(work.edge, type));
  }

  const Index node = count(work, object);
  const PathEdge& edge = tree_.edge(work.edge);
  if (type.kind == ObjectKind::kThreadLocal && edge.is_field() && thread_locals_.room() > 0) {
    thread_locals_.add(load<std::uint32_t>(object.bytes + type.fields[0]), work.edge);
  } else if (type.kind == ObjectKind::kQueueNode && edge.owner != node && work.slot != 0) {
    queue_heads_.insert_or_assign(node, QueueHead{work, reader_.collections().all});
  } else if (type.kind == ObjectKind::kDirectBuffer) {
    // A slice has the buffer that it is cut from, and a mapped file has its descriptor.
    const auto has = [&](std::size_t field) {
      return type.fields[field] != 0 && tools_.reference_at(object.bytes + type.fields[field]) != 0;
    };
    const Index native = has(1) || has(2) ? node
                                          : tree_.node_of(tree_.edge_of(node, PathEdge::kNativeMemory), type,
                                                          PathNode::Role::kNative);
    if (native != node) {
      ++tree_.node(native).visits;
      add_to(native, object.space, work.count(),
             std::uint64_t{load<std::uint32_t>(object.bytes + type.fields[0])} << work.weight);
    }
  }
  follow_fields(work, object, node, thread_local_edge);
  if (!frames.empty())
    scan_words(work.target + type.size, frames,
               child_of(work, work.target, 0, tree_.edge_of(node, PathEdge::kUnnamed)));
}

void Tracer::visit_mirror(const Work& work, const Object& read) {
  const std::size_t width = tools_.references.field_size();
  const std::size_t first = read.type.size;
  const std::size_t end = std::min({first + std::size_t{classes_.static_references_of(read.bytes)} * width,
                                    read.size, HeapReader::kLargestView});
  const ObjectType* mirrored = end > first ? classes_.find(classes_.mirrored_by(read.bytes), false) : nullptr;
  Object object = read;
  if (mirrored != nullptr) object.bytes = reader_.view(work.target, end, work.since);
  if (object.bytes == nullptr) return lose(work);

  const Index node = count(work, object);
  Index statics = kNoIndex;
  for (std::size_t offset = first; mirrored != nullptr && offset + width <= end; offset += width) {
    const Address target = tools_.reference_at(object.bytes + offset);
    const Space* space = spaces_.find(target);
    if (space == nullptr || marks_of(*space).has(target)) continue;
    if (statics == kNoIndex) statics = tree_.node_of(work.edge, *mirrored, PathNode::Role::kStatics);
    const Index key = tree_.node(statics).role == PathNode::Role::kStatics ? static_cast<Index>(offset)
                                                                           : PathEdge::kUnnamed;
    offer(child_of(work, work.target + offset, target, tree_.edge_of(statics, key)));
  }
  follow_fields(work, object, node, kNoIndex);
}

// A cache keeps its entries in a table and in a doubly linked list. A sample of the table stands for them
// all, so it must not go on along the list. Such an entry is known by being entered in the list's middle.
void Tracer::find_sideways_links(const Work& work, const Object& object, Index node) {
  if (tree_.node(node).link_tests >= kLinkTests || object.type.reference_count > 32) return;
  const auto step = [&](Address from, std::uint16_t offset) -> Address {
    const auto peer = from == 0 ? std::nullopt : read_object(from, reader_.serial(), true);
    return peer && &peer->type == &object.type ? tools_.reference_at(peer->bytes + offset) : 0;
  };
  for (const std::uint16_t forth : classes_.references_of(object.type)) {
    const Address next = tools_.reference_at(object.bytes + forth);
    for (const std::uint16_t back : classes_.references_of(object.type)) {
      const Address previous = tools_.reference_at(object.bytes + back);
      if (back <= forth || step(next, back) != work.target || step(previous, forth) != work.target) continue;
      // A ring with a sentinel is a list of this one sample's own.
      Address walker = next;
      for (int count = 0; count < kLongestRingTried && walker != work.target; ++count)
        walker = step(walker, forth);
      if (walker == work.target) continue;
      for (const Index offset : {forth, back}) tree_.edge(tree_.edge_of(node, offset)).is_sideways = true;
    }
  }
  ++tree_.node(node).link_tests;
}

// Frames have no map that could be read from outside, so any word that leads to an object is taken to.
void Tracer::scan_words(Address start, std::string_view words, const Work& parent) {
  const auto guess = [&](std::size_t offset, Address target, bool is_compressed) {
    const Space* space = spaces_.find(target);
    if (space == nullptr || space->kind == Space::Kind::kFree) return;
    Work work = parent;
    work.target = target;
    work.slot = start + offset;
    work.since = reader_.serial();
    work.is_compressed = is_compressed;
    work.is_guess = true;
    offer(work);
  };
  for (std::size_t offset = 0; offset + sizeof(Address) <= words.size(); offset += sizeof(Address)) {
    const auto word = load<Address>(&words[offset]);
    if (spaces_.covers(word)) {
      guess(offset, word, false);
      continue;
    }
    // Half of a pointer to code or to a stack would lead to some object by chance, and bring garbage to life.
    // Some kernels for aarch64 have addresses of only 39 or 42 bits.
    const bool is_pointer = (word >> 48 == 0 && word >> 46 != 0) ||
                            (word >> 32 != 0 && std::bit_width(word) == std::bit_width(tools_.jvm.library()));
    if (tools_.references.field_size() != 4 || is_pointer) continue;
    for (const std::size_t half : {offset, offset + 4}) guess(half, tools_.reference_at(&words[half]), true);
  }
}

}  // namespace jvmpulse::hotspot::trace
