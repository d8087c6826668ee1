#include "sources/hotspot/heap/class_fields.h"

#include <algorithm>

#include "sources/hotspot/memory/number_stream.h"

namespace jvmpulse::hotspot {
namespace {

constexpr std::size_t kLongestVmSymbol = 200;
constexpr std::uint32_t kMostClassFields = 65535;
constexpr std::uint32_t kStaticAccess = 0x8;

DeclaredField declared_field(Address entries, std::uint64_t name, std::uint64_t signature,
                             std::uint32_t offset, std::uint32_t access) {
  return {entries + name * sizeof(Address), entries + signature * sizeof(Address), offset,
          (access & kStaticAccess) != 0};
}

}  // namespace

ClassFields::ClassFields(MemoryReader& memory, const VmTables& tables)
    : memory_(memory),
      constants_(tables.field({"InstanceKlass::_constants"})),
      pool_holder_(tables.field({"ConstantPool::_pool_holder"})),
      pool_size_(tables.size_of({"ConstantPool"})),
      symbol_length_(tables.field({"Symbol::_length"})),
      symbol_body_(tables.field({"Symbol::_body"})),
      array_length_(tables.field({"Array<int>::_length"})),
      array_data_(tables.field({"Array<u2>::_data"})) {
  if (const auto stream = tables.find({"InstanceKlass::_fieldinfo_stream"})) {
    array_data_ = tables.field({"Array<u1>::_data"});
    stream_ = {*stream,
               {tables.constant({"FieldInfo::FieldFlags::_ff_initialized"}),
                tables.constant({"FieldInfo::FieldFlags::_ff_generic"}),
                tables.constant({"FieldInfo::FieldFlags::_ff_contended"})}};
    return;
  }
  rows_ = {.array = tables.field({"InstanceKlass::_fields"}),
           .count = tables.field({"InstanceKlass::_java_fields_count"}),
           .width = tables.constant({"FieldInfo::field_slots"}),
           .access = tables.constant({"FieldInfo::access_flags_offset"}),
           .name = tables.constant({"FieldInfo::name_index_offset"}),
           .signature = tables.constant({"FieldInfo::signature_index_offset"}),
           .low_offset = tables.constant({"FieldInfo::low_packed_offset"}),
           .high_offset = tables.constant({"FieldInfo::high_packed_offset"}),
           .tag_bits = tables.constant({"FIELDINFO_TAG_SIZE"}) % 32};
}

std::string ClassFields::symbol(Address address) const {
  // Mostly one read. The next page may not exist.
  const Address start = address + symbol_length_;
  const std::size_t body = symbol_body_ - symbol_length_;
  const std::size_t on_its_page = MemoryReader::kPageSize - start % MemoryReader::kPageSize;
  const std::string head =
      memory_.bytes(start, std::clamp(on_its_page, sizeof(std::uint16_t), kLongestVmSymbol));
  const std::size_t length = std::min<std::size_t>(value_at<std::uint16_t>(head, 0), kLongestVmSymbol);
  expect(length > 0, "a symbol is empty");
  if (body < head.size() && length <= head.size() - body) return head.substr(body, length);
  return memory_.bytes(address + symbol_body_, length);
}

std::vector<DeclaredField> ClassFields::declared_by(Address klass) const {
  const Address pool = memory_.pointer(klass + constants_);
  expect(memory_.pointer(pool + pool_holder_) == klass, "an object has no class");
  return stream_ ? from_stream(klass, pool + pool_size_) : from_rows(klass, pool + pool_size_);
}

std::vector<DeclaredField> ClassFields::from_rows(Address klass, Address entries) const {
  const std::size_t count = memory_.get<std::uint16_t>(klass + rows_->count);
  const std::string rows =
      memory_.bytes(memory_.pointer(klass + rows_->array) + array_data_, 2 * count * rows_->width);
  std::vector<DeclaredField> fields;
  for (std::size_t row = 0; row < count; ++row) {
    const auto cell = [&](std::uint64_t column) -> std::uint32_t {
      return value_at<std::uint16_t>(rows, 2 * (row * rows_->width + column));
    };
    const std::uint32_t offset =
        (cell(rows_->high_offset) << 16 | cell(rows_->low_offset)) >> rows_->tag_bits;
    fields.push_back(
        declared_field(entries, cell(rows_->name), cell(rows_->signature), offset, cell(rows_->access)));
  }
  return fields;
}

std::vector<DeclaredField> ClassFields::from_stream(Address klass, Address entries) const {
  const Address array = memory_.pointer(klass + stream_->array);
  const std::string bytes =
      memory_.bytes(array + array_data_, memory_.get<std::uint32_t>(array + array_length_));
  NumberStream stream(bytes, 1);
  const std::uint32_t count = stream.take();
  expect(count <= kMostClassFields, "a class has too many fields");
  stream.take();  // how many fields the JVM has added after those
  std::vector<DeclaredField> fields;
  while (fields.size() < count) {
    std::array<std::uint32_t, 5> numbers{};
    for (std::uint32_t& number : numbers) number = stream.take();
    const auto [name, signature, offset, access, flags] = numbers;
    for (const std::uint64_t flag : stream_->flags_with_a_number) {
      if ((flags >> flag % 32) % 2 == 1) stream.take();
    }
    fields.push_back(declared_field(entries, name, signature, offset, access));
  }
  return fields;
}

}  // namespace jvmpulse::hotspot
