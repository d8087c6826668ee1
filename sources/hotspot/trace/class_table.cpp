#include "sources/hotspot/trace/class_table.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "sources/hotspot/trace/heap_reader.h"

namespace jvmpulse::hotspot::trace {
namespace {

using TypeKind = ObjectType::Kind;

constexpr int kMostSuperclasses = 64;
constexpr std::uint32_t kMostReferenceRuns = 256;

struct SpecialClass {
  std::string_view name;
  TypeKind kind;
  std::array<std::string_view, 3> fields{};
};

constexpr auto kSpecialClasses = std::to_array<SpecialClass>({
    {"java.lang.Class", TypeKind::kMirror},
    {"java.lang.ClassLoader", TypeKind::kLoader},
    {"java.lang.Thread", TypeKind::kThread, {"eetop"}},
    {"java.lang.ThreadLocal", TypeKind::kThreadLocal, {"threadLocalHashCode"}},
    {"java.lang.ThreadLocal$ThreadLocalMap$Entry", TypeKind::kThreadLocalEntry, {"referent", "value"}},
    {"java.lang.ref.SoftReference", TypeKind::kSoftReference, {"referent"}},
    {"java.nio.DirectByteBuffer", TypeKind::kDirectBuffer, {"capacity", "att", "fd"}},
    {"jdk.internal.vm.StackChunk", TypeKind::kStackChunk, {"size"}},
    {"java.util.concurrent.LinkedBlockingQueue$Node", TypeKind::kQueueNode},
    {"java.util.concurrent.LinkedBlockingDeque$Node", TypeKind::kQueueNode},
    {"java.util.concurrent.ConcurrentLinkedQueue$Node", TypeKind::kQueueNode},
    {"java.util.concurrent.ConcurrentLinkedDeque$Node", TypeKind::kQueueNode},
    {"java.util.concurrent.LinkedTransferQueue$Node", TypeKind::kQueueNode},
    {"java.util.concurrent.LinkedTransferQueue$DualNode", TypeKind::kQueueNode},
});

// Their objects, and those of their subclasses, keep memory outside the heap.
constexpr auto kNativeOwners =
    std::to_array<std::string_view>({"java.nio.DirectByteBuffer",
                                     "java.lang.Thread",
                                     "java.util.zip.Inflater",
                                     "java.util.zip.Deflater",
                                     "java.util.zip.ZipFile",
                                     "jdk.internal.foreign.ConfinedSession",
                                     "jdk.internal.foreign.SharedSession",
                                     "sun.nio.fs.NativeBuffer",
                                     "sun.nio.fs.UnixDirectoryStream",
                                     "com.sun.imageio.plugins.jpeg.JPEGImageReader",
                                     "com.sun.imageio.plugins.jpeg.JPEGImageWriter",
                                     "com.sun.jna.Memory",
                                     "org.rocksdb.RocksObject",
                                     "org.bytedeco.javacpp.Pointer",
                                     "org.opencv.core.Mat",
                                     "io.netty.handler.ssl.ReferenceCountedOpenSslEngine",
                                     "io.netty.handler.ssl.ReferenceCountedOpenSslContext",
                                     "com.github.luben.zstd.AutoCloseBase",
                                     "com.github.luben.zstd.ZstdInputStreamNoFinalizer",
                                     "com.github.luben.zstd.ZstdOutputStreamNoFinalizer"});

// These lead only to entries that the map's table has too.
constexpr auto kLinksOfOrder = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"java.util.LinkedHashMap", "head"},
     {"java.util.LinkedHashMap", "tail"},
     {"java.util.LinkedHashMap$Entry", "before"},
     {"java.util.LinkedHashMap$Entry", "after"}});

std::uint32_t offset_kept_at(MemoryReader& memory, Address place) {
  const auto offset = memory.get<std::uint32_t>(place);
  expect(offset < HeapReader::kLineSize, "a field of java.lang.Class lies too far", Reason::kUnknownVmLayout);
  return offset;
}

}  // namespace

