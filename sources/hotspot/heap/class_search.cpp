#include "sources/hotspot/heap/class_search.h"

#include <algorithm>

namespace jvmpulse::hotspot {
namespace {

constexpr std::size_t kMostClassesSearched = 200'000;
constexpr std::size_t kClassesPerSearchStep = 10'000;
constexpr std::size_t kMostClassLoaders = 200'000;
constexpr std::size_t kMostClassesFound = 64;

}  // namespace

ClassSearch::ClassSearch(MemoryReader& memory, const HotSpotJvm& jvm, JavaHeap& heap, Loaders loaders,
                         IsWanted is_wanted)
    : memory_(memory),
      tables_(jvm.tables()),
      heap_(heap),
      loaders_(loaders),
      is_wanted_(is_wanted),
      name_(tables_.field({"Klass::_name"})),
      mirror_(tables_.field({"Klass::_java_mirror"})),
      state_(tables_.field({"InstanceKlass::_init_state"})),
      initialised_(tables_.constant({"InstanceKlass::fully_initialized"})),
      mirror_is_handle_(tables_.is_declared_as("Klass::_java_mirror", "OopHandle")) {
  const Address object = memory.pointer(
      tables_.field({"vmClasses::_klasses[static_cast<int>(vmClassID::Object_klass_knum)]",
                     "SystemDictionary::_well_known_klasses[SystemDictionary::Object_klass_knum]"}));
  if (const auto classes = tables_.find({"ClassLoaderData::_klasses"})) {
    boot_list_ = memory.pointer(object + tables_.field({"Klass::_class_loader_data"})) + *classes;
    next_ = tables_.field({"Klass::_next_link"});
  } else {
    subclasses_ = tables_.field({"Klass::_subklass"});
    boot_list_ = object + *subclasses_;
    next_ = tables_.field({"Klass::_next_sibling"});
  }
}

std::map<Address, Address> ClassSearch::newest_of_each_list() const {
  if (loaders_ == Loaders::kBoot || subclasses_) return {{boot_list_, memory_.pointer(boot_list_)}};
  const auto next = tables_.field({"ClassLoaderData::_next"});
  const auto classes = tables_.field({"ClassLoaderData::_klasses"});
  const auto is_for_one_hidden_class =
      tables_.field({"ClassLoaderData::_has_class_mirror_holder", "ClassLoaderData::_is_anonymous"});
  const std::size_t size = std::max({next, classes, is_for_one_hidden_class}) + sizeof(Address);
  std::map<Address, Address> newest;
  Address loader = memory_.pointer(tables_.field({"ClassLoaderDataGraph::_head"}));
  for (std::size_t count = 0; loader != 0; ++count) {
    expect(count < kMostClassLoaders, "it has over 200,000 class loaders", Reason::kTooLarge);
    const std::string bytes = memory_.bytes(loader, size);
    if (value_at<std::uint8_t>(bytes, is_for_one_hidden_class) == 0) {
      newest[loader] = value_at<Address>(bytes, classes);
    }
    loader = value_at<Address>(bytes, next);
  }
  return newest;
}

void ClassSearch::begin() {
  std::map<Address, Address> newest = newest_of_each_list();
  for (const auto& [list, first] : newest) {
    const auto seen = newest_seen_.find(list);
    const Address end = seen == newest_seen_.end() ? 0 : seen->second;
    if (first != 0 && first != end) pending_.push_back({first, end});
  }
  newest_seen_ = std::move(newest);
  if (loaders_ == Loaders::kBoot) return;
  // Only the boot loader's classes are never unloaded.
  std::erase_if(found_, [&](const auto& entry) {
    return attempt([&] { return heap_.classes().name_of(entry.first); }).optional() != entry.second->name;
  });
}

bool ClassSearch::search() {
  try {
    if (pending_.empty()) begin();
    for (std::size_t left = kClassesPerSearchStep; left > 0 && !pending_.empty(); --left) {
      Stretch& stretch = pending_.front();
      step(stretch);
      if (stretch.next == 0 || stretch.next == stretch.end) pending_.pop_front();
    }
  } catch (const Misread&) {
    // Unloading can tear a list. The next search begins anew.
    pending_.clear();
    newest_seen_.clear();
    throw;
  }
  return pending_.empty();
}

void ClassSearch::step(Stretch& stretch) {
  expect(++stretch.searched < kMostClassesSearched, "it has over 200,000 classes", Reason::kTooLarge);
  const Address klass = stretch.next;
  const std::string head = memory_.bytes(klass, std::max(name_, next_) + sizeof(Address));
  stretch.next = value_at<Address>(head, next_);
  const std::string name = heap_.classes().symbol(value_at<Address>(head, name_));
  // Of the wanted classes, only ConcurrentHashMap does not extend Object.
  if (subclasses_ && name == "java/util/AbstractMap" && pending_.size() == 1) {
    if (const Address first = memory_.pointer(klass + *subclasses_)) pending_.push_back({first});
  }
  if (!is_wanted_(name) || found_.size() >= kMostClassesFound) return;
  JavaClass type = heap_.classes().statics_of(klass);
  type.name = name;
  found_[klass] = std::make_shared<const JavaClass>(std::move(type));
}

std::shared_ptr<const JavaClass> ClassSearch::find(std::string_view name) const {
  const auto found = std::find_if(found_.begin(), found_.end(),
                                  [&](const auto& entry) { return entry.second->name == name; });
  return found == found_.end() ? nullptr : found->second;
}

std::optional<JavaObject> ClassSearch::statics_of(const std::shared_ptr<const JavaClass>& type) {
  if (!type || memory_.get<std::uint8_t>(type->address + state_) != initialised_) return std::nullopt;
  const Address slot = mirror_is_handle_ ? memory_.pointer(type->address + mirror_) : type->address + mirror_;
  JavaObject mirror = heap_.root(slot);
  expect(mirror.type->name == "java.lang.Class" && heap_.mirrored_by(mirror) == type->address,
         "a class's mirror has moved", Reason::kObjectsMoving);
  mirror.type = type;
  return mirror;
}

}  // namespace jvmpulse::hotspot
