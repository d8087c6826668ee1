#include "sources/hotspot/stacks/class_init_waits.h"

#include <algorithm>
#include <set>
#include <string>

namespace jvmpulse::hotspot {
namespace {

// The VM's own frames, below the last Java frame.
constexpr std::size_t kNativeFramesSearched = 8192;
constexpr Address kLowestClass = Address{1} << 20U;
constexpr Address kHighestClass = Address{1} << 56U;

}  // namespace

ClassInitWaits::ClassInitWaits(MemoryReader& memory, const VmTables& tables, JavaHeap& heap,
                               LockReader& locks)
    : memory_(memory),
      heap_(heap),
      locks_(locks),
      initialiser_(tables.field({"InstanceKlass::_init_thread"})),
      state_(tables.field({"InstanceKlass::_init_state"})),
      being_initialised_(tables.constant({"InstanceKlass::being_initialized"})),
      mirror_(tables.field({"Klass::_java_mirror"})),
      mirror_is_handle_(tables.is_declared_as("Klass::_java_mirror", "OopHandle")) {}

void ClassInitWaits::find(std::string_view structure, Address monitor, const WatchedThreads& all,
                          SeenThread& thread) {
  std::vector<Initialisation> found = named_in(structure, thread.native, all);
  if (found.empty() && monitor != 0) {
    const Address lock = locks_.object_of(monitor).address;
    found = named_in(memory_.bytes(thread.probe.last_frame - kNativeFramesSearched, kNativeFramesSearched),
                     thread.native, all);
    std::erase_if(found, [&](const Initialisation& each) { return !has_lock(each.klass, lock); });
  }
  if (found.size() != 1) return;
  const auto [klass, initialiser] = found.front();
  thread.shown.waits_for = {.kind = LockWait::Kind::kClassInitialiser,
                            .lock = {klass, locks_.name_of(klass)}};
  thread.holder = initialiser;
}

std::vector<ClassInitWaits::Initialisation> ClassInitWaits::named_in(std::string_view words, Address self,
                                                                     const WatchedThreads& all) {
  std::set<Address> pointers;
  for (std::size_t at = 0; at + sizeof(Address) <= words.size(); at += sizeof(Address)) {
    const auto word = value_at<Address>(words, at);
    if (word % sizeof(Address) == 0 && word >= kLowestClass && word < kHighestClass) pointers.insert(word);
  }
  std::vector<Extent> extents;
  extents.reserve(pointers.size());
  for (const Address pointer : pointers) extents.push_back({pointer + initialiser_, sizeof(Address)});
  std::vector<Initialisation> found;
  memory_.gather(extents, [&](std::size_t index, std::string_view word) {
    const auto thread = value_at<Address>(word, 0);
    if (thread != self && all.contains(thread))
      found.push_back({extents[index].address - initialiser_, thread});
  });
  std::erase_if(found, [&](const Initialisation& each) {
    return !attempt([&] {
      expect(memory_.get<std::uint8_t>(each.klass + state_) == being_initialised_,
             "it is not being initialised");
      return heap_.classes().statics_of(each.klass);  // which throws unless it is a class
    });
  });
  return found;
}

bool ClassInitWaits::has_lock(Address klass, Address lock) {
  const JavaObject mirror =
      heap_.root(mirror_is_handle_ ? memory_.pointer(klass + mirror_) : klass + mirror_);
  const std::string fields = memory_.bytes(mirror.at.address, mirror.type->instance_size);
  References& references = heap_.references();
  const std::size_t width = references.field_size();
  for (std::size_t at = 0; at < fields.size(); at += width) {
    const std::uint64_t stored =
        width == 4 ? value_at<std::uint32_t>(fields, at) : value_at<Address>(fields, at);
    if (attempt([&] { return references.from_field(stored).address; }).optional() == lock) return true;
  }
  return false;
}

}  // namespace jvmpulse::hotspot
