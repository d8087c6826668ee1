#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "base/backoff.h"
#include "exporter/discovery/given_log_search.h"
#include "exporter/discovery/naming.h"
#include "exporter/discovery/process_scanner.h"
#include "exporter/discovery/selection.h"
#include "model/target_identity.h"

namespace jvmpulse {

// Something to watch: a process, or a GC log that no visible process writes.
struct FoundTarget {
  TargetIdentity identity;
  std::shared_ptr<const Process> process;  // null for a log
  std::shared_ptr<LogSlot> logs;
  std::shared_ptr<const Settings> settings;
  std::string service;  // the same for its replicas and successors; empty for a log
};

struct Survey {
  std::vector<FoundTarget> targets;
  std::optional<Problem> problem;               // why some may be missing
  std::optional<std::vector<SavedName>> names;  // if they have changed
};

// Finds the targets as they come and go, and names them.
class Discovery {
 public:
  // It waits `patience` for the logs of --gc-log, and then goes on without news of them.
  Discovery(std::shared_ptr<const Host> host, Nanos patience)
      : host_(host), scanner_(std::move(host)), given_logs_(patience) {}

  // Before the first survey: the names that an earlier jvmpulse gave.
  void resume(std::vector<SavedName> names) { resumed_names_ = std::move(names); }
  // Far cheaper than a survey: whether a process has begun since the last, or a young one may yet become a
  // JVM.
  bool may_have_news() { return scanner_.may_have_news(); }
  // `ended` are the processes that the caller has found to be gone.
  Survey survey(const std::shared_ptr<const Config>& config,
                const std::vector<std::shared_ptr<const Process>>& ended);

 private:
  struct Watched : NameBearer {
    std::uint64_t id = 0;
    std::shared_ptr<LogSlot> logs;
    Selection selection;
    Backoff directory_check;
    bool had_lost_its_directory = false;
  };

  void reselect();
  std::optional<Problem> look_for_newcomers();
  std::optional<Problem> examine(const ProcessScanner::Sighting& sighting);
  Result<Process> open_under_apparmor(const ProcessScanner::Sighting& sighting);
  void give_names();
  void drop_those_to_open_anew();
  void follow_wall_clock();
  NameRequest request_of(const Watched& watched) const;
  std::vector<NameBearer*> bearers();
  template <typename Predicate>
  void drop_if(Predicate is_over);
  std::optional<Problem> assign_logs();
  std::vector<FoundTarget> targets() const;

  std::shared_ptr<const Host> host_;
  std::shared_ptr<const Config> config_;
  std::shared_ptr<const Settings> common_settings_;
  ProcessScanner scanner_;
  TargetNames names_;
  std::vector<SavedName> resumed_names_;
  std::uint64_t reported_name_changes_ = 0;
  GivenLogSearch given_logs_;
  std::map<int, Watched> watched_;
  std::map<std::shared_ptr<LogSlot>, TargetIdentity> log_targets_;
  std::optional<Nanos> booted_at_;  // since the Unix epoch
  Nanos wall_clock_lead_{};         // over the monotonic clock, when that was read
  Nanos directories_due_{};
  bool has_surveyed_ = false;
  std::uint64_t last_id_ = 0;
  bool is_full_ = false;  // a process was passed over for want of a place
};

}  // namespace jvmpulse
