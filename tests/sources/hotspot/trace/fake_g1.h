#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sources/hotspot/trace/trace_run.h"
#include "tests/sources/hotspot/fake_library.h"

namespace jvmpulse::hotspot::trace {

// The memory of a JVM under G1, with nothing compressed. Every field of a class is a reference.
class FakeG1 {
 public:
  enum Tag : std::uint8_t { kFree = 0, kEden = 2, kSurvivor = 3, kOld = 8 };
  using Names = std::vector<std::string>;
  static constexpr std::chrono::seconds kCpuLimit{3};

  explicit FakeG1(std::size_t regions = 64, unsigned region_shift = 18) : region_shift_(region_shift) {
    define_structures();
    image.allocate(4096 - image.allocate(0) % 4096);
    start_ = image.allocate(regions << region_shift);
    lay_out_heap(regions);
    add_class("java/lang/Object", {});
    add_class("java/lang/Class", {}, {}, 32);
    for (const auto& [name, layout] : {std::pair("[B", 0xc0180000), {"[Ljava/lang/Object;", 0x80180003}})
      library.set(add_class(name, {}), "Klass::_layout_helper", layout);
    add_class("java/util/ArrayList", {"elementData"});
  }

  // `hidden` bytes of its objects are no references.
  Address add_class(const std::string& name, const Names& fields, const Names& statics = {},
                    std::size_t hidden = 0) {
    const Address klass = library.make("InstanceKlass");
    image.word(16 | fields.size() << 32);
    Class& added = classes_[name] = {klass, 16 + 8 * fields.size() + hidden};
    const Address pool = image.word(klass);
    image.allocate(8 * (fields.size() + statics.size()));
    std::vector<std::uint16_t> rows;
    for (const bool is_static : {false, true}) {
      std::size_t offset = is_static ? kMirrorSize : 16;
      for (const std::string& field : is_static ? statics : fields) {
        const auto index = static_cast<std::uint16_t>(rows.size() / 5);
        image.put(pool + 8 + 8 * std::size_t{index}, symbol(field));
        rows.insert(rows.end(),
                    {index, index, static_cast<std::uint16_t>(offset), std::uint16_t(is_static ? 8 : 0), 0});
        added.offsets[field] = std::exchange(offset, offset + 8);
      }
    }
    const Address array = image.word(rows.size());
    image.text({reinterpret_cast<const char*>(rows.data()), 2 * rows.size()});
    for (const auto& [field, value] : std::map<std::string, std::uint64_t>{
             {"Klass::_name", symbol(name)},
             {"Klass::_layout_helper", added.size},
             {"Klass::_next_link", image.word_at(loader_ + library.fields.at("ClassLoaderData::_klasses"))},
             {"InstanceKlass::_constants", pool},
             {"InstanceKlass::_fields", array},
             {"InstanceKlass::_java_fields_count", rows.size() / 5},
             {"InstanceKlass::_nonstatic_oop_map_size", 1}}) {
      library.set(klass, field, value);
    }
    library.set(loader_, "ClassLoaderData::_klasses", klass);
    if (statics.empty()) return klass;
    added.mirror = allocate("java/lang/Class", kMirrorSize + 8 * statics.size(), kOld);
    image.put(added.mirror + 16, klass);
    image.put(added.mirror + 24, kMirrorSize / 8 + statics.size());
    image.put(added.mirror + 32, statics.size());
    library.set(klass, "Klass::_java_mirror", image.word(added.mirror));
    return klass;
  }

  Address make(const std::string& type, const std::map<std::string, Address>& fields = {}, Tag tag = kOld) {
    const Address object = allocate(type, classes_.at(type).size, tag);
    for (const auto& [field, target] : fields) set(type, object, field, target);
    return object;
  }
  Address bytes(std::size_t length, Tag tag = kOld) {
    const Address array = allocate("[B", 24 + length, tag);
    image.put(array + 16, length);
    return array;
  }
  Address list(const std::vector<Address>& elements, Tag tag = kOld) {
    const Address array = allocate("[Ljava/lang/Object;", 24 + 8 * elements.size(), tag);
    image.put(array + 16, elements.size());
    for (std::size_t index = 0; index < elements.size(); ++index)
      link(array + 24 + 8 * index, elements[index]);
    return make("java/util/ArrayList", {{"elementData", array}}, tag);
  }
  void set(const std::string& type, Address object, const std::string& field, Address target) {
    link(object + classes_.at(type).offsets.at(field), target);
  }
  void set_static(const std::string& type, const std::string& field, Address target) {
    set(type, classes_.at(type).mirror, field, target);
  }
  void add_local_variable(Address object) { link(stack_ + 8 * locals_++, object); }

