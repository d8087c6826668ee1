#pragma once

#include <cstdint>
#include <optional>

namespace jvmpulse {

// A worker copies objects into a cache and shares it only when it is full. Small caches feed starving workers
// sooner; large ones cost less locking. These are OpenJ9's two rules for the size, in bytes.

inline constexpr std::int64_t kMinCopyCacheBytes = 8192;
inline constexpr std::int64_t kMaxCopyCacheBytes = 131072;

/// In proportion to the scaling factor (the rule until 2018). An unknown factor gives the largest size.
[[nodiscard]] std::int64_t copy_cache_size_from_factor(std::optional<double> factor);

/// Smaller the more of `threads` are `waiting`, and while fewer caches are `queued` than there are threads.
[[nodiscard]] std::int64_t copy_cache_size_from_load(std::int64_t threads, std::int64_t waiting,
                                                     std::int64_t queued);

}  // namespace jvmpulse
