#pragma once

#include <optional>
#include <string>

#include "model/figures.h"

// How findings and exits name what holds memory.
namespace jvmpulse {

struct HeapHolder;

// "static shop.Carts.open > ConcurrentHashMap > shop.Cart.items > byte[] (410,000 carts)".
std::string path_text(const HeapHolder& holder);

struct Culprit {
  std::string subject;  // the holder; where that is unknown, a class
  std::string sentence;
  bool is_holder = true;
};

// Each is empty where the traces do not tell. They read Figures::leaks, and the figure that is named.

// Of the heap's growth, from Figures::heap_outlook.
std::optional<Culprit> culprit_of_heap_growth(const Figures& figures);
// Of a heap that is, or was, full, from Figures::heap.
std::optional<Culprit> culprit_of_full_heap(const Figures& figures);
// Of the classes that were added in about the last `window_seconds`; without that, of those that there are.
std::optional<Culprit> culprit_of_classes(const LeakFigures& leaks, std::optional<double> window_seconds);
// The same for direct buffers.
std::optional<Culprit> culprit_of_buffers(const LeakFigures& leaks, std::optional<double> window_seconds);

}  // namespace jvmpulse