ClassTable::ClassTable(MemoryReader& memory, const HotSpotJvm& jvm, const LoadedClasses& loaded,
                       std::size_t reference_size)
    : memory_(memory),
      loaded_(loaded),
      fields_(memory, jvm.tables()),
      header_(memory, jvm),
      reference_size_(reference_size),
      name_(jvm.tables().field({"Klass::_name"})),
      super_(jvm.tables().field({"Klass::_super"})),
      layout_(jvm.tables().field({"Klass::_layout_helper"})),
      vtable_length_(jvm.tables().field({"Klass::_vtable_len", "InstanceKlass::_vtable_len"})),
      itable_length_(jvm.tables().field({"InstanceKlass::_itable_len"})),
      map_count_(jvm.tables().field({"InstanceKlass::_nonstatic_oop_map_size"})),
      instance_klass_size_(jvm.tables().size_of({"InstanceKlass"})),
      constants_(jvm.tables().field({"InstanceKlass::_constants"})),
      pool_holder_(jvm.tables().field({"ConstantPool::_pool_holder"})),
      mirrored_at_(offset_kept_at(memory, jvm.tables().field({"java_lang_Class::_klass_offset"}))),
      mirror_size_at_(offset_kept_at(memory, jvm.tables().field({"java_lang_Class::_oop_size_offset"}))),
      static_count_at_(
          offset_kept_at(memory, jvm.tables().field({"java_lang_Class::_static_oop_field_count_offset"}))) {
  if (const auto flag = jvm.address_of_flag(memory, "ObjectAlignmentInBytes"))
    alignment_ = memory.get<std::uint32_t>(*flag);
  expect(alignment_ >= 8 && alignment_ <= 256 && (alignment_ & (alignment_ - 1)) == 0,
         "objects have an odd alignment");
}

const ObjectType* ClassTable::describe(Address klass, bool is_trusted, int depth) {
  ObjectType type{
      .klass = klass, .super = kNoIndex, .native_owner = kNoIndex, .loader = loaded_.loader_of(klass)};
  if (type.loader == kNoIndex && !is_trusted) return nullptr;
  try {
    expect(depth < kMostSuperclasses, "a class has too many superclasses");
    // An array's structure is shorter, and the next page may not exist.
    std::string head = memory_.bytes(klass, std::max({name_, super_, layout_}) + sizeof(Address));
    const std::string symbol = fields_.symbol(value_at<Address>(head, name_));
    const auto layout = value_at<std::uint32_t>(head, layout_);
    const bool is_array = layout >> 31 != 0;
    expect(is_array == symbol.starts_with('['), "an object has no class");
    if (!is_array) {
      head = memory_.bytes(klass, instance_klass_size_);
      expect(type.loader != kNoIndex ||
                 memory_.pointer(value_at<Address>(head, constants_) + pool_holder_) == klass,
             "an object has no class");
    }
    type.name = names_.add(source_name_of(symbol));
    if (is_array) {
      type.kind = layout >> 30 == 2 ? TypeKind::kReferenceArray : TypeKind::kValueArray;
      type.size = layout >> 16 & 0xff;
      type.element_shift = static_cast<std::uint8_t>(layout & 3);
      type.read_size = static_cast<std::uint32_t>(header_.array_length_at() + sizeof(std::uint32_t));
    } else {
      type.size = layout & ~7U;  // its low bits are flags
      describe_instance(type, head, depth);
    }
  } catch (const Misread& misread) {
    if (misread.problem().reason != Reason::kReadError) throw;
    return nullptr;
  }
  const Index index = types_.add(type);
  by_address_.add(klass, index);
  return &types_[index];
}

void ClassTable::describe_instance(ObjectType& type, std::string_view klass, int depth) {
  if (const auto address = value_at<Address>(klass, super_)) {
    const Index known = by_address_.find(address);
    const ObjectType* super = known != kNoIndex ? &types_[known] : describe(address, true, depth + 1);
    expect(super != nullptr && !super->is_array(), "a superclass cannot be read");
    type.super = index_of(*super);
    type.kind = super->kind;
    type.fields = super->fields;
    type.native_owner = super->native_owner;
    type.is_service = super->is_service;
  }
  recognise(type);
  add_references(type, klass);
  std::uint32_t looked_at = type.kind == TypeKind::kMirror
                                ? std::max({mirrored_at_ + 8, mirror_size_at_ + 4, static_count_at_ + 4})
                                : 0;
  for (const std::uint32_t offset : references_of(type))
    looked_at = std::max(looked_at, offset + static_cast<std::uint32_t>(reference_size_));
  for (std::size_t field = 0; field < type.fields.size(); ++field) {
    if (type.fields[field] == 0) continue;
    const bool is_count =
        field == 0 && (type.kind == TypeKind::kThreadLocal || type.kind == TypeKind::kDirectBuffer ||
                       type.kind == TypeKind::kStackChunk);
    const std::size_t width = type.kind == TypeKind::kThread ? 8 : is_count ? 4 : reference_size_;
    looked_at = std::max(looked_at, static_cast<std::uint32_t>(type.fields[field] + width));
  }
  expect(looked_at <= type.size, "a field lies outside its object");
  type.read_size = std::max(looked_at, static_cast<std::uint32_t>(header_.size()));
}

