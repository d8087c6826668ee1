#include "tests/support/fake_counters.h"

#include <utility>

#include "sources/jvm/hsperfdata/perf_index.h"
#include "tests/support/files.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kEntryHeadBytes = 20;
constexpr std::size_t kTextBytes = 256;

std::string little_endian(std::uint64_t value, int bytes = 4) {
  std::string encoded;
  for (; bytes > 0; --bytes, value >>= 8U) encoded += static_cast<char>(value & 0xFFU);
  return encoded;
}

std::string entry_of(const std::string& name, const std::variant<std::int64_t, std::string>& value) {
  const auto* text = std::get_if<std::string>(&value);
  std::string data = text ? *text : little_endian(static_cast<std::uint64_t>(std::get<0>(value)), 8);
  if (text) data.resize(kTextBytes);
  const std::size_t data_at = kEntryHeadBytes + name.size() + 1;
  return little_endian(data_at + data.size()) + little_endian(kEntryHeadBytes) +
         little_endian(text ? kTextBytes : 0) + little_endian(text ? 'B' : 'J') + little_endian(data_at) +
         name + '\0' + data;
}

}  // namespace

FakeCounters::FakeCounters(const std::string& recording) {
  const std::string bytes = read_text(source_path("tests/data/hsperfdata/" + recording));
  const auto index = PerfIndex::parse(bytes);
  for (const auto& [name, slot] : index->numbers) set(name, *slot.read(bytes));
  for (const auto& [name, text] : index->texts) set(name, text);
}

FakeCounters& FakeCounters::set(const std::string& name, std::variant<std::int64_t, std::string> value) {
  entries_[name] = std::move(value);
  return *this;
}

std::string FakeCounters::bytes() const {
  std::string entries;
  for (const auto& [name, value] : entries_) entries += entry_of(name, value);
  return std::string("\xca\xfe\xc0\xc0\x01\x02\x00\x01", 8) +
         little_endian(PerfHeader::kSize + entries.size()) + std::string(12, '\0') +
         little_endian(PerfHeader::kSize) + little_endian(entries_.size()) + entries;
}

}  // namespace jvmpulse
