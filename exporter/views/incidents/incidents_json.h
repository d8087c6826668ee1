#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "exporter/record/record_reader.h"
#include "exporter/views/status/json_values.h"
#include "exporter/views/text/typed_time.h"

// The findings and exits of a record, as /api/v1/incidents gives them. An exit has the id of the life that it
// ended.
namespace jvmpulse {

struct IncidentQuery {
  static constexpr std::size_t kMost = 1000;

  std::string target;  // as typed; empty for all
  TimeRange range;
  std::size_t limit = kMost;
};

// The names in the record that a TARGET means. Throws TargetChoiceError if there is none.
std::vector<std::string> recorded_names(const RecordReader& record, const std::string& wanted);

// Newest first, and without the contents of their attachments. Throws TargetChoiceError.
StatusJson incidents_json(const RecordReader& record, const IncidentQuery& query, Seconds now);

// One finding or exit, with those contents, as text. Empty if the record has no such id.
std::optional<std::string> incident_json(const RecordReader& record, const std::string& id);

}  // namespace jvmpulse
