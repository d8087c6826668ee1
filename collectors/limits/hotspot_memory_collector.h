#pragma once

#include "collectors/plugin.h"

namespace jvmpulse {

inline constexpr Metric kBufferPoolUsed{
    .name = "jvmpulse_buffer_pool_used_bytes",
    .help =
        "Memory outside the heap that direct or mapped buffers take. Pool netty is what Netty counts by "
        "itself, in the copy of it that is nearest to its limit.",
    .labels = {"pool"}};
inline constexpr Metric kBufferPoolBuffers{
    .name = "jvmpulse_buffer_pool_buffers", .help = "Direct or mapped buffers.", .labels = {"pool"}};
inline constexpr Metric kBufferPoolMax{.name = "jvmpulse_buffer_pool_max_bytes",
                                       .help = "The most that direct buffers, or Netty's, may take together.",
                                       .labels = {"pool"}};
inline constexpr Metric kCodeCacheUsed{
    .name = "jvmpulse_code_cache_used_bytes",
    .help =
        "Compiled code in one segment of the code cache: non_nmethods, profiled and non_profiled, or all. Up "
        "to a minute old.",
    .labels = {"segment"}};
inline constexpr Metric kCodeCacheCommitted{.name = "jvmpulse_code_cache_committed_bytes",
                                            .help = "Memory committed to one segment of the code cache.",
                                            .labels = {"segment"}};
inline constexpr Metric kCodeCacheMax{.name = "jvmpulse_code_cache_max_bytes",
                                      .help = "The most that one segment of the code cache may grow to.",
                                      .labels = {"segment"}};
inline constexpr Metric kCompilerDisabled{
    .name = "jvmpulse_compiler_disabled",
    .help =
        "1 if a full code cache has switched the JIT compiler off: for good, or for the last 20 s at least."};
inline constexpr Metric kJvmFlag{
    .name = "jvmpulse_jvm_flag",
    .help =
        "A flag of the JVM as it was at the start, given or chosen by ergonomics, in the flag's own unit. A "
        "switch is 0 or 1. A size without a limit is absent.",
    .labels = {"flag"}};
inline constexpr Metric kJvmProcessors{
    .name = "jvmpulse_jvm_processors",
    .help = "Processors that the JVM counted at its start, and sized itself for."};

Plugin hotspot_memory_plugin();

}  // namespace jvmpulse
