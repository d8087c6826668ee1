#include "sources/hotspot/trace/class_names.h"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "base/text.h"

namespace jvmpulse::hotspot::trace {
namespace {

constexpr auto kPrimitives = std::to_array<std::pair<std::string_view, std::string_view>>({{"B", "byte"},
                                                                                           {"C", "char"},
                                                                                           {"D", "double"},
                                                                                           {"F", "float"},
                                                                                           {"I", "int"},
                                                                                           {"J", "long"},
                                                                                           {"S", "short"},
                                                                                           {"Z", "boolean"}});

// A name ends with the first of these that it has.
constexpr auto kGeneratedNameEnds = std::to_array<std::string_view>(
    {"$$Lambda", "$Proxy", "CGLIB$$", "$HibernateProxy", "$ByteBuddy", "$MockitoMock",
     "GeneratedMethodAccessor", "GeneratedConstructorAccessor", "GeneratedSerializationConstructorAccessor"});

std::string without_serial_number(std::string name) {
  name.resize(std::min({name.size(), name.find("+0x"), name.find(".0x")}));
  for (const std::string_view end : kGeneratedNameEnds) {
    const std::size_t found = name.find(end);
    if (found == std::string::npos) continue;
    const std::size_t after = found + end.size();
    // A nested class may be called ProxyFactory.
    if (end == "$Proxy" && name.find_first_not_of("0123456789", after) != std::string::npos) continue;
    name.resize(after);
  }
  return name.starts_with("jdk.proxy") ? "jdk.proxy.$Proxy" : name;
}

bool is_array_of_primitives(std::string_view name) {
  return std::ranges::any_of(kPrimitives, [&](const auto& primitive) {
    return name.starts_with(primitive.second) && name.substr(primitive.second.size()) == "[]";
  });
}

}  // namespace

std::string source_name_of(std::string_view symbol) {
  const std::size_t dimensions = std::min(symbol.find_first_not_of('['), symbol.size());
  symbol.remove_prefix(dimensions);
  if (dimensions > 0) {
    const auto* primitive = std::find_if(kPrimitives.begin(), kPrimitives.end(),
                                         [&](const auto& row) { return row.first == symbol; });
    if (primitive != kPrimitives.end()) symbol = primitive->second;
    if (symbol.starts_with('L')) symbol.remove_prefix(1);
    if (symbol.ends_with(';')) symbol.remove_suffix(1);
  }
  std::string name = printable(symbol);
  std::ranges::replace(name, '/', '.');
  name = without_serial_number(std::move(name));
  for (std::size_t count = 0; count < dimensions; ++count) name += "[]";
  return name;
}

Index ClassNames::add(std::string_view name) {
  const std::uint64_t hash = std::hash<std::string_view>()(name);
  if (const Index known = by_hash_.find(hash); known != kNoIndex) return known;
  if (rows_.room() == 0 || letters_.room() <= name.size()) return 0;
  const bool is_array = name.ends_with("[]");
  const bool is_nested = contains(name, "$") && !contains(name, "$$Lambda");
  const Index index = rows_.add(
      {.first = letters_.size(),
       .length = static_cast<std::uint16_t>(name.size()),
       .origin = is_array ? CodeOrigin::kJdk : origin_of_class(name),
       .is_inside_collection = is_array ? !is_array_of_primitives(name)
                                        : is_nested && (name.starts_with("java.util.") ||
                                                        name.starts_with("java.lang.ThreadLocal$"))});
  for (const char letter : name) letters_.add(letter);
  by_hash_.add(hash, index);
  return index;
}

}  // namespace jvmpulse::hotspot::trace
