#pragma once

#include "collectors/findings/rules/rules.h"

namespace jvmpulse {

// What is running out. docs/resources.md has the thresholds.

Rule diagnose_heap_growth;
Rule diagnose_container_memory;
Rule diagnose_metaspace;
Rule diagnose_class_space;
Rule diagnose_direct_memory;
Rule diagnose_code_cache;
Rule diagnose_thread_limit;
Rule diagnose_file_descriptors;
Rule diagnose_heap_beyond_limit;

}  // namespace jvmpulse
