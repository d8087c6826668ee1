#include "exporter/http/bodies_in_flight.h"

#include <algorithm>
#include <utility>

namespace jvmpulse {

BodiesInFlight::Transfer::Transfer(BodiesInFlight& bodies, std::shared_ptr<const std::string> bytes)
    : bodies_(bodies), size_(bytes->size()) {
  const std::scoped_lock lock(bodies_.mutex_);
  std::list<Body>& all = bodies_.bodies_;
  body_ = std::find_if(all.begin(), all.end(), [&](const Body& body) { return body.bytes == bytes; });
  if (body_ == all.end()) body_ = all.insert(all.end(), {.bytes = std::move(bytes)});
  ++body_->readers;
  all.splice(all.begin(), all, body_);
  bodies_.drop_stalest_past_limit();
}

BodiesInFlight::Transfer::~Transfer() {
  const std::scoped_lock lock(bodies_.mutex_);
  if (--body_->readers == 0) bodies_.bodies_.erase(body_);
}

std::optional<std::string> BodiesInFlight::Transfer::next_piece() {
  const std::scoped_lock lock(bodies_.mutex_);
  if (!body_->bytes) return std::nullopt;
  bodies_.bodies_.splice(bodies_.bodies_.begin(), bodies_.bodies_, body_);
  std::string piece = body_->bytes->substr(sent_, kPieceBytes);
  sent_ += piece.size();
  return piece;
}

void BodiesInFlight::drop_stalest_past_limit() {
  constexpr std::size_t kAlwaysKept = 2;
  std::size_t count = 0;
  std::size_t bytes = 0;
  for (Body& body : bodies_) {
    // A body of one piece, such as a probe's, is no larger than the copy that its reader holds anyway.
    if (!body.bytes || body.bytes->size() <= kPieceBytes) continue;
    bytes += body.bytes->size();
    if (++count > kAlwaysKept && bytes > max_bytes_) body.bytes.reset();
  }
}

}  // namespace jvmpulse
