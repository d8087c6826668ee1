#pragma once

#include <map>
#include <optional>
#include <set>
#include <unordered_map>

#include "sources/hotspot/hotspot_reading.h"
#include "sources/linux/threads/thread_activity.h"

namespace jvmpulse {

// What the JVM's memory has shown of each Java thread, by its tid. It is empty while memory is not read.
class JavaThreadBook {
 public:
  static constexpr std::chrono::nanoseconds kLongestHold = std::chrono::seconds(2);

  void apply(const Result<HotSpotReading>& reading);

  // False while the memory is not read at all.
  bool is_kept() const { return is_kept_; }
  const JavaThread* find(int tid) const;
  // Those that have changed or ended since clear_touched().
  const std::set<int>& touched() const { return touched_; }
  void clear_touched() { touched_.clear(); }

  // A collection hides names for a moment. A new thread waits for its name, lest a pool be opened under the
  // kernel's short one. The first reading waits as a whole, since it brings each thread's past.
  std::optional<ThreadActivity> hold_back_unnamed(const ThreadActivity& activity);

 private:
  struct Held {
    ThreadChange found;
    std::chrono::nanoseconds since{};
  };

  bool awaits_name(int tid) const;
  void hold_or_pass(const ThreadChange& change, ThreadActivity& passed);

  std::unordered_map<int, JavaThread> threads_;
  std::set<int> touched_;
  std::map<int, Held> held_;
  std::optional<std::chrono::nanoseconds> first_at_;
  bool is_kept_ = false;
  bool has_begun_ = false;
};

}  // namespace jvmpulse
