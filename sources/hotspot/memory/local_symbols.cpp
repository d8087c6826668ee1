#include "sources/hotspot/memory/local_symbols.h"

#include <elf.h>

#include <algorithm>

namespace jvmpulse::hotspot {
namespace {

constexpr std::uint64_t kLargestSymbolSection = std::uint64_t{32} << 20U;
constexpr std::size_t kSymbolsPerPiece = 4096;
constexpr std::size_t kSymbolPieceSize = kSymbolsPerPiece * sizeof(Elf64_Sym);

std::string file_bytes(const File& file, std::uint64_t offset, std::size_t size) {
  std::string bytes(size, '\0');
  const auto filled = file.read_at(offset, bytes);
  expect(filled && filled->size() == size, "libjvm.so is cut short");
  return bytes;
}

Elf64_Shdr section_header(const File& file, const Elf64_Ehdr& header, std::size_t index) {
  return value_at<Elf64_Shdr>(
      file_bytes(file, header.e_shoff + index * sizeof(Elf64_Shdr), sizeof(Elf64_Shdr)), 0);
}

// In pieces, so that neither section is ever in memory whole.
std::optional<std::uint64_t> offset_of_name(const File& file, const Elf64_Shdr& names,
                                            std::string_view name) {
  const std::string wanted = std::string(name) + '\0';
  for (std::uint64_t at = 0; at < std::min(names.sh_size, kLargestSymbolSection); at += kSymbolPieceSize) {
    const std::size_t size = std::min(kSymbolPieceSize + wanted.size(), names.sh_size - at);
    const std::size_t found = file_bytes(file, names.sh_offset + at, size).find(wanted);
    if (found != std::string::npos) return at + found;
  }
  return std::nullopt;
}

std::optional<std::uint64_t> value_of_symbol(const File& file, const Elf64_Shdr& table, std::uint64_t name) {
  for (std::uint64_t at = 0; at < std::min(table.sh_size, kLargestSymbolSection); at += kSymbolPieceSize) {
    const std::string piece =
        file_bytes(file, table.sh_offset + at, std::min(kSymbolPieceSize, table.sh_size - at));
    for (std::size_t row = 0; row < piece.size(); row += sizeof(Elf64_Sym)) {
      const auto symbol = value_at<Elf64_Sym>(piece, row);
      if (symbol.st_name == name && ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT) return symbol.st_value;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Address> find_local_symbol(const File& file, MemoryReader& memory, Address library,
                                         std::string_view name) {
  constexpr std::size_t kMostSections = 256;
  const auto value = attempt([&]() -> std::optional<std::uint64_t> {
    // The first page has the size of each segment and the build's id.
    const std::string first_page = file_bytes(file, 0, MemoryReader::kPageSize);
    expect(first_page == memory.bytes(library, first_page.size()), "libjvm.so has been replaced");
    const auto header = value_at<Elf64_Ehdr>(first_page, 0);
    for (std::size_t index = 0; index < std::min<std::size_t>(header.e_shnum, kMostSections); ++index) {
      const Elf64_Shdr table = section_header(file, header, index);
      if (table.sh_type != SHT_SYMTAB) continue;
      const auto name_at = offset_of_name(file, section_header(file, header, table.sh_link), name);
      return name_at ? value_of_symbol(file, table, *name_at) : std::nullopt;
    }
    return std::nullopt;
  });
  return value && *value ? std::optional(library + **value) : std::nullopt;
}

}  // namespace jvmpulse::hotspot
