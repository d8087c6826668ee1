#pragma once

#include <optional>
#include <string>

#include "exporter/views/status/json_values.h"
#include "model/finding.h"

namespace jvmpulse {

inline StatusJson severity_json(std::optional<Severity> severity) {
  return json_text(severity ? name_of(*severity) : "");
}

// One that this version does not know counts as critical.
inline std::optional<Severity> read_severity(const StatusJson& json) {
  if (json.is_null()) return std::nullopt;
  for (const Severity severity : {Severity::kWarning, Severity::kInfo}) {
    if (json.get<std::string>() == name_of(severity)) return severity;
  }
  return Severity::kCritical;
}

}  // namespace jvmpulse
