#pragma once

#include "base/file.h"
#include "sources/jvm/gclog/gc_log_batch.h"

namespace jvmpulse {

inline constexpr std::uint64_t kSniffedBytes = 65536;

// The format of a file, told from about that many bytes of its text.
GcLogFormat sniff_log_format(Result<File> file, std::uint64_t from = 0);

}  // namespace jvmpulse
