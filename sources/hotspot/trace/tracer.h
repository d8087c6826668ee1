#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "sources/hotspot/trace/large_arrays.h"
#include "sources/hotspot/trace/mark_set.h"
#include "sources/hotspot/trace/root_reader.h"
#include "sources/hotspot/trace/thinning.h"
#include "sources/hotspot/trace/trace_tools.h"
#include "sources/hotspot/trace/young_ledger.h"

namespace jvmpulse::hotspot::trace {

// What a trace has counted, before any correction.
struct TracedPaths {
  explicit TracedPaths(const ClassTable& classes) : tree(classes) {}

  PathTree tree;
  // By the name of their class and the node through which they were reached; kNoIndex for those taken as
  // roots.
  std::map<std::pair<Index, Index>, Index> loaders;
  std::map<Index, Index> thread_references;  // by node: how many live threads it refers to
  double young_share = 1;                    // see YoungLedger::credible_share()
  double marks_fill = 0;                     // from 0 to 1
  bool is_thinned = false;
  bool has_cut_lists = false;
};

// Follows references from the roots while the JVM runs, and adds each object to the node of the first path
// that reaches it. docs/development/heap-trace.md explains the method.
class Tracer {
 public:
  enum class Progress { kGoesOn, kWaits, kDone };
  struct Options {
    std::uint32_t quota = Thinning::kWhole;
    // Give up when a collection moves much of what was counted, which may then be counted again.
    bool is_strict = true;
  };

  Tracer(TraceTools& tools, HeapSpaces& spaces, HeapReader& reader, Options options);

  // `cpu_share` is how much of its time the trace has used. It waits while objects move. Throws
  // kObjectsMoving if it would have to begin again, and kTraceOverBudget.
  Progress step(const std::function<bool()>& is_spent, double cpu_share);
  // Once it is done.
  std::unique_ptr<TracedPaths> take_paths();

 private:
  using Lane = WorkList::Lane;
  // More roots are queued while less than this waits.
  static constexpr Index kRoomForRoots = WorkList::kCapacity / 4;

  struct Object {
    const ObjectType& type;
    const Space& space;
    const char* bytes;  // the type's read_size of them, until the next read
    std::uint64_t size;
  };
  struct LoaderState {
    bool is_reached = false, is_soft = false;
  };
  // The classes of a loader that have yet to be queued.
  struct ClassFeed {
    Index next;
    Index edge;
  };
  struct QueueHead {
    Work entry;
    std::uint32_t collections;
  };

  // tracer.cpp: the order of the work
  std::optional<Lane> next_lane() const;
  void take_batch(Lane lane);
  void read_slots();
  bool keeps(Work& work);
  void run_batch(Lane lane);
  void offer(Work work, std::uint8_t least_weight = 0);
  void push(const Work& work, std::optional<Lane> lane = std::nullopt, bool at_front = false);
  Work pop(Lane lane);
  void lose(const Work& work);
  double pressure() const;
  MarkSet& marks_of(const Space& space) { return space.is_stable() ? old_marks_ : young_marks_; }
  bool is_young(Address address) const;

  // tracer_roots.cpp
  void reach_lone_loaders();
  bool feed();
  bool feed_roots();
  bool feed_constants();
  void push_root(Address slot, Index edge, bool is_root);
  void reach_loader(Index loader, Index node, bool is_soft);

  // tracer_objects.cpp
  void visit(Work& work);
  std::optional<Object> read_object(Address address, HeapReader::Serial since, bool is_guess);
  bool is_put_off(const Work& work, const Object& object) const;
  Index count(const Work& work, const Object& object);
  void add_to(Index node, const Space& space, std::uint32_t objects, std::uint64_t bytes);
  void visit_instance(const Work& work, const Object& read);
  void visit_mirror(const Work& work, const Object& read);
  void follow_fields(const Work& work, const Object& object, Index node, Index thread_local_edge);
  Work child_of(const Work& parent, Address slot, Address target, Index edge) const;
  void find_sideways_links(const Work& work, const Object& object, Index node);
  void scan_words(Address start, std::string_view words, const Work& parent);

  // tracer_arrays.cpp
  bool is_outgrown(const Work& work, const Object& array);
  void visit_array(Work& work, const Object& object, std::uint32_t length);
  std::uint64_t guess_references(const Work& work, const Object& array, std::uint32_t length);
  void scan_array(const Work& work);
  void follow_elements(const Work& array, Address first, std::string_view slots, Index node,
                       std::uint8_t least_weight);

  // tracer_collections.cpp
  bool catch_up();
  void sift(const std::vector<bool>& has_moved, bool has_collected);

  TraceTools& tools_;
  ClassTable& classes_;
  HeapSpaces& spaces_;
  HeapReader& reader_;
  Options options_;
  std::unique_ptr<TracedPaths> paths_;
  PathTree& tree_;
  RootReader roots_;
  Thinning thinning_;
  MarkSet old_marks_, young_marks_;
  WorkList work_;
  std::vector<Work> batch_;
  std::size_t batch_done_ = 0;
  ScratchArray<char> copy_{HeapReader::kLargestView};  // of an object, where other reads come between

  Index phase_ = kClassRoot;  // a Root; kRootCount for the referents of SoftReferences
  bool phase_has_roots_ = true;
  int torn_roots_ = 0;
  std::optional<Extent> frames_;  // that a collection has kept from being read
  std::vector<LoaderState> loaders_;
  std::vector<ClassFeed> class_feeds_;
  Index next_constants_loader_ = 0, next_constants_class_ = kNoIndex;
  IndexMap thread_locals_{4096};  // by its hash code, the edge that leads to a ThreadLocal
  std::unordered_map<Index, QueueHead> queue_heads_;  // by node
  LargeArrays large_arrays_;
  double cpu_share_ = 0;
  std::uint64_t chain_cost_ = 0;
  std::set<Index> cut_classes_;  // by name

  // The state of the heap when it was last known; empty while `spaces_` is.
  std::optional<std::vector<Space>> earlier_spaces_ = std::vector<Space>();
  HeapReader::Collections earlier_collections_;
  YoungLedger young_;
  Index fleeting_ = 0;       // how much of the work is
  unsigned roll_backs_ = 0;  // in a row
  bool hurries_ = false;     // young objects go first, since collections are seen to come
  unsigned steps_ = 0;
  std::vector<std::uint64_t> counted_in_;  // bytes, by space
  std::uint64_t old_bytes_ = 0, young_bytes_ = 0, moved_bytes_ = 0, largest_epoch_ = 0;
};

}  // namespace jvmpulse::hotspot::trace
