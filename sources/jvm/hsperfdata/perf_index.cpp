#include "sources/jvm/hsperfdata/perf_index.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace jvmpulse {
namespace {

constexpr std::string_view kPerfMagic = "\xca\xfe\xc0\xc0";
constexpr std::size_t kPerfEntrySize = 20;

std::uint64_t decode_unsigned(std::string_view field, bool little_endian) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < field.size(); ++i) {
    value = value << 8U | static_cast<unsigned char>(field[little_endian ? field.size() - 1 - i : i]);
  }
  return value;
}

std::size_t decode_size(std::string_view bytes, std::size_t offset, bool little_endian) {
  return static_cast<std::size_t>(decode_unsigned(bytes.substr(offset, 4), little_endian));
}

std::string before_nul(std::string_view text) { return std::string(text.substr(0, text.find('\0'))); }

// Returns the entry's length, or nothing if it is not whole and sound.
std::optional<std::size_t> add_entry(PerfIndex& index, std::string_view bytes, std::size_t start) {
  if (start > bytes.size() || bytes.size() - start < kPerfEntrySize) return std::nullopt;
  const bool little_endian = index.header.little_endian;
  const std::size_t length = decode_size(bytes, start, little_endian);
  const std::size_t name_at = decode_size(bytes, start + 4, little_endian);
  const std::size_t vector_length = decode_size(bytes, start + 8, little_endian);
  const std::size_t value_at = decode_size(bytes, start + 16, little_endian);
  if (name_at < kPerfEntrySize || value_at <= name_at || length < value_at || length > bytes.size() - start) {
    return std::nullopt;
  }
  const std::string_view entry = bytes.substr(start, length);
  std::string name = before_nul(entry.substr(name_at, value_at - name_at));
  const char type = entry[12];
  if (type == 'J' && vector_length == 0) {
    if (length - value_at < sizeof(std::int64_t)) return std::nullopt;
    index.numbers.emplace(std::move(name), PerfSlot(start + value_at, little_endian));
  } else if (type == 'B') {
    index.text_slots.emplace(name,
                             PerfTextSlot{start + value_at, std::min(vector_length, length - value_at)});
    index.texts.emplace(std::move(name), before_nul(entry.substr(value_at, vector_length)));
  }
  return length;
}

}  // namespace

Result<PerfHeader> parse_perf_header(std::string_view bytes) {
  if (bytes.size() < PerfHeader::kSize) return Problem{Reason::kMalformed, "cut off within the header"};
  if (bytes.starts_with(std::string_view("\0\0\0\0", 4))) return Problem{Reason::kJvmStarting, "still blank"};
  if (!bytes.starts_with(kPerfMagic)) return Problem{Reason::kMalformed, "not an hsperfdata file"};
  if (bytes[5] != 2) {
    return Problem{Reason::kMalformed,
                   fmt::format("format version {} is unknown", static_cast<int>(bytes[5]))};
  }
  if (bytes[7] == 0) return Problem{Reason::kJvmStarting, "not yet marked ready"};
  const bool little_endian = bytes[4] == 1;
  const PerfHeader header{.little_endian = little_endian,
                          .used = decode_size(bytes, 8, little_endian),
                          .first_entry = decode_size(bytes, 24, little_endian),
                          .entries = decode_size(bytes, 28, little_endian)};
  if (header.used > PerfHeader::kMaxFileSize)
    return Problem{Reason::kTooLarge, "more than 2 MiB of counters"};
  return header;
}

std::optional<std::int64_t> PerfSlot::read(std::string_view bytes) const {
  if (offset_ == 0 || offset_ + sizeof(std::int64_t) > bytes.size()) return std::nullopt;
  return static_cast<std::int64_t>(
      decode_unsigned(bytes.substr(offset_, sizeof(std::int64_t)), little_endian_));
}

std::string_view PerfTextSlot::read(std::string_view bytes) const {
  const std::string_view text = bytes.substr(std::min(offset, bytes.size()), length);
  return text.substr(0, text.find('\0'));
}

void PerfOutline::add(std::string_view bytes, std::size_t start) {
  auto& [at, length] = lengths_.emplace_back();
  at = static_cast<std::uint32_t>(start);
  bytes.copy(length.data(), length.size(), start);
}

std::optional<std::size_t> PerfOutline::first_damage(std::string_view bytes) const {
  for (const auto& [at, length] : lengths_) {
    if (at + length.size() > bytes.size() || std::memcmp(&bytes[at], length.data(), length.size()) != 0)
      return at;
  }
  return std::nullopt;
}

Result<PerfIndex> PerfIndex::parse(std::string_view bytes) {
  const auto header = parse_perf_header(bytes);
  if (!header) return header.problem();
  PerfIndex index;
  index.header = *header;
  std::size_t start = header->first_entry;
  for (std::size_t number = 0; number < header->entries; ++number) {
    const auto length = add_entry(index, bytes, start);
    if (!length)
      return Problem{Reason::kMalformed, fmt::format("the entry at byte {} is cut off or unsound", start)};
    index.outline.add(bytes, start);
    start += *length;
  }
  return index;
}

PerfSlot PerfIndex::slot(std::string_view name) const {
  const auto found = numbers.find(name);
  return found == numbers.end() ? PerfSlot() : found->second;
}

PerfTextSlot PerfIndex::text_slot(std::string_view name) const {
  const auto found = text_slots.find(name);
  return found == text_slots.end() ? PerfTextSlot() : found->second;
}

std::string_view PerfIndex::text(std::string_view name) const {
  const auto found = texts.find(name);
  return found == texts.end() ? std::string_view() : found->second;
}

}  // namespace jvmpulse
