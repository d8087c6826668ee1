#pragma once

#include <memory>

namespace jvmpulse {

struct NativeMemory;

// The process's resident memory by part.
struct NativeFigures {
  std::shared_ptr<const NativeMemory> latest;  // null before the first reading
};

}  // namespace jvmpulse
