#pragma once

#include <string>

namespace jvmpulse {

// What keeps processes out of a procfs.
struct BlindSpot {
  std::string cause;
  std::string remedy;
};

// Why a process that the user expects may not be in the procfs at this path.
BlindSpot find_blind_spot(const std::string& procfs_path);

}  // namespace jvmpulse
