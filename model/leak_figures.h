#pragma once

#include <memory>

namespace jvmpulse {

struct HeapTrace;

// What traces of the heap have shown.
struct LeakFigures {
  std::shared_ptr<const HeapTrace> trace;  // the latest; null before the first
};

}  // namespace jvmpulse
