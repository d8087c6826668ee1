#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "exporter/config/config.h"
#include "exporter/views/check/target_states.h"
#include "exporter/views/status/json_values.h"

namespace jvmpulse {

// What `check` prints of a snapshot, and what its exit status goes by.
struct CheckReport {
  std::string text;
  std::optional<Severity> worst;
  bool has_target = false;
  bool is_search_blocked = false;
  bool is_too_early = false;
};

// Without `columns` no line is broken.
CheckReport check_report(const Snapshot& snapshot, const Config& config, Watcher watcher,
                         std::optional<std::size_t> columns);

// As /api/v1/check gives it.
StatusJson check_report_json(const CheckReport& report);
CheckReport read_check_report(const StatusJson& json);

}  // namespace jvmpulse
