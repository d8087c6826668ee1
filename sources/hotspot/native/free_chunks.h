#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "sources/hotspot/native/malloc_arenas.h"
#include "sources/linux/perf/undumped_memory.h"

namespace jvmpulse::hotspot {

struct FreeBytes {
  FreeBytes& operator+=(const FreeBytes& other) {
    chunks += other.chunks;
    all += other.all;
    resident += other.resident;
    return *this;
  }

  double chunks = 0;
  double all = 0;
  double resident = 0;  // malloc may have given pages back, and a chunk's owner may never have touched them
};

// By the number of bits in a chunk's size.
using FreeBySize = std::map<int, FreeBytes>;

// Estimates the free chunks from windows at evenly spread places, in which it knows them by their shape.
class FreeChunkSample {
 public:
  static constexpr std::size_t kWindows = 4096;
  static constexpr std::size_t kMostChecks = 100'000;

  FreeChunkSample(const Memory& memory, ResidentPages& pages, const MallocArenas& arenas,
                  bool has_fast_chunks);

  // Looks into one more window. True after the last.
  bool advance();
  FreeBySize estimate() const;

 private:
  void search(Address window, std::string_view bytes);

  const Memory& memory_;
  ResidentPages& pages_;
  const MallocArenas& arenas_;
  bool has_fast_chunks_;
  std::vector<std::uint64_t> ends_;  // of the heaps, were they laid end to end
  UndumpedMemory buffer_;            // it holds the application's data
  std::size_t windows_ = 0;
  std::size_t checks_ = 0;
  FreeBySize found_;
};

// Adds up malloc's free chunks by following all lists in turns, so that the short ones end first. Those of a
// size whose lists outlast the budget are then estimated from a sample.
class FreeChunkCount {
 public:
  static constexpr std::size_t kMostReads = 100'000;

  FreeChunkCount(const Memory& memory, ResidentPages& pages, const MallocArenas& arenas);

  // Takes a small step. True after the last.
  bool advance();
  FreeBytes total() const;
  bool is_sampled() const { return sample_.has_value(); }

 private:
  struct Walk {
    FreeList list;
    Address chunk = 0;  // the next to read; 0 for the head
    Address previous = 0;
    int restarts = 0;
    FreeBySize seen;
  };
  enum class Step : std::uint8_t { kGoesOn, kEnded, kTorn };

  void follow_lists();
  Step take(Walk& walk, const ChunkHeader& header);
  void settle(const Walk& walk, bool is_whole);
  bool is_to_be_sampled(int size_class) const;

  const Memory& memory_;
  ResidentPages& pages_;
  const MallocArenas& arenas_;
  std::deque<Walk> walks_;
  std::size_t reads_ = 0;
  FreeBytes tops_;
  FreeBySize seen_;
  std::map<int, double> seen_in_unfinished_;  // chunks
  bool has_unfinished_fast_list_ = false;
  std::optional<FreeChunkSample> sample_;
};

}  // namespace jvmpulse::hotspot
