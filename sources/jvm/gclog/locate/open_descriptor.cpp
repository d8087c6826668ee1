#include "sources/jvm/gclog/locate/open_descriptor.h"

#include <algorithm>
#include <string>

namespace jvmpulse {

std::optional<bool> OpenDescriptor::is_open(const Process& process, const FileId& file) {
  if (is_open_as(process, last_descriptor_, file)) return true;
  const auto written = list_written_files(process);
  if (!written) return std::nullopt;
  const auto found = std::ranges::find(*written, file, &WrittenFile::id);
  if (found != written->end()) last_descriptor_ = found->descriptor;
  return found != written->end();
}

bool is_open_as(const Process& process, int descriptor, const FileId& file) {
  const auto status = process.directory.status("fd/" + std::to_string(descriptor));
  return status && id_of(*status) == file;
}

}  // namespace jvmpulse
