#include "exporter/sampling/pause_log.h"

#include <fmt/core.h>

#include "exporter/log.h"

namespace jvmpulse {

void log_pauses(const Snapshot& snapshot) {
  if (!is_logged(LogLevel::kDebug)) return;
  for (const TargetSnapshot& target : snapshot.targets) {
    const auto& stream = target.collected.figures.pause_stream;
    if (!stream) continue;
    for (const StreamedPause& one : stream->pauses) {
      log_debug(fmt::format("{}: {} {} pause{} of {:.9f} s, from the {}", target.identity.name, one.count,
                            name_of(one.pause.kind), one.count == 1 ? "" : "s", one.pause.duration.count(),
                            one.is_logged ? "log" : "counters"));
    }
  }
}

}  // namespace jvmpulse
