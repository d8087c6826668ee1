#pragma once

#include "collectors/plugin.h"

namespace jvmpulse {

inline constexpr Metric kResidentPartBytes{
    .name = "jvmpulse_process_resident_part_bytes",
    .help =
        "The process's resident memory by part: heap, code, metaspace, stacks, files, direct_buffers, "
        "malloc_used, malloc_free (free but held) and other. They add up to its resident size when they were "
        "last read: seconds ago while it grows, minutes while it does not. Estimates where there are very "
        "many pages or free chunks. A part that cannot be told apart is absent.",
    .labels = {"part"}};

// Asks for readings of the resident memory by part, and follows each part's trend.
Plugin native_memory_plugin();

}  // namespace jvmpulse
