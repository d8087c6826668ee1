#pragma once

#include <optional>
#include <string>
#include <vector>

#include "exporter/replay/summary/log_digest.h"
#include "exporter/views/wording/table.h"

namespace jvmpulse {

// All that is known of one log, or of one run of it, once it has ended.
struct RunSummary {
  // Such as "hotspot 21.0.10, g1, heap up to 96 MiB, 2 restarts".
  std::string description() const;
  // When an event ended, by its own stamps; empty without any.
  std::string moment(const LogMoment& stamp) const;
  // Why the log shows no pause; empty if it does.
  std::string why_no_pauses() const;
  // The next pause of each kind, and how often such a bound has held.
  Table forecasts() const;
  // Sentences on what comes next, and on what the log lacks.
  std::vector<std::string> notes() const;

  const std::string& name;
  const GcLogInfo& info;
  const LogDigest& digest;
  const Figures& figures;
  const std::vector<std::string>& files;  // oldest first
};

}  // namespace jvmpulse
