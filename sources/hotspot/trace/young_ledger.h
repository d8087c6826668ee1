#pragma once

#include <algorithm>
#include <vector>

#include "sources/hotspot/trace/path_tree.h"
#include "sources/hotspot/trace/work_list.h"

namespace jvmpulse::hotspot::trace {

// Young objects move at each collection, and their marks are lost. So they are crossed in transactions: from
// slots that do not move, until every end is old. If a collection comes first, what was counted is taken
// back, and the transaction begins again at those slots.
class YoungLedger {
 public:
  void open(const Work& origin) { origins_.push_back(origin); }
  std::size_t origins() const { return origins_.size(); }

  void add(PathTree& tree, Index index, std::uint32_t objects, std::uint64_t bytes, Space::Kind kind) {
    PathNode& node = tree.node(index);
    if (node.transaction != transaction_) {
      node.transaction = transaction_;
      earlier_.push_back({index, node.young_objects, node.young_bytes});
    }
    node.young_objects += objects;
    node.young_bytes += bytes;
    if (node.role != PathNode::Role::kNative)
      (kind == Space::Kind::kEden ? open_.eden : open_.survivors) += bytes;
  }

  void commit() {
    epoch_.eden += open_.eden;
    epoch_.survivors += open_.survivors;
    close();
  }
  // Gives the origins.
  std::vector<Work> roll_back(PathTree& tree) {
    for (const Earlier& earlier : earlier_) {
      tree.node(earlier.node).young_objects = earlier.objects;
      tree.node(earlier.node).young_bytes = earlier.bytes;
    }
    std::vector<Work> origins;
    origins.swap(origins_);
    close();
    return origins;
  }

  // At a collection, and at the end. Gives the bytes that were counted since the last one.
  std::uint64_t end_epoch(std::uint64_t survivor_space_used) {
    const std::uint64_t counted = epoch_.eden + epoch_.survivors;
    all_.eden += epoch_.eden;
    all_.survivors += epoch_.survivors;
    most_.eden = std::max(most_.eden, epoch_.eden);
    most_.survivors = std::max({most_.survivors, epoch_.survivors, survivor_space_used});
    epoch_ = {};
    return counted;
  }
  // A young object that is reached again after a collection counts twice. But there cannot be more survivors
  // than their space has held. This is the share of the young counts that may be true.
  double credible_share() const {
    const std::uint64_t counted = all_.eden + all_.survivors;
    const std::uint64_t credible = std::min(all_.survivors, most_.survivors) +
                                   std::min(all_.eden, std::max(most_.eden, most_.survivors));
    return counted == 0 ? 1 : static_cast<double>(credible) / static_cast<double>(counted);
  }

 private:
  struct Bytes {
    std::uint64_t eden = 0, survivors = 0;
  };
  struct Earlier {
    Index node;
    std::uint32_t objects;
    std::uint64_t bytes;
  };

  void close() {
    origins_.clear();
    earlier_.clear();
    open_ = {};
    ++transaction_;
  }

  Index transaction_ = 1;
  std::vector<Work> origins_;
  std::vector<Earlier> earlier_;
  Bytes open_, epoch_, all_, most_;
};

}  // namespace jvmpulse::hotspot::trace
