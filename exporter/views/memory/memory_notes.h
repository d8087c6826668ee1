#pragma once

#include <string>
#include <vector>

#include "exporter/views/memory/memory_report.h"

namespace jvmpulse {

// What is missing, estimated or old, and why, as sentences.
std::vector<std::string> notes_on(const MemoryReport& report);

}  // namespace jvmpulse
