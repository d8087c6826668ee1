#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "sources/jvm/gc_kind.h"
#include "sources/jvm/gclog/gc_pause.h"

namespace jvmpulse {

/// ZGC and Shenandoah state a cycle's cause and its effect on the heap outside its pauses. This keeps them
/// for the next pause to carry.
class CycleCarry {
 public:
  /// Takes in a message if it is about a cycle, and returns the collector that prints it, or "".
  GcKind read(std::string_view message);

  void hand_to(GcPause& pause);
  bool has_ended_one() const { return last_used_.has_value(); }

 private:
  void end_zgc_cycle(const HeapChange& change, bool includes_old);

  std::string cause_;
  std::optional<HeapChange> heap_;
  bool includes_old_ = false;
  bool shenandoah_ = false;
  std::optional<std::int64_t> reclaimed_;
  std::optional<std::int64_t> allocated_;
  std::optional<std::int64_t> last_used_;
};

}  // namespace jvmpulse
