#include "sources/hotspot/heap/java_heap.h"

#include <utf8proc.h>

#include <algorithm>

#include "base/text.h"

namespace jvmpulse::hotspot {
namespace {

constexpr std::size_t kObjectHeadSize = 128;
constexpr std::size_t kSmallestObjectSize = 16;

void append_utf8(std::string& text, std::uint32_t character) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto length = utf8proc_encode_char(static_cast<utf8proc_int32_t>(character), bytes.data());
  text.append(bytes.begin(), bytes.begin() + length);
}

std::string utf8_of_java(std::string_view characters, bool is_utf16) {
  std::string text;
  if (!is_utf16) {
    for (const char latin1 : characters) append_utf8(text, static_cast<unsigned char>(latin1));
    return text;
  }
  for (std::size_t at = 0; at + 2 <= characters.size(); at += 2) {
    std::uint32_t character = value_at<std::uint16_t>(characters, at);
    const std::uint32_t next = at + 4 <= characters.size() ? value_at<std::uint16_t>(characters, at + 2) : 0;
    if (character >> 10 == 0xd800 >> 10 && next >> 10 == 0xdc00 >> 10) {
      character = 0x10000 + ((character & 0x3ff) << 10 | (next & 0x3ff));
      at += 2;
    }
    append_utf8(text, character);
  }
  return text;
}

}  // namespace

JavaHeap::JavaHeap(MemoryReader& memory, const HotSpotJvm& jvm)
    : memory_(memory),
      references_(memory, jvm.tables(), jvm.flags()),
      classes_(memory, jvm),
      header_(memory, jvm),
      mirrored_class_(memory.get<std::uint32_t>(jvm.tables().field({"java_lang_Class::_klass_offset"}))) {
  if (jvm.flags().is_on("UseShenandoahGC")) {
    forwarded_ = jvm.tables().constant({"markWord::marked_value", "markOopDesc::marked_value"});
  }
}

std::string JavaHeap::head_of(Address address) {
  expect(address % 8 == 0, "a reference leads to no object");
  // The heap may end with this page.
  const std::size_t on_its_page = MemoryReader::kPageSize - address % MemoryReader::kPageSize;
  return memory_.bytes(address, std::clamp(on_its_page, kSmallestObjectSize, kObjectHeadSize));
}

JavaObject JavaHeap::object(Reference reference) {
  if (!reference.is_doubtful) return object_at(reference);
  auto object = attempt([&] { return object_at(reference); });
  expect(static_cast<bool>(object), "ZGC has moved an object", Reason::kObjectsMoving);
  return std::move(*object);
}

JavaObject JavaHeap::object_at(Reference reference) {
  JavaObject object{.at = reference, .head = head_of(reference.address)};
  const auto mark = value_at<std::uint64_t>(object.head, 0);
  if (forwarded_ && (mark & *forwarded_) == *forwarded_) {
    object.at.address = mark & ~*forwarded_;
    object.head = head_of(object.at.address);
  }
  object.type = classes_.at(header_.class_in(object.head.data()));
  return object;
}

Reference JavaHeap::reference(const JavaObject& object, Field field) {
  const FieldPlace& place = (*object.type)[field];
  expect(place.type == 'L' || place.type == '[', "an object lacks a field");
  Reference reference =
      references_.from_field(references_.field_size() == 4 ? get<std::uint32_t>(object, place.offset)
                                                           : get<std::uint64_t>(object, place.offset));
  reference.is_doubtful = reference.is_doubtful || object.at.is_doubtful;
  return reference;
}

std::optional<JavaObject> JavaHeap::sure_object(Reference reference) {
  expect(!reference.is_doubtful, "ZGC may have moved an object", Reason::kObjectsMoving);
  return reference.address == 0 ? std::nullopt : std::optional(object_at(reference));
}

std::vector<Reference> JavaHeap::elements(const JavaObject& array, std::size_t first, std::size_t count) {
  expect(array.type->name.starts_with("[L"), "an array holds no objects");
  const std::size_t length = length_of(array);
  const std::size_t width = references_.field_size();
  const std::string bytes = memory_.bytes(array.at.address + array.type->elements_at + first * width,
                                          std::min(count, length - std::min(first, length)) * width);
  std::vector<Reference> references;
  for (std::size_t at = 0; at < bytes.size(); at += width) {
    references.push_back(references_.from_field(width == 4 ? value_at<std::uint32_t>(bytes, at)
                                                           : value_at<std::uint64_t>(bytes, at)));
  }
  return references;
}

std::int64_t JavaHeap::number(const JavaObject& object, Field field) {
  const FieldPlace& place = (*object.type)[field];
  if (place.type == 'J') return get<std::int64_t>(object, place.offset);
  if (place.type == 'I') return get<std::int32_t>(object, place.offset);
  if (place.type == 'B' || place.type == 'Z') return get<std::uint8_t>(object, place.offset);
  const Reference atomic_at = reference(object, field);
  expect(!atomic_at.is_doubtful, "ZGC may have moved a counter", Reason::kObjectsMoving);
  const JavaObject atomic = this->object(atomic_at);
  expect(atomic.type->name.starts_with("java.util.concurrent.atomic.") && field != Field::kValue,
         "a field holds no number");
  return number(atomic, Field::kValue);
}

std::string JavaHeap::text(JavaObject& string) {
  expect(string.type->name == "java.lang.String", "a name is no string");
  const JavaObject array = child(string, Field::kValue);
  string.at.is_doubtful = array.at.is_doubtful;
  const bool has_chars = array.type->name == "[C";
  expect(has_chars || array.type->name == "[B", "a string has no characters");
  const std::size_t size = length_of(array) * (has_chars ? 2 : 1);
  const std::string characters =
      memory_.bytes(array.at.address + array.type->elements_at, std::min(size, 2 * kLongestString));
  const bool is_utf16 = has_chars || number(string, Field::kCoder) != 0;
  return printable(utf8_of_java(characters, is_utf16).substr(0, kLongestString));
}

}  // namespace jvmpulse::hotspot