  // Moves the objects of each region that `is_chosen` to a free one, and leaves rubbish behind.
  void evacuate(const std::function<bool(std::size_t, Tag)>& is_chosen, bool is_full = false) {
    std::map<std::size_t, std::size_t> moves;
    for (std::size_t index = 0; index < regions_.size(); ++index) {
      if (regions_[index].tag != kFree && is_chosen(index, regions_[index].tag)) moves[index] = 0;
    }
    for (auto& [from, to] : moves) {
      to = take_region(regions_[from].tag == kOld ? kOld : kSurvivor);
      image.write(bottom_of(to),
                  image.bytes.substr(bottom_of(from) - MemoryImage::kStart, regions_[from].used));
      update(to, regions_[to].tag, regions_[from].used);
    }
    const auto moved = [&](Address address) {
      const auto move = moves.find((address - start_) >> region_shift_);
      return move == moves.end() ? address : address - bottom_of(move->first) + bottom_of(move->second);
    };
    for (Address& slot : slots_) {
      slot = moved(slot);
      image.put(slot, moved(image.word_at(slot)));
    }
    for (auto& [name, type] : classes_) {
      if (type.mirror != 0)
        image.put(image.word_at(type.klass + library.fields.at("Klass::_java_mirror")),
                  type.mirror = moved(type.mirror));
    }
    for (const auto& [from, to] : moves) {
      image.write(bottom_of(from), std::string(regions_[from].used, '\x5a'));
      update(from, kFree, 0);
    }
    collections_ += is_full ? 1 + (std::uint64_t{1} << 32) : 1;
    library.set(heap_, "CollectedHeap::_total_collections", collections_);
  }
  void collect_young() {
    evacuate([](std::size_t /*index*/, Tag tag) { return tag != kOld; });
  }

  bool is_above_a_top(const Extent& extent) const {
    const std::size_t index = (extent.address - start_) >> region_shift_;
    return index < regions_.size() && extent.address + extent.size > bottom_of(index) + regions_[index].used;
  }

  void publish() {
    if (library_start_ != 0) return;
    library_start_ = library.publish();
    image.allocate(8192);
  }
  // Takes the smallest steps. `before_step` gets their number, and gives the CPU time that they have used.
  Result<HeapTrace> trace(const std::function<std::chrono::nanoseconds(int)>& before_step = {},
                          std::optional<File> pagemap = std::nullopt) {
    publish();
    TablePool pool;
    const auto jvm = HotSpotJvm::open(owned_image_, library_start_, pool, 5000);
    if (!jvm) return jvm.problem();
    const bool has_swap = pagemap.has_value();
    UnswappedMemory memory(image, std::move(pagemap));
    TraceRun run(**jvm, memory, kCpuLimit);
    return attempt([&] {
      for (int step = 0;; ++step) {
        memory.begin_step(has_swap);
        if (auto done =
                run.step([] { return true; }, before_step ? before_step(step) : std::chrono::nanoseconds()))
          return *done;
      }
    });
  }

 private:
  std::shared_ptr<MemoryImage> owned_image_ = std::make_shared<MemoryImage>();

 public:
  MemoryImage& image = *owned_image_;
  FakeLibrary library{image};
  double allocated = 0;  // bytes of all objects

 private:
  static constexpr std::size_t kMirrorSize = 48;

  struct Class {
    Address klass = 0;
    std::size_t size = 0;
    Address mirror = 0;
    std::map<std::string, std::size_t> offsets;
  };
  struct Region {
    Address record = 0;
    Tag tag = kFree;
    std::size_t used = 0;
  };

  Address bottom_of(std::size_t region) const { return start_ + (region << region_shift_); }
  Address symbol(const std::string& text) {
    const Address address = image.word(text.size());
    image.text(text);
    return address;
  }
  void link(Address slot, Address target) {
    if (image.word_at(slot) == 0) slots_.push_back(slot);
    image.put(slot, target);
  }
  void update(std::size_t index, Tag tag, std::size_t used) {
    regions_[index] = {regions_[index].record, tag, used};
    library.set(regions_[index].record, "HeapRegion::_type", tag);
    library.set(regions_[index].record, "HeapRegion::_top", bottom_of(index) + used);
  }
  std::size_t take_region(Tag tag) {
    const auto index =
        static_cast<std::size_t>(std::ranges::find(regions_, kFree, &Region::tag) - regions_.begin());
    regions_.at(index).tag = tag;
    return index;
  }
  Address allocate(const std::string& type, std::size_t size, Tag tag) {
    size = (size + 7) / 8 * 8;
    const auto [entry, is_first] = filling_.try_emplace(tag);
    std::size_t& index = entry->second;
    if (is_first || regions_[index].used + size > std::size_t{1} << region_shift_) index = take_region(tag);
    const Address object = bottom_of(index) + regions_[index].used;
    update(index, tag, regions_[index].used + size);
    image.put(object, 1);
    image.put(object + 8, classes_.at(type).klass);
    allocated += static_cast<double>(size);
    return object;
  }

