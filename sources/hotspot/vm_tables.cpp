#include "sources/hotspot/vm_tables.h"

#include <fmt/core.h>

#include <algorithm>

#include "sources/hotspot/memory/exported_symbols.h"

namespace jvmpulse::hotspot {
namespace {

constexpr std::size_t kMostTableRows = 10'000;
constexpr std::size_t kWidestTableRow = 256;

std::uint64_t hash_of_vm_name(std::string_view name) { return std::hash<std::string_view>()(name); }

// One of the tables. Further symbols tell how its rows are laid out.
class ExportedTable {
 public:
  ExportedTable(MemoryReader& memory, const Symbols& symbols, std::string_view kind)
      : memory_(memory), symbols_(symbols), kind_(kind) {}

  std::uint64_t column(std::string_view name) const { return exported(fmt::format("Entry{}Offset", name)); }

  // A row without a name ends the table.
  void for_each_row(std::string_view name_column,
                    const std::function<void(const std::string& name, std::string_view row)>& visit) const {
    const std::uint64_t name_at = column(name_column);
    const std::uint64_t stride = exported("EntryArrayStride");
    const Address first = exported("s");
    expect(stride <= kWidestTableRow, "a table's rows are too wide", Reason::kUnknownVmLayout);
    for (std::size_t index = 0;; ++index) {
      expect(index < kMostTableRows, "a table has over 10,000 rows", Reason::kTooLarge);
      const std::string row = memory_.bytes(first + index * stride, stride);
      const auto name = value_at<Address>(row, name_at);
      if (name == 0) return;
      visit(memory_.text(name), row);
    }
  }

 private:
  std::uint64_t exported(std::string_view suffix) const {
    const std::string name = fmt::format("gHotSpotVM{}{}", kind_, suffix);
    const auto symbol = symbols_.find(name);
    if (symbol == symbols_.end()) throw Misread("libjvm.so lacks " + name, Reason::kUnknownVmLayout);
    return memory_.pointer(symbol->second);
  }

  MemoryReader& memory_;
  const Symbols& symbols_;
  std::string_view kind_;
};

}  // namespace

VmTables VmTables::read(MemoryReader& memory, Address library, TablePool& pool) {
  const Symbols symbols = exported_symbols(memory, library, "gHotSpotVM");
  VmTable offsets;
  VmTable addresses;
  VmTable field_types;
  VmTable sizes;
  VmTable constants;

  const ExportedTable structs(memory, symbols, "Struct");
  const auto field_name = structs.column("FieldName");
  const auto field_type = structs.column("TypeString");
  const auto is_static = structs.column("IsStatic");
  const auto offset = structs.column("Offset");
  const auto address = structs.column("Address");
  structs.for_each_row("TypeName", [&](const std::string& type, std::string_view row) {
    const auto name = hash_of_vm_name(type + "::" + memory.text(value_at<Address>(row, field_name)));
    const bool has_address = value_at<std::int32_t>(row, is_static) != 0;
    (has_address ? addresses : offsets)
        .push_back({name, value_at<Address>(row, has_address ? address : offset)});
    if (const auto text = value_at<Address>(row, field_type))
      field_types.push_back({name, hash_of_vm_name(memory.text(text))});
  });

  const ExportedTable types(memory, symbols, "Type");
  const auto size = types.column("Size");
  types.for_each_row("TypeName", [&](const std::string& name, std::string_view row) {
    sizes.push_back({hash_of_vm_name(name), value_at<std::uint64_t>(row, size)});
  });

  const ExportedTable ints(memory, symbols, "IntConstant");
  const auto int_value = ints.column("Value");
  ints.for_each_row("Name", [&](const std::string& name, std::string_view row) {
    constants.push_back({hash_of_vm_name(name), value_at<std::uint32_t>(row, int_value)});
  });

  const ExportedTable longs(memory, symbols, "LongConstant");
  const auto long_value = longs.column("Value");
  longs.for_each_row("Name", [&](const std::string& name, std::string_view row) {
    constants.push_back({hash_of_vm_name(name), value_at<std::uint64_t>(row, long_value)});
  });

  const auto share = [&](VmTable& table) {
    std::ranges::stable_sort(table, {}, &VmTableEntry::name);
    return pool.share(std::move(table));
  };
  VmTables tables;
  tables.offsets_ = share(offsets);
  tables.addresses_ = share(addresses);
  tables.field_types_ = share(field_types);
  tables.sizes_ = share(sizes);
  tables.constants_ = share(constants);
  return tables;
}

std::optional<std::uint64_t> VmTables::find(Names names) const {
  for (const std::string_view name : names) {
    if (const auto offset = first_of(offsets_, {name})) return offset;
    if (const auto address = first_of(addresses_, {name})) return address;
  }
  return std::nullopt;
}

bool VmTables::is_declared_as(std::string_view field, std::string_view type) const {
  return first_of(field_types_, {field}) == hash_of_vm_name(type);
}

std::optional<std::uint64_t> VmTables::first_of(const Numbers& numbers, Names names) {
  for (const std::string_view name : names) {
    const std::uint64_t hash = hash_of_vm_name(name);
    const auto after = std::ranges::upper_bound(*numbers, hash, {}, &VmTableEntry::name);
    if (after != numbers->begin() && std::prev(after)->name == hash) return std::prev(after)->number;
  }
  return std::nullopt;
}

std::uint64_t VmTables::required(std::optional<std::uint64_t> found, Names names) {
  if (found) return *found;
  throw Misread(fmt::format("its tables lack {}", *names.begin()), Reason::kUnknownVmLayout);
}

}  // namespace jvmpulse::hotspot
