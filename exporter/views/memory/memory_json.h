#pragma once

#include "exporter/views/memory/memory_report.h"
#include "exporter/views/status/json_values.h"

namespace jvmpulse {

// What /api/v1/memory gives. docs/memory.md lists its fields.
StatusJson memory_json(const MemoryReport& report);

}  // namespace jvmpulse
