#pragma once

#include <cstdint>
#include <optional>

#include "sources/jvm/gclog/locate/located_log.h"

namespace jvmpulse {

// Finds where a JVM's own text begins in a file of its output, to which earlier JVMs may have written.
class OutputStart {
 public:
  // Fails with kJvmStarting while the JVM may not have printed its header, so that the last is another's.
  static Result<OutputStart> of(const Process& jvm);

  // Looks no further back than `from`. Empty if all from there on is this JVM's, and the end of the file if
  // there is no telling.
  std::optional<std::uint64_t> find_in(const File& file, std::uint64_t from) const;
  // Unlike a file that a rotation made later.
  bool was_made_for_jvm(const File& file) const;

 private:
  OutputStart(FileTime started, bool prints_header) : started_(started), prints_header_(prints_header) {}

  FileTime started_;
  bool prints_header_;
};

}  // namespace jvmpulse
