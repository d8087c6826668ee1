#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "exporter/record/record_rows.h"

namespace jvmpulse {

// Makes incidents of one life's findings. Those that end go into `rows`.
class IncidentTracker {
 public:
  struct News {
    bool has_any = false;
    // Of those that opened, got worse, or took another subject.
    std::optional<Severity> worst;
  };

  // One that was open when jvmpulse stopped goes on if its finding is seen again soon.
  void resume(const Incident& open);
  // `life` was last seen at `now`.
  News follow(const RecordedLife& life, const std::vector<Finding>& findings, Nanos now, RecordRows& rows);
  void close_all(IncidentEnd end, double time, RecordRows& rows);

  void put_open(RecordRows& rows) const;
  // Of the findings that hold now.
  std::optional<Severity> worst_open() const;

 private:
  struct Track {
    Incident incident;                    // the latest
    Severity severity = Severity::kInfo;  // its finding's at present
    bool is_awaited = false;
    Nanos closed_at{};
    int quick_returns = 0;
  };

  void open(const RecordedLife& life, const Finding& finding, Nanos now);

  std::map<std::string, Track, std::less<>> tracks_;  // by finding
  std::optional<Nanos> first_followed_;
};

// `time` is when it ended. The remedy of one that ends with its JVM no longer names a process.
Incident closed_incident(Incident incident, IncidentEnd end, double time);

}  // namespace jvmpulse
