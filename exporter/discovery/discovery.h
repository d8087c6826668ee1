#pragma once

#include <map>
#include <memory>
#include <set>
#include <vector>

#include "collectors/sources/gclog/locate/log_assigner.h"
#include "exporter/discovery/process_scanner.h"
#include "exporter/discovery/selection.h"
#include "exporter/discovery/target_names.h"

namespace jvmpulse {

// Something to watch: a process, or a GC log that no visible process writes.
struct FoundTarget {
  std::string name;
  std::shared_ptr<const Process> process;  // null for a log
  std::shared_ptr<LogSlot> logs;           // one for the target's whole life, so it tells targets apart
  std::shared_ptr<const Settings> settings;
};

struct Survey {
  std::vector<FoundTarget> targets;
  std::optional<Problem> problem;  // why some may be missing
};

// Finds the targets as they come and go, and names them.
class Discovery {
 public:
  explicit Discovery(std::shared_ptr<const Host> host) : host_(host), scanner_(std::move(host)) {}

  // Once a tick. `ended` are the processes that the caller has found to be gone.
  Survey survey(const std::shared_ptr<const Config>& config,
                const std::vector<std::shared_ptr<const Process>>& ended);

 private:
  struct Watched {
    const std::string& wanted_name() const { return selection.name.empty() ? own_name : selection.name; }

    std::shared_ptr<const Process> process;
    std::shared_ptr<LogSlot> logs;
    Selection selection;
    std::string own_name;
    std::string name;  // empty until it has claimed one
  };

  void reselect();
  std::optional<Problem> look_for_newcomers();
  std::optional<Problem> examine(const ProcessScanner::Sighting& sighting);
  void give_names();
  void release_name(Watched& watched);
  template <typename Predicate>
  void drop_if(Predicate is_over);
  std::vector<FoundTarget> assign_logs();

  std::shared_ptr<const Host> host_;
  std::shared_ptr<const Config> config_;
  std::shared_ptr<const Settings> common_settings_;
  ProcessScanner scanner_;
  TargetNames names_;
  LogAssigner log_assigner_;
  std::map<int, Watched> watched_;
  std::map<std::shared_ptr<LogSlot>, std::pair<std::string, std::string>> log_names_;  // given and wanted
  bool is_full_ = false;  // a process was passed over for want of a place
};

}  // namespace jvmpulse
