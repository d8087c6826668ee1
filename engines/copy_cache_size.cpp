#include "copy_cache_size.h"

#include <algorithm>

#include "rounding.h"

namespace jvmpulse {
namespace {

constexpr std::int64_t kCopyCacheStep = 768;
constexpr std::int64_t kCopyCacheRange = kMaxCopyCacheBytes - kMinCopyCacheBytes;
constexpr std::int64_t kCopyCacheAlignment = 8;

}  // namespace

std::int64_t copy_cache_size_from_factor(std::optional<double> factor) {
  const auto bytes = static_cast<std::int64_t>(factor.value_or(1.0) * kMaxCopyCacheBytes);
  return std::clamp(round_up(bytes, kCopyCacheStep), kMinCopyCacheBytes, kMaxCopyCacheBytes);
}

std::int64_t copy_cache_size_from_load(std::int64_t threads, std::int64_t waiting, std::int64_t queued) {
  threads = std::max<std::int64_t>(threads, 1);
  std::int64_t bytes = kMaxCopyCacheBytes;
  if (waiting > 0) {
    const std::int64_t running = std::max<std::int64_t>(0, threads - waiting);
    const std::int64_t steps = kCopyCacheRange / kCopyCacheStep * running / threads;
    bytes = std::min(bytes, kMinCopyCacheBytes + kCopyCacheStep * steps);
  }
  if (queued < threads) {
    const std::int64_t share = kCopyCacheRange / threads * (queued + 1);
    bytes = std::min(bytes, round_up(kMinCopyCacheBytes + share, kCopyCacheAlignment));
  }
  return bytes;
}

}  // namespace jvmpulse
