#include <algorithm>
#include <bit>

#include "sources/hotspot/trace/tracer.h"

namespace jvmpulse::hotspot::trace {
namespace {

// In references.
constexpr std::uint32_t kArrayPiece = 512;
constexpr std::uint32_t kBigArray = 4096;
constexpr std::uint32_t kArrayProbes = 32, kProbeLength = 8;
// Pieces are left out where under one reference in 2^6 is drawn, or once an edge has had this many pieces.
constexpr std::uint8_t kThinnestScan = 6;
constexpr std::uint32_t kPiecesOnAnEdge = 16'384;
constexpr std::uint8_t kFewBigArrays = 3;

// How far an array has been read. It is kept in Work::slot.
struct ArrayCursor {
  std::uint32_t next;
  std::uint8_t stride;  // one piece in 2^stride is read
  std::uint8_t least_weight;
  std::uint16_t unused;
};

}  // namespace

// How many unmarked objects it refers to. A table may be nearly empty, and a list full only at its start.
std::uint64_t Tracer::guess_references(const Work& work, const Object& array, std::uint32_t length) {
  const std::size_t width = tools_.references.field_size();
  std::uint64_t found = 0;
  // The first probe is far enough from the start for the answer to err low.
  const auto place_of = [&](std::uint32_t probe) {
    return work.target + array.type.size +
           (std::uint64_t{length} * (probe + 1) / kArrayProbes - kProbeLength) * width;
  };
  for (std::uint32_t probe = 0; probe < kArrayProbes; ++probe) reader_.want(place_of(probe), work.since);
  reader_.fetch();
  for (std::uint32_t probe = 0; probe < kArrayProbes; ++probe) {
    const char* slots = reader_.view(place_of(probe), kProbeLength * width, work.since);
    for (std::size_t index = 0; slots != nullptr && index < kProbeLength; ++index) {
      const Address target = tools_.reference_at(slots + index * width);
      const Space* space = spaces_.find(target);
      if (space != nullptr && !marks_of(*space).has(target)) ++found;
    }
  }
  return found < kProbeLength ? 0 : found * length / (std::uint64_t{kArrayProbes} * kProbeLength);
}

// Also notes an array that may be another's successor.
bool Tracer::is_outgrown(const Work& work, const Object& array) {
  if (array.size < LargeArrays::kSmallest) return false;
  const char* beginning = reader_.view(work.target + array.type.size, LargeArrays::kBeginning, work.since);
  if (beginning == nullptr) return false;
  const LargeArrays::Array seen(array.type.name, array.size, {beginning, LargeArrays::kBeginning});
  if (work.is_guess && large_arrays_.has_successor_of(seen)) return true;
  large_arrays_.add(seen);
  return false;
}

void Tracer::visit_array(Work& work, const Object& object, std::uint32_t length) {
  const std::size_t width = tools_.references.field_size();
  const Address first = work.target + object.type.size;
  if (length <= kArrayPiece) {
    const char* slots = length == 0 ? "" : reader_.view(first, length * width, work.since);
    if (slots == nullptr) return lose(work);
    const Index node = count(work, object);
    return follow_elements(work, first, {slots, length * width}, node, 0);
  }
  // A map that has grown while this waited has emptied its old table.
  if (work.slot != 0 && !work.is_guess && !work.was_reread && length >= kBigArray) {
    reader_.forget(work.slot);
    const char* slot = reader_.view(work.slot, work.is_compressed ? 4 : 8, 0);
    const Address now = slot == nullptr      ? work.target
                        : work.is_compressed ? tools_.reference_at(slot)
                                             : load<Address>(slot);
    if (now != work.target) {
      work.target = now;
      work.since = reader_.serial();
      work.was_reread = work.is_certain = true;
      work.has_young_target = is_young(now);
      return push(work, Lane::kUrgent, true);
    }
  }
  const std::uint64_t references = length >= 4 * kBigArray ? guess_references(work, object, length) : 0;
  // A sample that meets the one large collection among many small ones must not multiply it.
  if (std::uint8_t& met = tree_.node(tree_.node_of(work.edge, object.type)).big_arrays;
      work.weight > 0 && length >= kBigArray && met < kFewBigArrays) {
    ++met;
    work.weight = work.inherited = 0;
    work.sample = 0;
  }
  const Index edge_index = tree_.edge_of(count(work, object), PathEdge::kElements);
  const PathEdge& edge = tree_.edge(edge_index);
  ArrayCursor cursor{};
  cursor.least_weight = thinning_.weight_for(edge.breadth() + (references << work.weight));
  const int stride =
      std::max(cursor.least_weight - work.weight - kThinnestScan,
               static_cast<int>(std::bit_width((edge.scanned + length / kArrayPiece) / kPiecesOnAnEdge)));
  cursor.stride = static_cast<std::uint8_t>(std::min(stride, Thinning::kLargestWeight - work.weight));
  cursor.next = static_cast<std::uint32_t>(scatter(~work.target) % (1U << cursor.stride)) * kArrayPiece;
  paths_->is_thinned = paths_->is_thinned || cursor.stride > 0;
  Work rest = child_of(work, work.target, work.target, edge_index);
  rest.slot = std::bit_cast<Address>(cursor);
  rest.has_young_target = rest.has_young_slot;
  rest.is_rest_of_array = true;
  push(rest, Lane::kUrgent, true);
}

void Tracer::scan_array(const Work& work) {
  const auto array = read_object(work.target, work.since, false);
  PathEdge& edge = tree_.edge(work.edge);
  if (!array || array->type.kind != ObjectType::Kind::kReferenceArray) {
    edge.lost = 1;
    return;
  }
  const std::uint32_t length = classes_.length_of(array->bytes);
  auto cursor = std::bit_cast<ArrayCursor>(work.slot);
  if (cursor.next >= length) return;
  const std::size_t width = tools_.references.field_size();
  const Address first = work.target + array->type.size + cursor.next * width;
  const std::size_t size = std::min(kArrayPiece, length - cursor.next) * width;
  const char* slots = reader_.view(first, size, work.since);
  ++edge.scanned;

  const std::uint64_t next = cursor.next + (std::uint64_t{kArrayPiece} << cursor.stride);
  if (slots == nullptr) edge.lost += static_cast<float>(next - cursor.next) / static_cast<float>(length);
  if (next < length) {
    cursor.next = static_cast<std::uint32_t>(next);
    Work rest = work;
    rest.slot = std::bit_cast<Address>(cursor);
    push(rest, Lane::kUrgent, true);
  }
  Work piece = work;
  piece.weight = static_cast<std::uint8_t>(work.weight + cursor.stride);
  if (slots != nullptr) follow_elements(piece, first, {slots, size}, edge.owner, cursor.least_weight);
}

void Tracer::follow_elements(const Work& array, Address first, std::string_view slots, Index node,
                             std::uint8_t least_weight) {
  const std::size_t width = tools_.references.field_size();
  Work element = child_of(array, first, 0, kNoIndex);
  for (std::size_t offset = 0; offset < slots.size(); offset += width) {
    element.target = tools_.reference_at(&slots[offset]);
    if (element.target == 0) continue;
    if (element.edge == kNoIndex) element.edge = tree_.edge_of(node, PathEdge::kElements);
    element.slot = first + offset;
    offer(element, least_weight);
  }
}

}  // namespace jvmpulse::hotspot::trace
