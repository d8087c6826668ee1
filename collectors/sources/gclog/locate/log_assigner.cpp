#include "collectors/sources/gclog/locate/log_assigner.h"

#include <algorithm>
#include <set>

namespace jvmpulse {
namespace {

std::vector<const LogClaimant*> claimants_of(const std::string& pattern,
                                             const std::vector<LogClaimant>& claimants) {
  std::vector<const LogClaimant*> found;
  for (const LogClaimant& claimant : claimants) {
    if (std::count(claimant.patterns.begin(), claimant.patterns.end(), pattern) > 0)
      found.push_back(&claimant);
  }
  return found;
}

// A pattern that only one process, chosen by the user, can be meant by.
bool is_meant_for_one(const std::vector<const LogClaimant*>& claimants) {
  return claimants.size() == 1 && claimants.front()->chosen_by_user;
}

LocatedLog without_writer(const GivenLog& log) {
  return {.files = log.files, .writer_started = {}, .open_file = {}, .holder = {}};
}

// A trace belongs to the one verbose log beside it, or to the only one there is.
const GivenLog* verbose_log_of(const GivenLog& trace, std::vector<const GivenLog*> logs) {
  std::erase_if(logs, [](const GivenLog* log) { return log->format != GcLogFormat::kOpenJ9Xml; });
  if (logs.size() > 1)
    std::erase_if(logs, [&](const GivenLog* log) { return log->files.folder != trace.files.folder; });
  return logs.size() == 1 ? logs.front() : nullptr;
}

}  // namespace

std::vector<UnownedLog> LogAssigner::assign(const std::vector<std::string>& common_patterns,
                                            const std::vector<LogClaimant>& claimants) {
  refresh_patterns(common_patterns, claimants);
  refresh_writers(claimants);
  for (const LogClaim level : {LogClaim::kHoldsOpen, LogClaim::kNamesPath, LogClaim::kNamesFile,
                               LogClaim::kPossible, LogClaim::kAtUsersWord}) {
    for (const auto& [pattern, unused] : patterns_) award(pattern, claimants, level);
  }
  for (const LogClaimant& claimant : claimants) fill_slot(claimant, claimants);
  return unowned(common_patterns, claimants);
}

void LogAssigner::refresh_patterns(const std::vector<std::string>& common_patterns,
                                   const std::vector<LogClaimant>& claimants) {
  std::set<std::string> wanted(common_patterns.begin(), common_patterns.end());
  for (const LogClaimant& claimant : claimants)
    wanted.insert(claimant.patterns.begin(), claimant.patterns.end());
  std::erase_if(patterns_, [&](const auto& entry) { return !wanted.contains(entry.first); });

  std::set<std::string> keys;
  std::set<std::pair<dev_t, ino_t>> files;
  for (const std::string& text : wanted) {
    Pattern& pattern = patterns_.try_emplace(text, text).first->second;
    auto logs = pattern.files.find();
    if (logs) pattern.logs = std::move(*logs);
    pattern.problem = logs || !pattern.logs.empty() ? std::nullopt : std::optional(logs.problem());
    // Two patterns may match one log, as when a shell has expanded gc.log* into its files.
    std::erase_if(pattern.logs, [&](const GivenLog& log) {
      bool seen = !keys.insert(log.key()).second;
      for (const LogMember& member : log.members)
        seen |= logs && !files.emplace(member.id.device, member.id.inode).second;
      return seen;
    });
  }
  std::erase_if(owners_, [&](const auto& entry) { return !keys.contains(entry.first); });
}

void LogAssigner::refresh_writers(const std::vector<LogClaimant>& claimants) {
  std::map<std::shared_ptr<LogSlot>, LogWriter> current;
  for (const LogClaimant& claimant : claimants) {
    if (claimant.patterns.empty()) continue;
    current.insert(writers_.extract(claimant.slot));
    current.try_emplace(claimant.slot, claimant.process).first->second.begin_round();
  }
  writers_ = std::move(current);
  for (auto& [key, owner] : owners_) {
    if (!writers_.contains(owner.slot)) owner.slot = nullptr;
  }
}

void LogAssigner::award(const std::string& pattern, const std::vector<LogClaimant>& all_claimants,
                        LogClaim level) {
  const auto claimants = claimants_of(pattern, all_claimants);
  const std::vector<GivenLog>& logs = patterns_.at(pattern).logs;
  const bool has_evidence = level > LogClaim::kPossible;
  if (!has_evidence && (level == LogClaim::kPossible ? claimants.size() != 1 : !is_meant_for_one(claimants)))
    return;

  const auto claims = [&](const LogClaimant* claimant, const GivenLog& log) {
    const auto owner = owners_.find(log.key());
    if ((owner != owners_.end() && owner->second.slot) || has_log(*claimant, log.is_trace())) return false;
    return writers_.at(claimant->slot).claim_on(log) == level;
  };
  for (const GivenLog& log : logs) {
    auto rivals = claimants;
    std::erase_if(rivals, [&](const LogClaimant* claimant) { return !claims(claimant, log); });
    if (rivals.size() != 1) continue;
    const auto is_other_choice = [&](const GivenLog& other) {
      return &other != &log && other.is_trace() == log.is_trace() &&
             (!has_evidence || claims(rivals.front(), other));
    };
    if (level != LogClaim::kHoldsOpen && std::any_of(logs.begin(), logs.end(), is_other_choice)) continue;
    const LogWriter& writer = writers_.at(rivals.front()->slot);
    LocatedLog located = without_writer(log);
    if (has_evidence) located.writer_started = writer.started();
    located.open_file = writer.open_file_of(log);
    owners_[log.key()] = {rivals.front()->slot, std::move(located), log.is_trace()};
  }
}

bool LogAssigner::has_log(const LogClaimant& claimant, bool is_trace) const {
  return std::any_of(owners_.begin(), owners_.end(), [&](const auto& entry) {
    return entry.second.slot == claimant.slot && entry.second.is_trace == is_trace;
  });
}

void LogAssigner::fill_slot(const LogClaimant& claimant, const std::vector<LogClaimant>& claimants) const {
  if (claimant.patterns.empty()) return;
  TargetLogs logs;
  for (const std::string& pattern : claimant.patterns) {
    const auto& problem = patterns_.at(pattern).problem;
    if (problem && is_meant_for_one(claimants_of(pattern, claimants))) logs.pauses = *problem;
  }
  for (const auto& [key, owner] : owners_) {
    if (owner.slot == claimant.slot) (owner.is_trace ? logs.trace : logs.pauses) = owner.located;
  }
  claimant.slot->put(std::move(logs));
}

std::vector<UnownedLog> LogAssigner::unowned(const std::vector<std::string>& common_patterns,
                                             const std::vector<LogClaimant>& claimants) {
  std::map<std::string, std::pair<std::string, TargetLogs>> found;  // name and logs, by key
  std::vector<const GivenLog*> logs;
  for (const std::string& text : common_patterns) {
    const Pattern& pattern = patterns_.at(text);
    const auto rivals = claimants_of(text, claimants);
    if (pattern.problem && !is_meant_for_one(rivals))
      found[text] = {pattern.files.stem(), {*pattern.problem, {}}};
    // Whoever chooses targets, and whose glob has served one of them, does not want the other JVMs' logs.
    const auto is_owned = [&](const GivenLog& log) { return owners_.contains(log.key()); };
    const bool are_chosen =
        std::any_of(rivals.begin(), rivals.end(), [](const auto* one) { return one->chosen_by_user; });
    if (are_chosen && std::any_of(pattern.logs.begin(), pattern.logs.end(), is_owned)) continue;
    for (const GivenLog& log : pattern.logs) {
      if (!is_owned(log)) logs.push_back(&log);
    }
  }
  for (const GivenLog* log : logs) {
    const GivenLog* verbose = log->is_trace() ? verbose_log_of(*log, logs) : nullptr;
    const GivenLog& main = verbose ? *verbose : *log;
    auto& [name, target_logs] = found[main.key()];
    name = main.stem;
    (log->is_trace() ? target_logs.trace : target_logs.pauses) = without_writer(*log);
  }

  std::erase_if(own_targets_, [&](const auto& entry) { return !found.contains(entry.first); });
  std::vector<UnownedLog> targets;
  for (auto& [key, target] : found) {
    std::shared_ptr<LogSlot>& slot = own_targets_[key];
    if (!slot) slot = std::make_shared<LogSlot>();
    slot->put(std::move(target.second));
    targets.push_back({target.first, slot});
  }
  return targets;
}

}  // namespace jvmpulse
