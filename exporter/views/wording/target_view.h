#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "exporter/views/wording/shown_target.h"
#include "exporter/views/wording/table.h"

// The sentences about one target, which the page, top and check share.
namespace jvmpulse {

// How it ended, or which checks were made. A target with findings has one only if some were not.
struct VerdictView {
  std::string title;
  std::vector<std::string> sentences;
};

struct SourceView {
  std::string title;
  std::string_view state;  // "ok", "absent", "mendable" or "failed"
  std::string summary;
  std::string detail;
  std::string remedy;
};

// Such as "hotspot 21.0.10, g1, pid 7, up 3 min".
std::string description_of(const ShownTarget& target);
VerdictView verdict_of(const ShownTarget& target);
// "critical: 10.0.3.7:5432".
std::string severity_and_subject(const Finding& finding);
// How the JVM that had this name before ended; empty if none did.
std::string restart_note(const ShownTarget& target);
std::vector<std::string> notes_on(const ShownTarget& target);
// Those that have rows.
std::vector<Table> tables_of(const ShownTarget& target);
std::vector<SourceView> source_views(const Collected& collected);
// Why the record is not being written; empty if it is, or if none is to be kept.
std::optional<SourceView> record_problem(const Collected& machine);
// For a chart of pauses that is empty.
std::string why_no_pauses(const Figures& figures);

}  // namespace jvmpulse
