#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "engines/durations.h"

namespace jvmpulse {

// What says whether a process goes on where another left off.
struct Lineage {
  // It is the same one again, or what takes its place. Two pods of one revision are siblings, and are
  // neither.
  bool succeeds(const Lineage& earlier) const {
    return instance == earlier.instance ||
           (lineage == earlier.lineage && (revision.empty() || revision != earlier.revision));
  }

  template <typename Archive>
  void keep(Archive& archive) {
    archive(instance, lineage, revision);
  }

  std::size_t instance = 0;  // the same after a restart
  std::size_t lineage = 0;   // the same after a new release too
  std::string revision;
};

struct NameRequest {
  template <typename Archive>
  void keep(Archive& archive) {
    archive(wanted, kinship, mark, is_by_rule);
  }

  std::string wanted;
  Lineage kinship;
  std::string mark;  // to add if the name is not to be had; a number if empty
  bool is_by_rule = false;
};

// Such a name is its bearer's alone, and passes to no other.
inline bool is_marked(const std::string& name, const NameRequest& request) {
  return !request.mark.empty() && name != request.wanted;
}

// A name as it outlasts a restart of jvmpulse.
struct SavedName {
  template <typename Archive>
  void keep(Archive& archive) {
    archive(name, request, at, process);
  }

  std::string name;
  NameRequest request;
  Nanos at{};  // when it was released, or else last known to be borne
  std::optional<std::pair<int, std::int64_t>>
      process;  // the pid and start ticks of its bearer, if it has one
};

// Keeps the names of targets apart: "shop", "shop-2". The name of one that has ended is kept for its
// successor.
class TargetNames {
 public:
  // As long as its count of exits stays.
  static constexpr Nanos kKeptFor = std::chrono::hours(1);

  // Those with the better right should claim first.
  enum class Right { kOwnName, kInheritedName, kNone };
  Right right_of(const NameRequest& request) const;

  // With an `ending`, a newcomer takes that even though the plain name is free.
  std::string claim(const NameRequest& request, Nanos now, const std::string& ending = "");
  void release(const std::string& name, const NameRequest& request, Nanos now);
  // Frees it for anyone.
  void abandon(const std::string& name);
  // For one that bore it before jvmpulse's restart. False if it is taken.
  bool reclaim(const std::string& name);
  // Whether a name that was made from `wanted` is kept for a successor.
  bool remembers(const std::string& wanted) const;
  // The latest first.
  const std::deque<SavedName>& released() const { return released_; }
  // Rises whenever a name is taken or given up.
  std::uint64_t changes() const { return changes_; }

  // Keeps a name and its numbered forms from everyone: any of several may have had them before we started.
  void withdraw(const std::string& wanted, Nanos now) { withdrawn_[wanted] = now; }
  bool is_withdrawn(const std::string& wanted, Nanos now) const;

 private:
  using Released = SavedName;

  const Released* find_predecessor(const NameRequest& request) const;
  bool is_free(const std::string& name, Nanos now) const;

  std::set<std::string> taken_;
  std::map<std::string, Nanos> withdrawn_;  // each for kKeptFor
  std::deque<Released> released_;           // the latest first; none is taken
  std::uint64_t changes_ = 0;
};

}  // namespace jvmpulse
