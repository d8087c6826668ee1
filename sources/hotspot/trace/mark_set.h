#pragma once

#include <algorithm>

#include "sources/hotspot/trace/scratch.h"

namespace jvmpulse::hotspot::trace {

// The objects that have been counted: a bitmap of the heap that has rows only for the blocks with a mark. So
// its size follows the objects that were read, and not the heap's.
class MarkSet {
 public:
  static constexpr std::size_t kBlockSize = 256;
  static constexpr std::uint64_t kLargestHeap = (std::uint64_t{kNoIndex} - 1) * kBlockSize;

  MarkSet(Address heap_start, std::size_t rows) : start_(heap_start), rows_(rows) {}

  bool has(Address object) const { return (rows_[place_of(object)].marks & bit_of(object)) != 0; }
  void add(Address object) {
    Row& row = rows_[place_of(object)];
    if (row.block == 0) {
      expect(fill() < 1, "it has more objects than can be marked", Reason::kTraceOverBudget);
      ++used_;
      row.block = block_of(object);
    }
    row.marks |= bit_of(object);
  }
  void remove_between(Address first, Address end) {
    for (Address block = first; block < end; block += kBlockSize) rows_[place_of(block)].marks = 0;
  }
  void clear() {
    if (used_ > 0) rows_.zero();
    used_ = 0;
  }
  // From 0 to 1. An eighth of the rows stay empty, to keep searches short.
  double fill() const { return static_cast<double>(used_ * 8) / static_cast<double>((rows_.size() - 8) * 7); }

 private:
  struct Row {
    std::uint32_t block;  // 0 if the row is empty
    std::uint32_t marks;
  };

  std::uint32_t block_of(Address object) const {
    return static_cast<std::uint32_t>((object - start_) / kBlockSize + 1);
  }
  static std::uint32_t bit_of(Address object) { return std::uint32_t{1} << (object % kBlockSize / 8); }
  std::size_t place_of(Address object) const {
    const std::uint32_t block = block_of(object);
    // Four neighbours share a line of the CPU's cache.
    std::size_t place = ((scatter(block / 4) >> 32) * (rows_.size() - 4) >> 32) + block % 4;
    while (rows_[place].block != block && rows_[place].block != 0) {
      if (++place == rows_.size()) place = 0;
    }
    return place;
  }

  Address start_;
  ScratchArray<Row> rows_;
  std::size_t used_ = 0;
};

}  // namespace jvmpulse::hotspot::trace
