#pragma once

#include <array>
#include <limits>
#include <optional>
#include <string_view>
#include <vector>

#include "model/gc_symptoms.h"
#include "sources/jvm/gc_kind.h"

namespace jvmpulse {

// One reading of what a JVM can run out of. Shares are of the limit, and empty while unknown.
struct MemoryLevels {
  std::optional<double> heap;  // garbage included
  bool heap_is_full = false;   // after collection
  std::optional<double> metaspace;
  std::optional<double> direct_memory;
  std::optional<double> threads;
};

// Decides which printed OutOfMemoryErrors are the JVM's own. Before it throws one, a JVM does all that it
// can: a full collection for the heap, one with a cause of its own for the metaspace, System.gc() for direct
// memory. Text counts near such a sign, even in a heap that is far from full, and the less convincing its
// form, the clearer the sign must be. Times are seconds on any one clock, live or a log's.
class OutOfMemoryWatch {
 public:
  static constexpr double kStandsForSeconds = 5 * 60;

  // What can be seen of the JVM. Where a sign could not be seen, its absence proves nothing.
  struct Sight {
    GcKind collector;
    bool collections = true;
    bool causes = true;       // of each collection
    bool explicit_gc = true;  // System.gc() is known to collect
    bool output = true;
    double tick_seconds = 0;
  };

  void look_with(const Sight& sight) { sight_ = sight; }

  void add(const GcPause& pause, double count, double at);
  // A concurrent cycle, or a stall.
  void add_collection(std::string_view cause, double at);
  void add(const MemoryLevels& levels, double at);
  void add(const OutOfMemory& error, double at);
  // One that was printed at some time up to `at`.
  void add_undated(const OutOfMemory& error, double at);

  // Returns the errors that have been confirmed since the last call.
  std::vector<ConfirmedError> confirm(double now);

  void describe(GcSymptoms& symptoms, double now) const;

 private:
  static constexpr double kNever = -std::numeric_limits<double>::infinity();

  // When a lack of one thing was last seen.
  struct Signs {
    double clear = kNever;
    double possible = kNever;  // a healthy JVM shows these too
  };

  // Something that only collections free, and the attempts to free it.
  struct Shortfall {
    void add_level(std::optional<double> share, double full_share, double at);
    void add_attempt(double at);

    bool is_full = false;
    double had_room_at = kNever;
    double attempted_at = kNever;
    int attempts = 0;  // while it was full; in different seconds, each soon after the one before
  };

  struct Waiting {
    ConfirmedError printed;
    bool is_dated = true;
    std::optional<double> since;
  };

  std::optional<double> time_if_confirmed(const Waiting& waiting) const;
  ErrorForm least_form_without_sign(const OutOfMemory& error, double at) const;
  std::optional<OutOfMemoryKind> suspect(double now) const;
  double window() const;

  Sight sight_;
  Signs heap_;
  Signs metaspace_;
  Signs direct_;
  Signs threads_;
  double collected_at_ = kNever;
  double forced_full_at_ = kNever;
  double last_resort_at_ = kNever;
  Shortfall metaspace_shortfall_;
  Shortfall direct_shortfall_;
  std::optional<double> threads_share_;
  std::vector<Waiting> waiting_;
  std::optional<ConfirmedError> newest_;
};

}  // namespace jvmpulse