void ClassTable::recognise(ObjectType& type) {
  const std::string_view name = names_.text(type.name);
  if (std::ranges::count(kNativeOwners, name) > 0) type.native_owner = type.name;
  if (name == "java.lang.BaseVirtualThread") type.native_owner = kNoIndex;
  if (names_.origin(type.name) != CodeOrigin::kApplication && !contains(name, "$$Lambda")) {
    const auto is_its_end = [&](std::string_view end) { return name.ends_with(end); };
    constexpr std::array<std::string_view, 4> kEnds{"Executor", "ExecutorService", "Scheduler", "Cache"};
    type.is_service = type.is_service || std::ranges::any_of(kEnds, is_its_end);
  }
  for (const SpecialClass& special : kSpecialClasses) {
    if (special.name != name) continue;
    type.kind = special.kind;
    for (std::size_t field = 0; field < type.fields.size(); ++field)
      type.fields[field] = special.fields[field].empty() ? 0 : offset_of(type.klass, special.fields[field]);
  }
}

// HotSpot lists them in runs, after the class's tables of methods.
void ClassTable::add_references(ObjectType& type, std::string_view klass) {
  const auto runs = value_at<std::uint32_t>(klass, map_count_);
  expect(runs <= kMostReferenceRuns, "a class has too many runs of references");
  const std::uint64_t tables = std::uint64_t{value_at<std::uint32_t>(klass, vtable_length_)} +
                               value_at<std::uint32_t>(klass, itable_length_);
  const std::string map = runs == 0
                              ? ""
                              : memory_.bytes(type.klass + instance_klass_size_ + tables * sizeof(Address),
                                              std::size_t{runs} * 8);
  std::vector<std::uint16_t> offsets;
  if (type.kind == TypeKind::kSoftReference) offsets.push_back(type.fields[0]);
  for (std::size_t at = 0; at < map.size(); at += 8) {
    const std::uint64_t first = value_at<std::uint32_t>(map, at);
    const std::uint64_t end =
        std::min(first + value_at<std::uint32_t>(map, at + 4) * reference_size_, HeapReader::kLargestView);
    for (std::uint64_t offset = first; offset + reference_size_ <= end; offset += reference_size_)
      offsets.push_back(static_cast<std::uint16_t>(offset));
  }
  expect(offsets.size() <= HeapReader::kLargestView / 4, "a class has too many references");
  for (const ObjectType* owner = &type; owner != nullptr;) {
    for (const auto& [name, field] : kLinksOfOrder) {
      if (names_.text(owner->name) == name) std::erase(offsets, offset_of(owner->klass, field));
    }
    owner = owner->super == kNoIndex ? nullptr : &types_[owner->super];
  }
  type.first_reference = references_.size();
  type.reference_count = static_cast<std::uint16_t>(offsets.size());
  for (const std::uint16_t offset : offsets) references_.add(offset);
}

// Of a field that the class declares or inherits.
std::uint16_t ClassTable::offset_of(Address klass, std::string_view field) const {
  for (int depth = 0; klass != 0 && depth < kMostSuperclasses;
       ++depth, klass = memory_.pointer(klass + super_)) {
    for (const DeclaredField& declared : fields_.declared_by(klass)) {
      if (declared.is_static || fields_.symbol(memory_.pointer(declared.name)) != field) continue;
      expect(declared.offset < MemoryReader::kPageSize, "a field lies outside its object");
      return static_cast<std::uint16_t>(declared.offset);
    }
  }
  return 0;
}

std::uint64_t ClassTable::size_of(const ObjectType& type, const char* object) const {
  std::uint64_t size = type.size;
  if (type.is_array()) {
    if (length_of(object) >> 31 != 0) return 0;
    size += std::uint64_t{length_of(object)} << type.element_shift;
  } else if (type.kind == TypeKind::kMirror) {
    size = std::uint64_t{load<std::uint32_t>(object + mirror_size_at_)} * sizeof(Address);
    if (size < type.size) return 0;
  } else if (type.kind == TypeKind::kStackChunk) {
    // Its frames, and a bit for each place where a reference could be.
    const std::uint64_t words = load<std::uint32_t>(object + type.fields[0]);
    size += (words + (words * sizeof(Address) / reference_size_ + 63) / 64) * sizeof(Address);
  }
  return (size + alignment_ - 1) & ~(alignment_ - 1);
}

std::optional<FieldName> ClassTable::field_at(const ObjectType& type, std::uint32_t offset, bool is_static) {
  const auto search = [&]() -> std::optional<FieldName> {
    for (Index owner = index_of(type); owner != kNoIndex;
         owner = is_static ? kNoIndex : types_[owner].super) {
      for (const DeclaredField& field : fields_.declared_by(types_[owner].klass)) {
        if (field.is_static != is_static || field.offset != offset) continue;
        return FieldName{std::string(names_.text(types_[owner].name)),
                         printable(fields_.symbol(memory_.pointer(field.name)))};
      }
    }
    return std::nullopt;
  };
  return type.is_array() ? std::nullopt : attempt(search).optional().value_or(std::nullopt);
}

}  // namespace jvmpulse::hotspot::trace
