#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "engines/durations.h"

namespace jvmpulse {

struct RecordSettings {
  static constexpr std::int64_t kLeastBytes = 1'000'000;

  bool operator==(const RecordSettings&) const = default;
  // Empty if there is none.
  std::string folder() const;

  bool is_on = true;
  std::string path;  // empty for the default
  std::int64_t max_bytes = std::int64_t{256} << 20;
  Nanos retention = std::chrono::hours(14 * 24);
};

// $STATE_DIRECTORY, else $XDG_STATE_HOME/jvmpulse, else ~/.local/state/jvmpulse. Empty if none is set.
std::string default_record_folder();

}  // namespace jvmpulse
