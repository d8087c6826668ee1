#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "sources/hotspot/memory/memory_reader.h"
#include "sources/linux/perf/undumped_memory.h"

// The containers of a trace. Each has a fixed capacity and a mapping of its own, which is resident only where
// it is used, is in no core dump, and goes back to the system when the trace ends.
namespace jvmpulse::hotspot::trace {

using Index = std::uint32_t;
inline constexpr Index kNoIndex = std::numeric_limits<Index>::max();

template <typename T>
T load(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return value;
}

// Every bit of the answer depends on every bit of `key`.
inline std::uint64_t scatter(std::uint64_t key) {
  key = (key ^ key >> 31) * 0x9e3779b97f4a7c15;
  key = (key ^ key >> 29) * 0xbf58476d1ce4e5b9;
  return key ^ key >> 32;
}

// Its items begin as zeros.
template <typename T>
class ScratchArray {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  explicit ScratchArray(std::size_t size)
      : memory_(UndumpedMemory::allocate(size * sizeof(T) + 1)),
        items_(reinterpret_cast<T*>(memory_.bytes().data())),
        size_(size) {}

  T& operator[](std::size_t index) { return items_[index]; }
  const T& operator[](std::size_t index) const { return items_[index]; }
  std::size_t size() const { return size_; }
  void zero() { std::memset(memory_.bytes().data(), 0, size_ * sizeof(T)); }

 private:
  UndumpedMemory memory_;
  T* items_;
  std::size_t size_;
};

// Its items never move.
template <typename T>
class ScratchList {
 public:
  explicit ScratchList(Index capacity) : items_(capacity) {}

  Index add(const T& item) {
    expect(room() > 0, "a table of the trace is full", Reason::kTraceOverBudget);
    items_[size_] = item;
    return size_++;
  }
  void clear() { size_ = 0; }

  T& operator[](Index index) { return items_[index]; }
  const T& operator[](Index index) const { return items_[index]; }
  const T* begin() const { return &items_[0]; }
  const T* end() const { return begin() + size_; }
  Index size() const { return size_; }
  Index room() const { return static_cast<Index>(items_.size()) - size_; }

 private:
  ScratchArray<T> items_;
  Index size_ = 0;
};

class IndexMap {
 public:
  explicit IndexMap(Index capacity) : rows_(capacity), buckets_(kBuckets) {}

  // kNoIndex if there is none.
  Index find(std::uint64_t key) const {
    for (Index link = buckets_[scatter(key) % kBuckets]; link != 0; link = rows_[link - 1].link) {
      if (rows_[link - 1].key == key) return rows_[link - 1].value;
    }
    return kNoIndex;
  }
  // It hides an earlier value of the same key.
  void add(std::uint64_t key, Index value) {
    Index& bucket = buckets_[scatter(key) % kBuckets];
    bucket = rows_.add({key, value, bucket}) + 1;
  }
  Index room() const { return rows_.room(); }

 private:
  static constexpr std::size_t kBuckets = std::size_t{1} << 16;

  struct Row {
    std::uint64_t key;
    Index value;
    Index link;  // 1 more than the index of the bucket's next row
  };

  ScratchList<Row> rows_;
  ScratchArray<Index> buckets_;
};

inline std::uint64_t key_of(Index one, Index other) { return std::uint64_t{one} << 32 | other; }

}  // namespace jvmpulse::hotspot::trace
