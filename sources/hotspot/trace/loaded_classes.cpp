#include "sources/hotspot/trace/loaded_classes.h"

#include <algorithm>
#include <string>
#include <utility>

namespace jvmpulse::hotspot::trace {
namespace {

constexpr int kClassesInAPiece = 64;

}  // namespace

LoadedClasses::LoadedClasses(MemoryReader& memory, const VmTables& tables)
    : memory_(memory),
      tables_(tables),
      layout_(tables.field({"Klass::_layout_helper"})),
      mirror_(tables.field({"Klass::_java_mirror"})),
      loader_object_(tables.field({"ClassLoaderData::_class_loader"})),
      next_loader_(tables.field({"ClassLoaderData::_next"})),
      mirror_is_handle_(tables.is_declared_as("Klass::_java_mirror", "OopHandle")),
      loader_is_handle_(tables.is_declared_as("ClassLoaderData::_class_loader", "OopHandle")) {
  if (const auto classes = tables.find({"ClassLoaderData::_klasses"})) {
    lists_ = {*classes, tables.field({"Klass::_next_link"}),
              tables.field({"ClassLoaderData::_has_class_mirror_holder", "ClassLoaderData::_is_anonymous"})};
    class_size_ = lists_->next_class;
    loader_size_ = std::max(lists_->classes, lists_->is_hidden);
  } else {
    tree_ = {tables.field({"Klass::_subklass"}), tables.field({"Klass::_next_sibling"}),
             tables.field({"InstanceKlass::_class_loader_data"}),
             tables.field({"InstanceKlass::_array_klasses"}),
             tables.field({"ArrayKlass::_higher_dimension"})};
    class_size_ =
        std::max({tree_->subclass, tree_->sibling, tree_->loader, tree_->arrays, tree_->higher_dimension});
  }
  class_size_ = std::max({class_size_, layout_, mirror_}) + sizeof(Address);
  loader_size_ = std::max({loader_size_, loader_object_, next_loader_}) + sizeof(Address);
}

void LoadedClasses::begin() {
  classes_.clear();
  loaders_.clear();
  loader_by_address_ = IndexMap(2 * kMostClasses);
  pending_.clear();
  if (lists_) {
    next_data_ = memory_.pointer(tables_.field({"ClassLoaderDataGraph::_head"}));
  } else {
    const Address object =
        tables_.field({"SystemDictionary::_well_known_klasses[SystemDictionary::Object_klass_knum]"});
    pending_.push_back({memory_.pointer(object), kNoIndex});
  }
}

bool LoadedClasses::read_more() {
  if (!std::exchange(has_begun_, false)) begin();
  for (int count = 0; count < kClassesInAPiece; ++count) {
    if (!pending_.empty()) {
      const Pending next = pending_.back();
      pending_.pop_back();
      read_class(next);
    } else if (next_data_ != 0) {
      read_loader();
    }
  }
  has_begun_ = true;
  return pending_.empty() && next_data_ == 0;
}

Index LoadedClasses::add_loader(Address data, std::string_view bytes) {
  expect(loaders_.room() > 0, "it has over 200,000 class loaders", Reason::kTooLarge);
  const auto stored = value_at<Address>(bytes, loader_object_);
  return loaders_.add({.slot = loader_is_handle_ || stored == 0 ? stored : data + loader_object_,
                       .first_class = kNoIndex,
                       .classes = 0,
                       .name = kNoIndex,
                       .is_hidden = lists_ && value_at<std::uint8_t>(bytes, lists_->is_hidden) != 0});
}

void LoadedClasses::read_loader() {
  const std::string bytes = memory_.bytes(next_data_, loader_size_);
  const Index loader = add_loader(next_data_, bytes);
  if (const auto first = value_at<Address>(bytes, lists_->classes)) pending_.push_back({first, loader});
  next_data_ = value_at<Address>(bytes, next_loader_);
}

void LoadedClasses::read_class(Pending pending) {
  expect(classes_.room() > 0 && pending_.size() < kMostClasses, "it has over 200,000 classes",
         Reason::kTooLarge);
  const std::string bytes = memory_.bytes(pending.klass, class_size_);
  const bool is_array = value_at<std::int32_t>(bytes, layout_) < 0;
  // On JDK 8 an array is found through its elements' class, and may be in the tree too.
  const bool is_listed = loader_of(pending.klass) != kNoIndex;
  expect(!is_listed || (tree_ && is_array), "a list of classes changed as it was read");
  const auto follow = [&](std::uint64_t offset, Index loader) {
    if (const auto klass = value_at<Address>(bytes, offset)) pending_.push_back({klass, loader});
  };
  if (lists_) {
    follow(lists_->next_class, pending.loader);
  } else {
    if (pending.loader == kNoIndex) {
      follow(tree_->sibling, kNoIndex);
      follow(tree_->subclass, kNoIndex);
    }
    if (is_listed) return;
    if (!is_array) {
      const auto data = value_at<Address>(bytes, tree_->loader);
      // No class has an odd address.
      pending.loader = loader_by_address_.find(data | 1);
      if (pending.loader == kNoIndex) {
        pending.loader = add_loader(data, memory_.bytes(data, loader_size_));
        loader_by_address_.add(data | 1, pending.loader);
      }
    }
    // The arrays of primitives are the boot loader's, which came first, with Object.
    if (pending.loader == kNoIndex) pending.loader = 0;
    expect(pending.loader < loaders_.size(), "a class has no loader");
    follow(is_array ? tree_->higher_dimension : tree_->arrays, pending.loader);
  }
  Loader& loader = loaders_[pending.loader];
  loader.first_class = classes_.add(
      {pending.klass, mirror_is_handle_ ? value_at<Address>(bytes, mirror_) : pending.klass + mirror_,
       loader.first_class, is_array});
  if (!is_array) ++loader.classes;
  loader_by_address_.add(pending.klass, pending.loader);
}

}  // namespace jvmpulse::hotspot::trace
