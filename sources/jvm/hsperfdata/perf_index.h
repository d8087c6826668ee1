#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/result.h"

namespace jvmpulse {

// The format of HotSpot's hsperfdata file: a header, then named entries that never move once written. The JVM
// updates the values in place and without a lock, so every offset is checked against the bytes at hand.

struct PerfHeader {
  static constexpr std::size_t kSize = 32;
  // The most that -XX:PerfDataMemorySize allows.
  static constexpr std::size_t kMaxFileSize = std::size_t{2} << 20;

  bool little_endian = true;
  std::size_t used = 0;  // bytes, the header's included
  std::size_t first_entry = 0;
  std::size_t entries = 0;

  bool operator==(const PerfHeader&) const = default;
};

// Fails with kJvmStarting until the JVM has marked the file ready.
Result<PerfHeader> parse_perf_header(std::string_view bytes);

// Where one number lies in the file.
class PerfSlot {
 public:
  PerfSlot() = default;
  PerfSlot(std::size_t offset, bool little_endian) : offset_(offset), little_endian_(little_endian) {}

  // Empty if the file has no such entry.
  std::optional<std::int64_t> read(std::string_view bytes) const;
  // 0 if the file has no such entry.
  std::size_t offset() const { return offset_; }

 private:
  std::size_t offset_ = 0;
  bool little_endian_ = true;
};

// Where one text lies in the file.
struct PerfTextSlot {
  std::string_view read(std::string_view bytes) const;

  std::size_t offset = 0;
  std::size_t length = 0;
};

// Where the entries begin, and how long each is.
class PerfOutline {
 public:
  void add(std::string_view bytes, std::size_t start);
  // The first entry that a later copy of the file no longer has. Its values would be read from rubble.
  std::optional<std::size_t> first_damage(std::string_view bytes) const;

 private:
  std::vector<std::pair<std::uint32_t, std::array<char, 4>>> lengths_;
};

// The entries of one copy of the file, by name. Its slots serve later copies as well.
struct PerfIndex {
  static Result<PerfIndex> parse(std::string_view bytes);

  PerfSlot slot(std::string_view name) const;
  PerfTextSlot text_slot(std::string_view name) const;
  // Empty if the file has no such entry.
  std::string_view text(std::string_view name) const;

  PerfHeader header;
  PerfOutline outline;
  std::map<std::string, PerfTextSlot, std::less<>> text_slots;
  std::map<std::string, PerfSlot, std::less<>> numbers;
  std::map<std::string, std::string, std::less<>> texts;  // some hold the JVM's arguments: never show them
};

}  // namespace jvmpulse
