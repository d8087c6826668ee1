#include "sources/hotspot/trace/census.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "sources/hotspot/trace/mark_set.h"

namespace jvmpulse::hotspot::trace {
namespace {

// The error depends on their number, and not on the heap's size. There are up to twice as many.
constexpr std::uint64_t kCensusWindows = 8192;
constexpr int kWindowsInAPiece = 16;
// For the fields of an object that begins at a window's end.
constexpr std::size_t kWindowOverhang = 256;

}  // namespace

Census::Census(TraceTools& tools, std::uint64_t used_bytes, std::map<Index, std::uint32_t> links)
    : tools_(tools),
      links_(std::move(links)),
      spacing_(std::max(std::bit_floor(used_bytes / kCensusWindows), kWindowSize)) {}

bool Census::count_more(const std::vector<Space>& spaces, const std::function<Address(Address)>& place_of) {
  for (int count = 0; count < kWindowsInAPiece && space_ < spaces.size(); ++count) {
    const Space& space = spaces[space_];
    next_ = std::max(next_, space.bottom);
    if (space.kind == Space::Kind::kHumongous) count_window(space, space.bottom, place_of);
    if (space.kind == Space::Kind::kHumongous || space.kind == Space::Kind::kHumongousRest ||
        next_ >= space.top) {
      ++space_;
      next_ = 0;
      continue;
    }
    const Address stretch = next_ - next_ % spacing_;
    const Address start = stretch + scatter(stretch) % (spacing_ / kWindowSize) * kWindowSize;
    if (start >= next_ && start < space.top) count_window(space, start, place_of);
    next_ = stretch + spacing_;
  }
  return space_ >= spaces.size();
}

// `room` is how far its space reaches from the window's start.
Census::Found Census::object_at(std::string_view bytes, std::size_t offset, std::uint64_t room) {
  ClassTable& classes = tools_.classes;
  if (offset + classes.header().size() > bytes.size()) return {};
  const ObjectType* type = classes.find(classes.header().class_in(&bytes[offset]), false);
  if (type == nullptr) return {};
  const bool needs_fields = type->is_array() || type->kind == ObjectType::Kind::kMirror ||
                            type->kind == ObjectType::Kind::kStackChunk;
  if (needs_fields && offset + type->read_size > bytes.size()) return {};
  const std::uint64_t size = classes.size_of(*type, &bytes[offset]);
  return size == 0 || size > room - offset ? Found{} : Found{type, size};
}

// An unlocked object's mark ends in 001, and its highest bits are clear unless they hold its class.
bool Census::begins_object(std::string_view bytes, std::size_t offset, std::uint64_t room) {
  const auto mark = load<std::uint64_t>(&bytes[offset]);
  const bool is_compact = tools_.classes.header().is_compact();
  if (mark % 8 != 1 || (is_compact ? (mark & 0x780) != 0 : mark >> 42 != 0)) return false;
  const Found found = object_at(bytes, offset, room);
  if (found.type == nullptr) return false;
  // One word alone may be chance.
  return !is_compact || offset + found.size >= std::min(bytes.size(), kWindowSize) ||
         object_at(bytes, offset + found.size, room).type != nullptr;
}

void Census::count_window(const Space& space, Address start,
                          const std::function<Address(Address)>& place_of) {
  Extent extent{place_of ? place_of(start) : start,
                std::min<std::size_t>(kWindowSize + kWindowOverhang, space.top - start)};
  if (extent.address == 0) return;
  if (place_of && extent.size > kWindowSize && place_of(start + kWindowSize) != extent.address + kWindowSize)
    extent.size = kWindowSize;
  if (tools_.memory.read({&extent, 1}, {&window_[0], extent.size}) != 1) return;
  const std::string_view bytes(&window_[0], extent.size);
  const bool is_one_object = space.kind == Space::Kind::kHumongous;
  const std::uint64_t room = is_one_object ? MarkSet::kLargestHeap : space.top - start;
  const double each = is_one_object ? 1 : weight();
  ++windows_;
  bool is_in_step = start == space.bottom;
  for (std::uint64_t offset = 0; offset + 8 <= std::min(bytes.size(), is_one_object ? 8 : kWindowSize);) {
    const Found found =
        is_in_step || begins_object(bytes, offset, room) ? object_at(bytes, offset, room) : Found{};
    is_in_step = found.type != nullptr;
    const std::uint64_t at = std::exchange(offset, offset + (is_in_step ? found.size : 8));
    if (!is_in_step) continue;
    if (const auto link = links_.find(found.type->name);
        link != links_.end() && at + link->second + sizeof(Address) <= bytes.size()) {
      const Address next = tools_.reference_at(&bytes[at + link->second]);
      if (next == 0 || next == start + at) continue;
    }
    if (found.type->name >= counts_.size()) counts_.resize(found.type->name + 1);
    Count& count = counts_[found.type->name];
    (space.is_stable() ? count.old_objects : count.young_objects) += each;
    count.bytes += each * static_cast<double>(found.size);
    if (std::exchange(count.last_window, windows_) != windows_) ++count.windows;
  }
}

}  // namespace jvmpulse::hotspot::trace
