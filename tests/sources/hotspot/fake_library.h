#pragma once

#include <elf.h>

#include <array>
#include <map>
#include <vector>

#include "tests/sources/hotspot/memory_image.h"

namespace jvmpulse::hotspot {

// A libjvm.so that has nothing but HotSpot's tables. Its offsets are those of no real JVM.
class FakeLibrary {
 public:
  explicit FakeLibrary(MemoryImage& image) : image_(image), start_(image.allocate(sizeof(Elf64_Ehdr))) {}

  // Each field takes a word. One called "" leaves room.
  void define(const std::string& type, const std::vector<std::string>& names) {
    for (const std::string& name : names) {
      if (!name.empty()) fields[std::string(type).append("::").append(name)] = sizes[type];
      sizes[type] += 8;
    }
  }
  void define_static(const std::string& name, std::uint64_t value) { fields[name] = image_.word(value); }
  Address make(const std::string& type) { return image_.allocate(sizes.at(type)); }
  void set(Address structure, const std::string& field, std::uint64_t value) {
    image_.put(structure + fields.at(field), value);
  }

  // Writes the tables and the symbols that lead to them. Returns where the library begins.
  Address publish() {
    Rows rows;
    for (const auto& [name, place] : fields) {
      const std::size_t colons = name.find("::");
      rows.push_back({image_.text(name.substr(0, colons)), image_.text(name.substr(colons + 2)),
                      types.contains(name) ? image_.text(types[name]) : 0,
                      place >= MemoryImage::kStart ? 1U : 0U, place, place});
    }
    export_table("Struct", {"TypeName", "FieldName", "TypeString", "IsStatic", "Offset", "Address"}, rows);
    export_table("Type", {"TypeName", "Size"}, rows_of(sizes));
    export_table("IntConstant", {"Name", "Value"}, rows_of(constants));
    export_table("LongConstant", {"Name", "Value"}, {});
    write_elf();
    return start_;
  }

  std::map<std::string, std::uint64_t> fields, sizes, constants;
  std::map<std::string, std::string> types;

 private:
  using Rows = std::vector<std::vector<std::uint64_t>>;

  Rows rows_of(const std::map<std::string, std::uint64_t>& numbers) {
    Rows rows;
    for (const auto& [name, number] : numbers) rows.push_back({image_.text(name), number});
    return rows;
  }

  void export_table(const std::string& kind, const std::vector<std::string>& columns, const Rows& rows) {
    const std::string prefix = "gHotSpotVM" + kind;
    for (std::size_t column = 0; column < columns.size(); ++column) {
      symbols_[prefix + "Entry" + columns[column] + "Offset"] = image_.word(8 * column);
    }
    symbols_[prefix + "EntryArrayStride"] = image_.word(8 * columns.size());
    symbols_[prefix + "s"] = image_.word(0);
    image_.put(symbols_[prefix + "s"], image_.allocate(0));
    for (const auto& row : rows) {
      for (const std::uint64_t cell : row) image_.word(cell);
    }
    image_.allocate(8 * columns.size());
  }

  template <typename T>
  Address append(const T& value) {
    const Address address = image_.allocate(sizeof(T));
    image_.put<T>(address, value);
    return address - start_;
  }

  void write_elf() {
    std::string names(1, '\0');
    const Address table = append(Elf64_Sym{});
    for (const auto& [name, address] : symbols_) {
      append(Elf64_Sym{
          .st_name = static_cast<Elf64_Word>(names.size()), .st_shndx = 1, .st_value = address - start_});
      names.append(name).push_back('\0');
    }
    const Address strings = image_.text(names) - start_;
    // One bucket, whose chain is the last symbol alone.
    const auto last = static_cast<std::uint32_t>(symbols_.size());
    const Address hash = append(std::array<std::uint32_t, 6>{1, last, 0, 0, last, 1});
    const std::array<Elf64_Dyn, 4> entries{
        {{DT_SYMTAB, {table}}, {DT_STRTAB, {strings}}, {DT_STRSZ, {names.size()}}, {DT_GNU_HASH, {hash}}}};
    const Address segment =
        append(Elf64_Phdr{.p_type = PT_DYNAMIC, .p_vaddr = append(entries), .p_memsz = sizeof(entries)});
    image_.put<Elf64_Ehdr>(start_,
                           {.e_ident = {0x7f, 'E', 'L', 'F', ELFCLASS64}, .e_phoff = segment, .e_phnum = 1});
  }

  MemoryImage& image_;
  Address start_;
  std::map<std::string, Address> symbols_;
};

}  // namespace jvmpulse::hotspot