  void lay_out_heap(std::size_t regions) {
    heap_ = library.make("CollectedHeap");
    const Address table = image.allocate(8 * regions);
    for (std::size_t index = 0; index < regions; ++index) {
      regions_.push_back({library.make("HeapRegion")});
      image.put(table + 8 * index, regions_.back().record);
    }
    library.define_static("Universe::_collectedHeap", heap_);
    library.set(heap_, "CollectedHeap::_reserved", start_);
    library.set(heap_ + 8, "CollectedHeap::_reserved", (regions << region_shift_) / 8);
    library.set(heap_, "G1HeapRegionTable::_base", table);
    library.set(heap_, "G1HeapRegionTable::_length", regions);
    library.set(heap_, "G1HeapRegionTable::_shift_by", region_shift_);
    loader_ = library.make("ClassLoaderData");
    library.define_static("ClassLoaderDataGraph::_head", loader_);

    const Address thread = library.make("JavaThread");
    stack_ = image.allocate(64);
    library.set(thread, "JavaThread::_anchor", stack_);
    library.set(thread, "JavaThread::_stack_base", stack_ + 64);
    library.set(thread, "JavaThread::_stack_size", 64);
    library.define_static("Threads::_thread_list", thread);
    library.define_static("Threads::_number_of_threads", 2);
    const Address flag = library.make("JVMFlag");
    library.set(flag, "JVMFlag::_name", image.text("UseG1GC"));
    library.set(flag, "JVMFlag::_addr", image.word(1));
    library.define_static("JVMFlag::flags", flag);
    library.define_static("JVMFlag::numFlags", 1);
  }

  void define_structures() {
    library.sizes["G1HeapRegionTable"] = 32;
    library.define("G1HeapRegionTable", {"_base", "_length", "_shift_by"});
    library.define("CollectedHeap", {"_total_collections", "_is_gc_active", "_reserved", "", "", "", ""});
    library.define("HeapRegion", {"_bottom", "_top", "_type"});
    library.define("Klass",
                   {"_name", "_super", "_layout_helper", "_java_mirror", "_next_link", "_vtable_len"});
    library.sizes["InstanceKlass"] = library.sizes["Klass"];
    library.define("InstanceKlass",
                   {"_constants", "_fields", "_java_fields_count", "_itable_len", "_nonstatic_oop_map_size"});
    library.define("ClassLoaderData", {"_class_loader", "_next", "_klasses", "_has_class_mirror_holder"});
    library.define("ConstantPool", {"_pool_holder"});
    library.define("Symbol", {"_length", "_body"});
    library.define("oopDesc", {"_mark", "_metadata._klass"});
    library.define("JVMFlag", {"_name", "_addr"});
    library.define("JavaThread", {"_osthread", "_threadObj", "_next", "_current_pending_monitor",
                                  "_stack_base", "_stack_size", "_anchor", "", "_thread_state"});
    library.define("JavaFrameAnchor", {"_last_Java_sp", "_last_Java_pc"});
    for (const char* name : {"G1CollectedHeap::_hrm", "HeapRegionManager::_regions", "Array<int>::_length",
                             "Thread::_allocated_bytes", "Thread::_tlab", "ThreadLocalAllocBuffer::_start",
                             "ThreadLocalAllocBuffer::_top", "OSThread::_thread_id"}) {
      library.fields[name] = 0;
    }
    library.fields["Array<u2>::_data"] = 8;
    library.types["Klass::_java_mirror"] = "OopHandle";
    library.define_static("java_lang_Class::_klass_offset", 16);
    library.define_static("java_lang_Class::_oop_size_offset", 24);
    library.define_static("java_lang_Class::_static_oop_field_count_offset", 32);
    library.constants = {{"FieldInfo::field_slots", 5},
                         {"FieldInfo::name_index_offset", 0},
                         {"FieldInfo::signature_index_offset", 1},
                         {"FieldInfo::low_packed_offset", 2},
                         {"FieldInfo::access_flags_offset", 3},
                         {"FieldInfo::high_packed_offset", 4},
                         {"FIELDINFO_TAG_SIZE", 0}};
  }

  unsigned region_shift_;
  Address start_ = 0, heap_ = 0, loader_ = 0, stack_ = 0, library_start_ = 0;
  std::size_t locals_ = 0;
  std::uint64_t collections_ = 0;
  std::vector<Region> regions_;
  std::map<Tag, std::size_t> filling_;
  std::map<std::string, Class> classes_;
  std::vector<Address> slots_;
};

}  // namespace jvmpulse::hotspot::trace
