#pragma once

#include <utility>

#include "tests/sources/hotspot/fake_library.h"

namespace jvmpulse::hotspot {

// kOld is laid out in the manner of JDK 8, the others in that of JDK 25.
enum class Style { kOld, kNew, kZgc };

// Classes and objects, whose every field takes a word.
class FakeHeap {
 public:
  static constexpr std::uint64_t kGoodColour = 1 << 12;
  static constexpr std::uint64_t kBadColour = 1 << 13;

  FakeHeap(MemoryImage& image, FakeLibrary& library, Style style)
      : image_(image), library_(library), style_(style) {
    define_classes();
    library.define("CollectedHeap", {"_total_collections", "_is_gc_active"});
    collector = library.make("CollectedHeap");
    library.define_static("Universe::_collectedHeap", collector);
    if (style == Style::kZgc) {
      library.define("ZGlobalsForVMStructs",
                     {"_ZPointerLoadGoodMask", "_ZPointerLoadBadMask", "_ZPointerLoadShift"});
      const std::array<Address, 3> globals{image.word(kGoodColour), image.word(0xf000 - kGoodColour),
                                           image.word(13)};
      library.define_static("ZGlobalsForVMStructs::_instance_p", 0);
      image.put(library.fields["ZGlobalsForVMStructs::_instance_p"], image.allocate(0));
      for (const Address global : globals) image.word(global);
    }
    add_class("java/lang/Object", "", {});
    add_class("java/lang/Class", "java/lang/Object", {{"klass", 'J'}});
    add_class("java/lang/String", "java/lang/Object", {{"value", '['}, {"coder", 'B'}});
    library.set(add_class("[B", "java/lang/Object", {}), "Klass::_layout_helper", 0xc0000000 | 24 << 16);
    library.define_static("SystemDictionary::_well_known_klasses[SystemDictionary::Object_klass_knum]",
                          classes_.at("java/lang/Object"));
    library.define_static("java_lang_Class::_klass_offset", 16);
  }

  using Fields = std::vector<std::pair<std::string, char>>;

  // With `statics`, the fields lie in its mirror.
  Address add_class(const std::string& name, const std::string& super, const Fields& fields,
                    bool statics = false) {
    const Address klass = classes_[name] = library_.make("Klass");
    const Address pool = image_.allocate(8 + 16 * fields.size());
    image_.put(pool, klass);
    std::string packed = style_ == Style::kOld ? "" : std::string{static_cast<char>(fields.size() + 1), 1};
    auto& offsets = offsets_[klass] = super.empty() ? Offsets() : offsets_.at(classes_.at(super));
    for (std::size_t index = 0; index < fields.size(); ++index) {
      image_.put(pool + 8 + 16 * index, symbol(fields[index].first));
      image_.put(pool + 16 + 16 * index, symbol(std::string(1, fields[index].second)));
      const std::size_t offset = (statics ? 24 : 16) + 8 * offsets.size();
      offsets[fields[index].first] = offset;
      for (const std::size_t number :
           {2 * index, 2 * index + 1, offset, std::size_t{statics ? 8U : 0U}, std::size_t{}}) {
        packed += style_ == Style::kOld ? std::string{static_cast<char>(number), 0}
                                        : std::string{static_cast<char>(number + 1)};
      }
    }
    const Address array = image_.word(packed.size());
    image_.text(packed);
    for (const auto& [field, value] :
         std::map<std::string, std::uint64_t>{{"Klass::_name", symbol(name)},
                                              {"Klass::_super", super.empty() ? 0 : classes_.at(super)},
                                              {"Klass::_next_link", image_.word_at(newest_)},
                                              {"Klass::_subklass", 0},
                                              {"Klass::_class_loader_data", newest_},
                                              {"InstanceKlass::_constants", pool},
                                              {"InstanceKlass::_fields", array},
                                              {"InstanceKlass::_java_fields_count", fields.size()},
                                              {"InstanceKlass::_init_state", 4}}) {
      library_.set(klass, field, value);
    }
    if (super.empty() && style_ == Style::kOld) newest_ = klass + library_.fields.at("Klass::_subklass");
    if (!super.empty()) image_.put(newest_, klass);
    return klass;
  }

