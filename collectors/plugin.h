#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "model/facts.h"
#include "model/figures.h"
#include "model/report.h"
#include "model/settings.h"
#include "model/snapshot.h"

namespace jvmpulse {

class StateArchive;  // in collectors/state_archive.h

// One topic for one target, or for the machine. It lives as long as its target and does no I/O.
class Collector {
 public:
  virtual ~Collector() = default;

  // Takes this tick's facts and the figures that its plugin needs. Writes its own figures and samples.
  virtual State collect(const Facts& facts, const Settings& settings, Figures& figures, Report& report) = 0;

  // Lists what is to outlast a restart of jvmpulse. It is restored before the first collect(), and only for
  // the same process in the same boot, so monotonic times still hold. Any time may have passed, and the
  // sources begin anew. If it does not fit, the collector starts afresh. The record gets it: keep it to a few
  // KiB, and to what a route would show.
  virtual void keep(StateArchive& /*archive*/) {}
  // The same for what also passes to the service's next process, perhaps in another boot. It may be restored
  // at any time, and adds to what the collector knows, so it must change nothing until all of it has been
  // read.
  virtual void keep_for_service(StateArchive& /*archive*/) {}
};

enum class Presence {
  kOn,        // unless --no-collector.NAME
  kOff,       // unless --collector.NAME
  kInternal,  // a step that only gives figures: it has no flag, no series and no state
};

// A collector's row in the table.
struct Plugin {
  std::string_view name;  // as in --collector.NAME
  std::string_view summary;
  Scope scope = Scope::kTarget;
  std::vector<FactId> sources;
  std::vector<FigureId> needs;
  std::vector<FigureId> gives;
  std::vector<const Metric*> metrics;
  std::unique_ptr<Collector> (*make)() = nullptr;
  Presence presence = Presence::kOn;
  bool replays = false;  // a finished GC log is enough for it
};

template <typename Kind>
std::unique_ptr<Collector> make_collector() {
  return std::make_unique<Kind>();
}

}  // namespace jvmpulse
