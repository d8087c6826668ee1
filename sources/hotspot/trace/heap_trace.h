#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"

namespace jvmpulse {

// Sizes are in bytes, and are estimates where a trace was thinned. Every text is a name from the JVM's class
// table.

struct ClassUse {
  std::string name;  // as in Java source: `byte[]`, `shop.Cart`
  double objects = 0;
  double bytes = 0;
};

// What one field of a holder's elements holds. One may grow while the elements stay as many.
struct HolderBranch {
  std::string field;  // `shop.Customer.history`
  std::vector<std::string> path;
  double bytes = 0;
  ClassUse elements;
};

// The field where objects pile up, and all that is first reached through it.
struct HeapHolder {
  std::string name;  // the same in every trace: `static shop.Carts.open`, `shop.Bus.listeners`
  // From the holder to most of its bytes: `static shop.Carts.open`, `ConcurrentHashMap`, `shop.Cart.items`,
  // `byte[]`.
  std::vector<std::string> path;
  double bytes = 0;
  ClassUse elements;                   // what it has many of, such as `shop.Cart`; the name may be empty
  bool is_soft = false;                // through SoftReferences, which the JVM clears before it runs out
  std::vector<HolderBranch> branches;  // largest first, and only for the largest holders
};

// The class loaders of one class.
struct LoaderUse {
  std::string name;
  double loaders = 0;  // dead ones count until they are unloaded
  double classes = 0;
  // Those that a root keeps alive without a SoftReference; empty where there was no trace.
  std::optional<double> held;
  std::optional<HeapHolder> holder;  // of most of them, or of their classes' instances
};

// Objects of one class that stand for memory outside the heap, such as direct buffers or Inflaters.
struct NativeOwnerUse {
  std::string name;
  double objects = 0;
  std::optional<double> native_bytes;  // known for direct buffers
  std::optional<HeapHolder> holder;    // of most of them
};

// What is reachable from the JVM's roots.
struct ReachableHeap {
  double bytes = 0;
  double old_bytes = 0;   // of those, in objects that young collections do not move
  double soft_bytes = 0;  // of those, what only SoftReferences hold
  double objects = 0;
  // Part of it is estimated from a sample of all objects, as the rest of a very long linked list is. Growth
  // may then be garbage.
  bool may_count_garbage = false;
  std::vector<HeapHolder> holders;            // largest first; no byte counts in two
  std::vector<NativeOwnerUse> native_owners;  // most objects first
};

struct HeapTrace {
  // The lengths at which the lists are cut.
  static constexpr std::size_t kMostHolders = 64;
  static constexpr std::size_t kMostClasses = 100;
  static constexpr std::size_t kMostLoaders = 24;
  static constexpr std::size_t kMostNativeOwners = 24;

  std::chrono::nanoseconds began{};
  std::chrono::nanoseconds at{};    // monotonic
  std::chrono::nanoseconds cost{};  // the CPU time that it took
  bool is_thinned = false;
  double coverage = 1;  // the share of the estimated objects that were really read
  // A problem where the collector allows no trace. `classes` then comes from a sample of all objects, garbage
  // included.
  Result<ReachableHeap> reachable;
  std::vector<ClassUse> classes;   // largest first
  std::vector<LoaderUse> loaders;  // most classes first
};

}  // namespace jvmpulse