  Address make(const std::string& type) { return object_of(classes_.at(type), classes_.at(type)); }
  Address make_mirror(Address klass) {
    const Address mirror = object_of(classes_.at("java/lang/Class"), klass);
    image_.put(mirror + 16, klass);
    library_.set(klass, "Klass::_java_mirror", root(mirror));
    return mirror;
  }
  Address string(std::string_view latin1) {
    const Address array = image_.allocate(24 + latin1.size());
    image_.put(array + 8, classes_.at("[B"));
    image_.put(array + 16, latin1.size());
    image_.write(array + 24, latin1);
    const Address string = make("java/lang/String");
    link(string, "value", array);
    return string;
  }

  Address place_of(Address object, const std::string& field) const {
    return object + offsets_.at(layouts_.at(object)).at(field);
  }
  void set(Address object, const std::string& field, std::uint64_t value) {
    image_.put(place_of(object, field), value);
  }
  void link(Address object, const std::string& field, Address to, std::uint64_t colour = kGoodColour) {
    set(object, field, coloured(to, colour));
  }
  // What a structure of the JVM's holds of an object.
  std::uint64_t root(Address object) {
    return style_ == Style::kOld ? object : image_.word(coloured(object, kGoodColour));
  }

  Address collector = 0;

 private:
  using Offsets = std::map<std::string, std::size_t>;

  std::uint64_t coloured(Address object, std::uint64_t colour) const {
    return style_ == Style::kZgc ? object * 2 * colour | colour : object;
  }
  Address object_of(Address klass, Address layout) {
    const Address object = image_.allocate(24 + 8 * offsets_.at(layout).size());
    image_.put(object + 8, klass);
    layouts_[object] = layout;
    return object;
  }
  Address symbol(const std::string& text) {
    const Address address = image_.word(text.size());
    image_.text(text);
    return address;
  }

  void define_classes() {
    auto& fields = library_.fields;
    library_.define("Klass", {"_name", "_super", "_layout_helper", "_java_mirror", "_next_link", "_subklass",
                              "_class_loader_data"});
    library_.sizes["InstanceKlass"] = library_.sizes["Klass"];
    library_.define("InstanceKlass", {"_constants", "_fields", "_java_fields_count", "_init_state"});
    library_.sizes["Klass"] = library_.sizes["InstanceKlass"];
    library_.define("ConstantPool", {"_pool_holder"});
    library_.define("Symbol", {"_length", "_body"});
    library_.define("oopDesc", {"_mark", "_metadata._klass"});
    fields.insert({{"Array<int>::_length", 0},
                   {"Array<u1>::_data", 8},
                   {"Array<u2>::_data", 8},
                   {"Klass::_next_sibling", fields.at("Klass::_next_link")}});
    library_.constants = {
        {"Klass::_lh_header_size_shift", 16},          {"Klass::_lh_header_size_mask", 255},
        {"InstanceKlass::fully_initialized", 4},       {"FieldInfo::field_slots", 5},
        {"FieldInfo::name_index_offset", 0},           {"FieldInfo::signature_index_offset", 1},
        {"FieldInfo::low_packed_offset", 2},           {"FieldInfo::access_flags_offset", 3},
        {"FieldInfo::high_packed_offset", 4},          {"FIELDINFO_TAG_SIZE", 0},
        {"FieldInfo::FieldFlags::_ff_initialized", 0}, {"FieldInfo::FieldFlags::_ff_generic", 2},
        {"FieldInfo::FieldFlags::_ff_contended", 4}};
    newest_ = image_.word(0);
    if (style_ == Style::kOld) return;
    fields.insert({{"InstanceKlass::_fieldinfo_stream", fields.at("InstanceKlass::_fields")},
                   {"ClassLoaderData::_klasses", 0}});
    library_.types["Klass::_java_mirror"] = "OopHandle";
  }

  MemoryImage& image_;
  FakeLibrary& library_;
  Style style_;
  Address newest_ = 0;  // points to the newest class
  std::map<std::string, Address> classes_;
  std::map<Address, Offsets> offsets_;  // by class
  std::map<Address, Address> layouts_;  // of each object, the class that has its offsets
};

}  // namespace jvmpulse::hotspot
