#include "collectors/state_archive.h"

#include <bit>

namespace jvmpulse {

StateArchive& StateArchive::version(std::uint64_t number) {
  std::uint64_t saved = number;
  keep_unsigned(saved);
  require(saved == number);
  return *this;
}

void StateArchive::require(bool holds) const {
  if (is_restoring() && !holds) throw StateMismatch();
}

// LEB128.
void StateArchive::keep_unsigned(std::uint64_t& value) {
  if (!unread_) {
    std::uint64_t rest = value;
    for (; rest >= 0x80; rest >>= 7) saved_.push_back(static_cast<char>(rest | 0x80));
    saved_.push_back(static_cast<char>(rest));
    return;
  }
  value = 0;
  for (int shift = 0;; shift += 7) {
    if (unread_->empty() || shift >= 64) throw StateMismatch();
    const auto byte = static_cast<std::uint8_t>(unread_->front());
    unread_->remove_prefix(1);
    value |= static_cast<std::uint64_t>(byte & 0x7f) << shift;
    if (byte < 0x80) return;
  }
}

// With its bytes reversed, a round number is a small one.
void StateArchive::keep(double& value) {
  std::uint64_t bits = __builtin_bswap64(std::bit_cast<std::uint64_t>(value));
  keep_unsigned(bits);
  value = std::bit_cast<double>(__builtin_bswap64(bits));
}

void StateArchive::keep(std::string& text) {
  const std::size_t size = keep_count(text.size());
  if (!unread_) {
    saved_ += text;
    return;
  }
  text = unread_->substr(0, size);
  unread_->remove_prefix(size);
}

std::size_t StateArchive::keep_count(std::size_t count) {
  std::uint64_t wide = count;
  keep_unsigned(wide);
  require(!unread_ || wide <= unread_->size());
  return wide;
}

}  // namespace jvmpulse
