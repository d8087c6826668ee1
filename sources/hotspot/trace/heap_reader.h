#pragma once

#include <cstdint>
#include <exception>
#include <vector>

#include "sources/hotspot/trace/heap_spaces.h"
#include "sources/hotspot/trace/scratch.h"

namespace jvmpulse::hotspot::trace {

// A collection has begun since the heap was last surveyed. What was read before this was thrown holds.
class Disturbed : public std::exception {};

// Reads a heap in small lines, many to a system call, and keeps them until the next collection. It reads
// nothing above a space's top. Each call ends with a look at the collector, so no line is from a pause.
class HeapReader {
 public:
  static constexpr std::size_t kLineSize = 512;
  static constexpr std::size_t kLargestView = 32 << 10;
  // Numbers the system calls.
  using Serial = std::uint32_t;

  struct Collections {
    std::uint32_t all = 0;
    std::uint32_t full = 0;
    bool in_pause = false;

    bool operator==(const Collections&) const = default;
  };

  HeapReader(const Memory& memory, MemoryReader& structures, const VmTables& tables, HeapSpaces& spaces);

  // Forgets all lines, and reads the spaces anew. Throws Disturbed while objects move.
  void survey();
  // As of the last survey.
  const Collections& collections() const { return collections_; }
  void expect_undisturbed();

  // Notes a line for the next fetch().
  void want(Address address, Serial since);
  void fetch();
  // Valid until the next call; null if it cannot be read. An object may be newer than the line that it lies
  // in, so `since` is the serial() at which the reference to it was known.
  const char* view(Address address, std::size_t size, Serial since) {
    const Line& line = lines_[place_of(address)];
    const std::size_t offset = address % kLineSize;
    if (serves(line, address, since) && offset + size <= line.size)
      return &bytes_[place_of(address) * kLineSize + offset];
    return assemble(address, size, since);
  }
  // The next view of it is read anew.
  void forget(Address address) { lines_[place_of(address)].start = 0; }
  Serial serial() const { return serial_; }

 private:
  static constexpr std::size_t kLines = 4096;

  struct Line {
    Address start;
    Serial serial;
    std::uint16_t size;
    bool is_filling;  // objects are being made in it
  };

  static std::size_t place_of(Address address) {
    // The lines of one view have different places, and so have the starts of regions.
    return (address / kLineSize + (address >> 21) * 67) % kLines;
  }
  static bool serves(const Line& line, Address address, Serial since) {
    return line.start == address - address % kLineSize && (!line.is_filling || line.serial >= since);
  }
  Collections parse_collections(const char* bytes) const;
  Collections read_collections();
  // How much may be read from `start`, up to `most`, where at least `needed` is wanted.
  std::size_t readable(Address start, std::size_t most, std::size_t needed);
  void read_wanted();
  void keep(const Extent& extent, const char* bytes);
  const char* assemble(Address address, std::size_t size, Serial since);

  const Memory& memory_;
  MemoryReader& structures_;
  HeapSpaces& spaces_;
  Extent counters_;
  std::size_t count_at_ = 0, in_pause_at_ = 0;  // within counters_
  Collections collections_;
  Serial serial_ = 0;
  ScratchArray<Line> lines_{kLines};
  ScratchArray<char> bytes_{kLines * kLineSize};
  ScratchArray<char> arriving_;
  ScratchArray<char> assembled_{kLargestView};
  std::vector<Address> wanted_;
  std::vector<Extent> extents_;
};

}  // namespace jvmpulse::hotspot::trace
