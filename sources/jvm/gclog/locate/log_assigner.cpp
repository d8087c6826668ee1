#include "sources/jvm/gclog/locate/log_assigner.h"

#include <algorithm>
#include <utility>

#include "sources/jvm/gclog/locate/log_claim.h"

namespace jvmpulse {
namespace {

// A trace belongs to the one verbose log beside it, or to the only one there is. Any other log stands alone.
const GivenLog& main_log_of(const GivenLog& log, const std::vector<const GivenLog*>& all) {
  if (!log.is_trace()) return log;
  std::vector<const GivenLog*> logs = all;
  std::erase_if(logs, [](const GivenLog* one) { return one->format != GcLogFormat::kOpenJ9Xml; });
  if (logs.size() > 1)
    std::erase_if(logs, [&](const GivenLog* one) { return one->files.folder != log.files.folder; });
  return logs.size() == 1 ? *logs.front() : log;
}

}  // namespace

std::vector<UnownedLog> LogAssigner::assign(const std::vector<std::string>& common_patterns,
                                            const std::vector<LogClaimant>& claimants) {
  Scene scene = refresh(common_patterns, claimants);
  std::erase_if(owners_, [&](const auto& entry) { return !scene.first.contains(entry.first); });
  for (auto& [key, owner] : owners_) {
    if (!scene.second.contains(owner.slot)) owner.slot = nullptr;
  }
  // Listing a busy server's descriptors is dear, so it is done ever more seldom while nothing changes.
  if (scene != scene_) pairing_ = {};
  scene_ = std::move(scene);
  if (pairing_.due(now_())) pair_up();
  for (const LogClaimant& claimant : claimants) fill_slot(claimant);
  return unowned(common_patterns);
}

LogAssigner::Scene LogAssigner::refresh(const std::vector<std::string>& common_patterns,
                                        const std::vector<LogClaimant>& claimants) {
  Scene scene;
  auto former = std::exchange(patterns_, {});
  const auto keep = [&](const std::string& text) -> Pattern& {
    if (auto known = former.extract(text))
      patterns_.insert(std::move(known)).position->second.claimants.clear();
    return patterns_.try_emplace(text, text).first->second;
  };
  std::for_each(common_patterns.begin(), common_patterns.end(), keep);
  for (const LogClaimant& claimant : claimants) {
    for (const std::string& text : claimant.patterns) keep(text).claimants.push_back(&claimant);
    if (!claimant.patterns.empty()) scene.second.insert(claimant.slot);
  }

  // Two patterns may match one log, as when a shell has expanded gc.log* into its files. A rule's goes first.
  std::set<std::pair<dev_t, ino_t>> files;
  for (const bool is_common : {false, true}) {
    for (auto& [text, pattern] : patterns_) {
      if (is_common != (std::count(common_patterns.begin(), common_patterns.end(), text) > 0)) continue;
      auto found = pattern.files.find();
      const bool is_fresh = static_cast<bool>(found);
      if (is_fresh || !pattern.logs || pattern.logs->empty()) pattern.logs = std::move(found);
      if (!pattern.logs) continue;
      std::erase_if(*pattern.logs, [&](const GivenLog& log) {
        bool seen = !scene.first.insert(log.key()).second;
        for (const LogMember& member : log.members)
          seen |= is_fresh && !files.emplace(member.id.device, member.id.inode).second;
        return seen;
      });
    }
  }
  return scene;
}

void LogAssigner::pair_up() {
  struct Match {
    LogClaim claim;
    const GivenLog* log;
    const LogClaimant* claimant;
  };
  std::vector<Match> matches;
  std::map<const LogClaimant*, LogEvidence> evidence;
  for (const auto& [text, pattern] : patterns_) {
    if (!pattern.logs) continue;
    for (const GivenLog& log : *pattern.logs) {
      const auto is_alike = [&](const GivenLog& other) { return other.is_trace() == log.is_trace(); };
      const bool is_only_pair = pattern.claimants.size() == 1 &&
                                std::count_if(pattern.logs->begin(), pattern.logs->end(), is_alike) == 1;
      for (const LogClaimant* claimant : pattern.claimants) {
        if (!are_both_free(log, *claimant)) continue;
        const auto known = evidence.try_emplace(claimant, claimant->process, claimant->chosen_by_user).first;
        const LogClaim claim = known->second.claim_on(log);
        if (claim > LogClaim::kMayWrite || is_only_pair) matches.push_back({claim, &log, claimant});
      }
    }
  }

  for (const LogClaim least :
       {LogClaim::kWrites, LogClaim::kNamesPath, LogClaim::kNamesFile, LogClaim::kMayWrite}) {
    std::map<const GivenLog*, int> rivals;
    std::map<std::pair<const LogClaimant*, bool>, int> choices;
    for (const auto& [claim, log, claimant] : matches) {
      if (claim < least || !are_both_free(*log, *claimant)) continue;
      ++rivals[log];
      ++choices[{claimant, log->is_trace()}];
    }
    for (const auto& [claim, log, claimant] : matches) {
      if (claim != least || !are_both_free(*log, *claimant) || rivals[log] > 1) continue;
      // Of two logs that a JVM writes, either will do.
      if (claim != LogClaim::kWrites && choices[{claimant, log->is_trace()}] > 1) continue;
      owners_[log->key()] = {claimant->slot, evidence.at(claimant).locate(*log), log->is_trace()};
    }
  }
}

bool LogAssigner::are_both_free(const GivenLog& log, const LogClaimant& claimant) const {
  const auto owner = owners_.find(log.key());
  if (owner != owners_.end() && owner->second.slot) return false;
  return std::none_of(owners_.begin(), owners_.end(), [&](const auto& entry) {
    return entry.second.slot == claimant.slot && entry.second.is_trace == log.is_trace();
  });
}

void LogAssigner::fill_slot(const LogClaimant& claimant) const {
  if (claimant.patterns.empty()) return;
  TargetLogs logs;
  for (const std::string& text : claimant.patterns) {
    const Pattern& pattern = patterns_.at(text);
    if (!pattern.logs && pattern.is_meant_for_one()) logs.pauses = pattern.logs.problem();
  }
  for (const auto& [key, owner] : owners_) {
    if (owner.slot == claimant.slot) (owner.is_trace ? logs.trace : logs.pauses) = owner.log;
  }
  claimant.slot->put(std::move(logs));
}

std::vector<UnownedLog> LogAssigner::unowned(const std::vector<std::string>& common_patterns) {
  std::map<std::string, std::pair<std::string, TargetLogs>> found;  // name and logs, by key
  std::vector<const GivenLog*> logs;
  for (const std::string& text : common_patterns) {
    const Pattern& pattern = patterns_.at(text);
    if (!pattern.logs) {
      if (!pattern.is_meant_for_one()) found[text] = {pattern.files.stem(), {pattern.logs.problem(), {}}};
      continue;
    }
    for (const GivenLog& log : *pattern.logs) {
      if (!owners_.contains(log.key())) logs.push_back(&log);
    }
  }
  for (const GivenLog* log : logs) {
    const GivenLog& main = main_log_of(*log, logs);
    auto& [name, target_logs] = found[main.key()];
    name = main.stem;
    (log->is_trace() ? target_logs.trace : target_logs.pauses) = LocatedLog{.files = log->files};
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
