#include "sources/jvm/gclog/locate/log_format.h"

#include <array>

#include "sources/jvm/gclog/gc_log_reader.h"
#include "sources/jvm/gclog/tail/log_tail.h"

namespace jvmpulse {

GcLogFormat sniff_log_format(Result<File> file, std::uint64_t from) {
  if (!file) return GcLogFormat::kUnknown;
  LogTail tail(std::move(*file), {from, ""});
  GcLogReader reader;
  std::array<char, 8192> buffer;
  for (std::size_t scanned = 0; scanned < kSniffedBytes && reader.info().format == GcLogFormat::kUnknown;) {
    const auto step = tail.read(buffer);
    if (!step || step->scanned == 0) break;
    reader.feed(step->bytes);
    scanned += step->scanned;
  }
  return reader.info().format;
}

}  // namespace jvmpulse
