#pragma once

#include <string>

#include "exporter/record/record_reader.h"
#include "exporter/views/incidents/incidents_json.h"

namespace jvmpulse {

// The record, or the part that `query` names, as one HTML file that needs nothing else. Its size is bounded:
// what does not fit is left out, the least grave first, and the file says so. Throws TargetChoiceError, and
// what `record` throws.
std::string record_report_html(const RecordReader& record, const IncidentQuery& query, Seconds now);

}  // namespace jvmpulse
