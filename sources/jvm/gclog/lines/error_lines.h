#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "sources/jvm/gclog/gc_events.h"

namespace jvmpulse {

/// Finds OutOfMemoryErrors in the lines that a JVM's process prints. A subclass is known by its name, which
/// must hold `Memory` and end in `Error`.
class ErrorLines {
 public:
  /// The error that this line names, without times. The first frame of its stack trace gives it once more.
  std::optional<OutOfMemory> read(std::string_view line);

  /// Whether the next line may matter, whatever it looks like.
  bool awaits_frame() const { return head_.has_value(); }

 private:
  std::optional<OutOfMemory> head_;
};

/// Appends `error` unless it only repeats a recent one: an application that has run out may say so thousands
/// of times a second.
void add_unless_repeated(const OutOfMemory& error, std::vector<OutOfMemory>& errors);

}  // namespace jvmpulse
