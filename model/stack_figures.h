#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "model/activity.h"
#include "model/pool_id.h"

namespace jvmpulse {

// These are as public as any label: they have the names of pools and single frames, and no thread's name or
// whole stack. A place is a frame such as "shop.Orders.find:88", or empty if it is not known.

// Threads of one pool that do one thing at one place.
struct ThreadsAt {
  PoolId pool;
  int threads = 0;
  Activity activity = Activity::kRunning;
  std::string place;
  bool is_own_code = false;
  std::string_view io_verb;         // "read", "write" or "open", for a socket or a file; may be empty
  std::string peer;                 // if most of them wait for one
  std::string lock_type;            // may be empty
  bool awaits_initialiser = false;  // of the class `lock_type`
  bool awaits_child_process = false;
  std::string_view connection_pool;  // the library, as in "HikariCP"
};

// The threads that keep others waiting.
struct Holders {
  enum class Kind : std::uint8_t {
    kOfLock,
    kOfConnections,
    kMaybeOfConnections,  // they are busy, though not in a call on a connection
    kOpeningConnections,
    kOfWorkers,  // they fill a pool, while the others wait for tasks
  };

  Kind kind = Kind::kOfLock;
  ThreadsAt largest_group;
  int threads = 0;  // in all groups
};

struct ConnectionCounts {
  int in_use = 0;  // borrowed and not given back
  int most = 0;
};

// Threads that are not idle, followed from one dump to the next.
struct Crowd : ThreadsAt {
  // Times are a little under 5 and 10 s, so that the jitter of ticks does not decide.
  bool has_lasted() const { return still_seconds >= 4.5 || (dumps >= 4 && seconds >= 9.5); }
  bool stands_still() const { return still_seconds >= 9.5; }
  bool blocks_event_loop() const { return is_event_loop && activity != Activity::kRunning; }

  int pool_threads = 0;
  bool is_event_loop = false;
  bool serves_requests = false;  // a known server has called this code
  std::optional<Holders> holders;
  std::optional<ConnectionCounts> connections;  // of the pool that they wait for, if it can be read
  // Their place, or that of the holders where those are in other code. It changes once two dumps agree.
  std::string subject;
  int dumps = 1;             // in a row that had some thread there
  double seconds = 0;        // from the first of those
  double still_seconds = 0;  // for which one of them has been there without running
  // For a pool of connections. In a row, in which no thread may have held one and no waiter got through.
  int dumps_without_holders = 0;
  bool are_leaked = false;
  // They run code of a class whose initialiser waits for another thread, as for a parallel stream.
  bool may_block_initialiser = false;
};

struct PoolActivities {
  PoolId pool;
  // Empty for an activity that the pool has never had.
  std::array<std::optional<int>, kActivityNames.size()> threads{};
  int all_threads = 0;
  bool is_event_loop = false;
  int workers = 0;              // those that could take a task, in a kind of pool that is known by its frames
  int dumps_without_spare = 0;  // in a row, in which it had no such worker free and did not grow
};

// Each thread waits for a lock that the next one holds, and the last for one that the first holds.
struct StackDeadlock {
  struct Link {
    enum class Awaits : std::uint8_t { kLock, kInitialiser, kTask };

    std::optional<int> tid;  // empty for a virtual thread
    std::string pool;
    std::string place;
    std::string lock_type;
    Awaits awaits = Awaits::kLock;
  };

  std::vector<Link> links;
};

// Virtual threads that wait for one backend.
struct VirtualPile {
  Crowd crowd;
  bool is_stuck = false;  // else it is too early to say
  double seconds = 0;
  std::optional<double> grew_seconds_ago;
};

// Half or more of the carriers cannot let go of their virtual threads, while others wait for one.
struct PinnedCarriers {
  bool has_lasted() const { return dumps >= 3 && seconds >= 4.5; }

  int pinned = 0;
  int carriers = 0;
  std::int64_t queued = 0;
  std::optional<Crowd> crowd;
  int dumps = 1;
  double seconds = 0;
  double all_pinned_seconds = 0;
};

// What the latest thread dump shows, in the light of those before it.
struct DumpFigures {
  std::vector<PoolActivities> pools;
  std::vector<Crowd>
      crowds;  // the largest first, though one that has led keeps its lead while it is half as large
  std::vector<StackDeadlock> deadlocks;
  std::optional<VirtualPile> virtual_pile;
  std::optional<PinnedCarriers> pinned_carriers;
  std::optional<Problem> virtual_threads_unread;
  bool is_first = false;
};

struct StackFigures {
  std::shared_ptr<const DumpFigures> dump;  // never null
  bool is_fresh = false;                    // it tells what the threads do now
  // Whether its cost allows another dump: to settle a doubt, or to keep an open finding up to date.
  bool may_ask_in_doubt = false;
  bool may_ask_again = false;
};

// Where most of the CPU time of a thread, or of all, went in a profile.
struct HotPlace {
  int tid = 0;  // 0 for all threads
  std::string place;
  double share = 0;       // of the samples, in its method and in the libraries that this calls
  std::string enclosing;  // the innermost place of the application that 90% of the samples pass through
  bool in_regex = false;
  bool serves_requests = false;
};

// Threads that neither rest nor allocate, and stay in one method.
struct Runaway {
  std::string pool;
  int threads = 0;
  double cores = 0;
  double seconds = 0;  // at least
  HotPlace at;
};

struct HotCodeFigures {
  std::vector<HotPlace> places;  // from a recent profile
  bool is_awaited = false;       // there is none, and one can be had
  bool may_ask = false;
  // A problem while there is a sign of one, which only a profile can settle.
  Result<std::optional<Runaway>> runaway = std::optional<Runaway>();
};

}  // namespace jvmpulse
