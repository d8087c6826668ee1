#include "sources/hotspot/code/method_reader.h"

#include <algorithm>
#include <limits>

#include "base/text.h"
#include "sources/hotspot/memory/number_stream.h"

namespace jvmpulse::hotspot {
namespace {

constexpr std::uint16_t kNativeAccess = 0x100;
constexpr std::uint8_t kHasLineTable = 1;
constexpr std::uint32_t kLongLineStep = 255;
constexpr std::size_t kMostLines = 65536;

// A hidden class's name ends with its address, as in "Shop$$Lambda+0x00007f3c".
std::size_t address_in_name(std::string_view symbol) {
  return std::min(symbol.rfind("+0x"), symbol.rfind("/0x"));
}

void set_class_name(JavaMethod& method, std::string_view symbol) {
  const std::string& name = method.class_name = class_name_of(symbol);
  method.is_hidden = address_in_name(symbol) != std::string::npos || contains(name, "$$Lambda") ||
                     name.starts_with("java.lang.invoke.LambdaForm$") ||
                     (name.starts_with("java.lang.invoke.") && name.ends_with("$Holder"));
}

}  // namespace

std::string class_name_of(std::string_view symbol) {
  std::string name = printable(symbol.substr(0, address_in_name(symbol)));
  std::ranges::replace(name, '/', '.');
  return name;
}

// Reads, and notes in the method what was read.
class MethodReader::Sources {
 public:
  Sources(MemoryReader& memory, Method& method) : memory_(memory), method_(method) {}

  std::string bytes(Address address, std::size_t size) {
    std::string bytes = memory_.bytes(address, size);
    method_.sources.push_back({address, size});
    method_.source_bytes += bytes;
    return bytes;
  }
  template <typename T = Address>
  T get(Address address) {
    return value_at<T>(bytes(address, sizeof(T)), 0);
  }

 private:
  MemoryReader& memory_;
  Method& method_;
};

MethodReader::MethodReader(MemoryReader& memory, const VmTables& tables)
    : memory_(memory),
      bias_(NumberStream::bias_of(tables)),
      const_method_(tables.field({"Method::_constMethod"})),
      access_(tables.field({"Method::_access_flags"})),
      header_size_(tables.size_of({"ConstMethod"})),
      constants_(tables.field({"ConstMethod::_constants"})),
      words_(tables.field({"ConstMethod::_constMethod_size"})),
      flags_(tables.field({"ConstMethod::_flags", "ConstMethod::_flags._flags"})),
      code_size_(tables.field({"ConstMethod::_code_size"})),
      name_index_(tables.field({"ConstMethod::_name_index"})),
      pool_size_(tables.size_of({"ConstantPool"})),
      pool_holder_(tables.field({"ConstantPool::_pool_holder"})),
      class_pool_(tables.field({"InstanceKlass::_constants"})),
      class_name_(tables.field({"Klass::_name"})),
      class_methods_(tables.field({"InstanceKlass::_methods"})),
      source_index_(
          tables.field({"ConstantPool::_source_file_name_index", "InstanceKlass::_source_file_name_index"})),
      pool_has_source_index_(tables.find({"ConstantPool::_source_file_name_index"}).has_value()),
      symbol_length_(tables.field({"Symbol::_length"})),
      symbol_body_(tables.field({"Symbol::_body"})) {}

Method MethodReader::read(Address address) const {
  expect(address % sizeof(Address) == 0, "a frame names no method");
  Method method;
  Sources sources(memory_, method);
  const Address const_method = sources.get(address + const_method_);
  const std::string header = sources.bytes(const_method, header_size_);
  // A method that an agent has replaced keeps its old pool.
  const auto pool = value_at<Address>(header, constants_);
  method.holder = sources.get(pool + pool_holder_);
  const Address class_pool = memory_.pointer(method.holder + class_pool_);
  expect(class_pool == pool || memory_.pointer(class_pool + pool_holder_) == method.holder,
         "a method has no class");

  JavaMethod name{.name = printable(pool_symbol(sources, pool, value_at<std::uint16_t>(header, name_index_))),
                  .is_native = (sources.get<std::uint16_t>(address + access_) & kNativeAccess) != 0};
  set_class_name(name, symbol(sources, sources.get(method.holder + class_name_)));
  const Address source_owner = pool_has_source_index_ ? pool : method.holder;
  if (const auto source = sources.get<std::uint16_t>(source_owner + source_index_)) {
    name.source_file = printable(pool_symbol(sources, pool_has_source_index_ ? pool : class_pool, source));
  }
  method.name = std::make_shared<const JavaMethod>(std::move(name));

  method.bytecode = const_method + header_size_;
  method.bytecode_size = value_at<std::uint16_t>(header, code_size_);
  if ((value_at<std::uint8_t>(header, flags_) & kHasLineTable) != 0) {
    const Address table = method.bytecode + method.bytecode_size;
    const Address end = const_method + value_at<std::uint32_t>(header, words_) * sizeof(Address);
    expect(table < end, "a method is smaller than its bytecode");
    method.lines = lines_in(sources.bytes(table, end - table));
  }
  method.sources.shrink_to_fit();
  method.source_bytes.shrink_to_fit();
  return method;
}

std::string MethodReader::pool_symbol(Sources& sources, Address pool, std::uint16_t index) const {
  // JDK 8 tags the lowest bit.
  return symbol(sources, sources.get(pool + pool_size_ + index * sizeof(Address)) & ~Address{1});
}

std::string MethodReader::symbol(Sources& sources, Address address) const {
  const std::size_t length = sources.get<std::uint16_t>(address + symbol_length_);
  expect(length > 0, "a symbol is empty");
  return sources.bytes(address + symbol_body_, std::min(length, kLongestName));
}

std::vector<Method::Line> MethodReader::lines_in(std::string_view table) const {
  NumberStream stream(table, bias_);
  std::vector<Method::Line> lines;
  std::uint32_t bci = 0;
  std::uint32_t line = 0;
  while (const std::uint32_t step = stream.take_byte()) {
    bci += step == kLongLineStep ? stream.take_signed() : step >> 3U;
    line += step == kLongLineStep ? stream.take_signed() : step & 7U;
    expect(std::max(bci, line) <= std::numeric_limits<std::uint16_t>::max() && lines.size() < kMostLines,
           "a table of lines is unsound");
    lines.push_back({bci, static_cast<int>(line)});
  }
  std::ranges::stable_sort(lines, {}, &Method::Line::bci);
  return lines;
}

bool MethodReader::still_holds(const Method& method) const {
  std::string now;
  memory_.gather(method.sources, [&](std::size_t /*index*/, std::string_view bytes) { now += bytes; });
  return now == method.source_bytes;
}

bool MethodReader::is_listed_by_its_class(Address address, const Method& method) const {
  // An array of HotSpot's has its length in the first word.
  const Address array = memory_.pointer(method.holder + class_methods_);
  const std::string list =
      memory_.bytes(array + sizeof(Address), memory_.get<std::uint16_t>(array) * sizeof(Address));
  for (std::size_t at = 0; at < list.size(); at += sizeof(Address)) {
    if (value_at<Address>(list, at) == address) return true;
  }
  return false;
}

}  // namespace jvmpulse::hotspot
