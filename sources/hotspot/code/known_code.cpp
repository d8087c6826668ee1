#include "sources/hotspot/code/known_code.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace jvmpulse::hotspot {
namespace {

// A node of a map, the counts of a shared pointer, and the allocator's share.
constexpr std::size_t kBytesOfAnEntry = 160;

template <typename Map>
typename Map::mapped_type known_or_null(const Map& map, const typename Map::key_type& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : found->second;
}

}  // namespace

// The first entry at that very bci, else the last before it.
int Method::line_at(std::uint32_t bci) const {
  const auto next = std::ranges::lower_bound(lines, bci, {}, &Line::bci);
  if (next != lines.end() && next->bci == bci) return next->number;
  return next == lines.begin() ? 0 : std::prev(next)->number;
}

std::shared_ptr<const Method> KnownCode::find_method(Address address) const {
  const std::scoped_lock lock(mutex_);
  return known_or_null(methods_, address);
}

std::shared_ptr<const Blob> KnownCode::find_blob(const Blob::Identity& identity) const {
  const std::scoped_lock lock(mutex_);
  return known_or_null(blobs_, identity);
}

std::shared_ptr<const Scopes> KnownCode::find_scopes(const Blob& blob, std::uint32_t offset) const {
  const std::scoped_lock lock(mutex_);
  return known_or_null(scopes_, {blob.identity, offset});
}

void KnownCode::add(Address address, std::shared_ptr<const Method> method) {
  const std::scoped_lock lock(mutex_);
  make_room(sizeof(Method) + sizeof(JavaMethod) + method->lines.size() * sizeof(Method::Line) +
            method->sources.size() * sizeof(Extent) + 2 * method->source_bytes.size());
  methods_[address] = std::move(method);
}

void KnownCode::add(std::shared_ptr<const Blob> blob) {
  const std::scoped_lock lock(mutex_);
  make_room(sizeof(Blob) + blob->pc_descs.size() * sizeof(Blob::PcDesc));
  const Blob::Identity identity = blob->identity;
  blobs_[identity] = std::move(blob);
}

void KnownCode::add(const Blob& blob, std::uint32_t offset, std::shared_ptr<const Scopes> scopes) {
  std::size_t bytes = 0;
  for (const Scope& scope : *scopes) bytes += sizeof(Scope) + scope.locks.size() * sizeof(LockPlace);
  const std::scoped_lock lock(mutex_);
  make_room(bytes);
  scopes_[{blob.identity, offset}] = std::move(scopes);
}

void KnownCode::make_room(std::size_t bytes) {
  bytes_ += bytes + kBytesOfAnEntry;
  if (bytes_ <= kMostBytes) return;
  methods_.clear();
  blobs_.clear();
  scopes_.clear();
  bytes_ = bytes + kBytesOfAnEntry;
}

}  // namespace jvmpulse::hotspot
