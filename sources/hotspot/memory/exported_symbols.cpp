#include "sources/hotspot/memory/exported_symbols.h"

#include <elf.h>

#include <algorithm>

namespace jvmpulse::hotspot {
namespace {

constexpr std::size_t kMostElfSymbols = 80'000;
constexpr std::size_t kMostSymbolsKept = 256;
constexpr std::size_t kLongestSymbolName = 128;

using DynamicEntries = std::map<Elf64_Sxword, Elf64_Xword>;

DynamicEntries dynamic_entries(MemoryReader& memory, Address library) {
  const auto header = memory.get<Elf64_Ehdr>(library);
  expect(std::memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_ident[EI_CLASS] == ELFCLASS64,
         "libjvm.so is no 64-bit ELF library", Reason::kUnknownVmLayout);
  DynamicEntries entries;
  for (std::size_t index = 0; index < header.e_phnum; ++index) {
    const auto segment = memory.get<Elf64_Phdr>(library + header.e_phoff + index * sizeof(Elf64_Phdr));
    if (segment.p_type != PT_DYNAMIC) continue;
    const std::string bytes = memory.bytes(library + segment.p_vaddr,
                                           std::min<std::size_t>(segment.p_memsz, MemoryReader::kPageSize));
    for (std::size_t offset = 0; offset + sizeof(Elf64_Dyn) <= bytes.size(); offset += sizeof(Elf64_Dyn)) {
      const auto entry = value_at<Elf64_Dyn>(bytes, offset);
      entries.emplace(entry.d_tag, entry.d_un.d_val);
    }
    break;
  }
  return entries;
}

// GNU's hash table has no count: the last symbol ends the chain of the highest bucket.
std::size_t count_by_gnu_hash(MemoryReader& memory, Address table) {
  const std::size_t bucket_count = memory.get<std::uint32_t>(table);
  const std::size_t first_hashed = memory.get<std::uint32_t>(table + 4);
  const Address buckets_at = table + 16 + std::size_t{8} * memory.get<std::uint32_t>(table + 8);
  const std::string buckets = memory.bytes(buckets_at, 4 * bucket_count);
  std::size_t last = first_hashed;
  for (std::size_t index = 0; index < bucket_count; ++index) {
    last = std::max<std::size_t>(last, value_at<std::uint32_t>(buckets, 4 * index));
  }
  const Address chains = buckets_at + buckets.size();
  while (last < kMostElfSymbols && memory.get<std::uint32_t>(chains + 4 * (last - first_hashed)) % 2 == 0)
    ++last;
  return last + 1;
}

}  // namespace

Symbols exported_symbols(MemoryReader& memory, Address library, std::string_view prefix) {
  DynamicEntries entries = dynamic_entries(memory, library);
  // glibc's loader has added the library's address to these, and musl's has not.
  const auto place_of = [&](Elf64_Sxword tag) {
    expect(entries.contains(tag), "libjvm.so has no table of symbols", Reason::kUnknownVmLayout);
    return entries[tag] < library ? library + entries[tag] : entries[tag];
  };
  const std::size_t count = entries.contains(DT_HASH) ? memory.get<std::uint32_t>(place_of(DT_HASH) + 4)
                                                      : count_by_gnu_hash(memory, place_of(DT_GNU_HASH));
  expect(count <= kMostElfSymbols, "libjvm.so has over 80,000 symbols", Reason::kTooLarge);
  const std::string table = memory.bytes(place_of(DT_SYMTAB), count * sizeof(Elf64_Sym));
  const std::string names = memory.bytes(place_of(DT_STRTAB), entries[DT_STRSZ]);

  Symbols symbols;
  for (std::size_t index = 0; index < count && symbols.size() < kMostSymbolsKept; ++index) {
    const auto symbol = value_at<Elf64_Sym>(table, index * sizeof(Elf64_Sym));
    if (symbol.st_shndx == SHN_UNDEF || symbol.st_name >= names.size()) continue;
    const std::string_view name = std::string_view(names).substr(symbol.st_name, kLongestSymbolName);
    if (name.starts_with(prefix)) symbols.emplace(name.substr(0, name.find('\0')), library + symbol.st_value);
  }
  return symbols;
}

}  // namespace jvmpulse::hotspot
