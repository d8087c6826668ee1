#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <span>
#include <vector>

struct Object {
  std::span<Object*> slots;     // References to other objects.
  std::atomic<Object*> copy{};  // The forwarding pointer, set by the worker that wins the object.
};

/// A fixed space with bump allocation that several threads may share.
class Heap {
 public:
  explicit Heap(std::size_t capacity) : objects_(capacity), slots_(capacity) {}

  Object* allocate(std::size_t slot_count) {
    Object& object = objects_.at(objects_used_++);
    object.slots = std::span(slots_).subspan(slots_used_.fetch_add(slot_count), slot_count);
    object.copy.store(nullptr, std::memory_order_relaxed);
    return &object;
  }

  /// Fills the heap with a tree and returns its root. A `width` of 1 makes a linked list.
  Object* grow_tree(std::size_t width, std::size_t size) {
    for (std::size_t parent = 0, child = 1; parent < size; ++parent) {
      for (Object*& slot : allocate(std::min(width, size - child))->slots) slot = &objects_[child++];
    }
    return objects_.data();
  }

  [[nodiscard]] std::size_t size() const { return objects_used_; }

 private:
  std::vector<Object> objects_;
  std::vector<Object*> slots_;
  std::atomic<std::size_t> objects_used_{0};
  std::atomic<std::size_t> slots_used_{0};
};
