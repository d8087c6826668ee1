#include "exporter/discovery/discovery.h"

#include <algorithm>

#include "collectors/sources/launch/main_argument.h"
#include "collectors/sources/launch/vm_detection.h"

namespace jvmpulse {

Survey Discovery::survey(const std::shared_ptr<const Config>& config,
                         const std::vector<std::shared_ptr<const Process>>& ended) {
  drop_if([&](const Watched& watched) {
    return std::find(ended.begin(), ended.end(), watched.process) != ended.end();
  });
  if (config != config_) {
    config_ = config;
    reselect();
  }
  auto problem = look_for_newcomers();
  give_names();
  auto log_problem = assign_logs();
  return {.targets = targets(), .problem = std::move(problem ? problem : log_problem)};
}

template <typename Predicate>
void Discovery::drop_if(Predicate is_over) {
  for (auto entry = watched_.begin(); entry != watched_.end();) {
    if (!is_over(entry->second)) {
      ++entry;
      continue;
    }
    release_name(entry->second);
    entry = watched_.erase(entry);
    if (std::exchange(is_full_, false)) scanner_.forget();
  }
}

void Discovery::reselect() {
  common_settings_ = {config_, &config_->settings};
  scanner_.forget();
  drop_if([&](Watched& watched) {
    auto selection = select_process(*watched.process, *config_);
    if (!selection) return true;
    if (selection->name != watched.selection.name) release_name(watched);
    watched.selection = std::move(*selection);
    return false;
  });
}

std::optional<Problem> Discovery::look_for_newcomers() {
  // A watched process that is not known to be a JVM may yet become one.
  std::set<int> settled;
  for (const auto& [pid, watched] : watched_) {
    if (watched.process->vm == Vm::kHotSpot || watched.process->vm == Vm::kOpenJ9) settled.insert(pid);
  }
  const auto sightings = scanner_.scan(settled);
  if (!sightings) return sightings.problem();
  std::optional<Problem> trouble;
  for (const auto& sighting : *sightings) {
    if (auto problem = examine(sighting)) trouble = std::move(problem);
  }
  if (trouble) scanner_.forget();  // so that the process is tried again
  if (!is_full_) return trouble;
  return Problem{Reason::kTooLarge,
                 "more than " + std::to_string(host_->most_processes) + " processes to watch"};
}

std::optional<Problem> Discovery::examine(const ProcessScanner::Sighting& sighting) {
  const bool has_its_pid =
      std::find(config_->pids.begin(), config_->pids.end(), sighting.pid) != config_->pids.end();
  const bool may_be_jvm = config_->watches_every_jvm() && sighting.stat.threads > 1;
  if (!has_its_pid && !may_be_jvm && config_->matches.empty()) return std::nullopt;

  auto process = Process::open(host_, sighting.pid);
  if (!process)
    return process.failed_with(Reason::kReadError) ? std::optional(process.problem()) : std::nullopt;
  // Reading its mappings is the costly part, so it is spared where nothing depends on it.
  if (!may_be_jvm && !watched_.contains(sighting.pid) && !select_process(*process, *config_))
    return std::nullopt;
  process->vm = detect_vm(process->directory, sighting.stat);

  if (const auto known = watched_.find(sighting.pid); known != watched_.end()) {
    const Process& before = *known->second.process;
    if (before.started == process->started && before.vm == process->vm &&
        before.arguments == process->arguments) {
      return std::nullopt;
    }
    release_name(known->second);
    watched_.erase(known);
  }
  auto selection = select_process(*process, *config_);
  if (!selection) return std::nullopt;
  if (watched_.size() >= host_->most_processes) {
    is_full_ = true;
    return std::nullopt;
  }
  const auto main = read_main_argument(*process);
  // A JVM that is still starting will soon say what it runs.
  if (main.failed_with(Reason::kJvmStarting) && scanner_.sight_again(sighting.pid)) return std::nullopt;
  std::string own_name = own_name_of(*process, main.optional().value_or(""));
  watched_[sighting.pid] = {.id = ++last_id_,
                            .process = std::make_shared<const Process>(std::move(*process)),
                            .logs = std::make_shared<LogSlot>(),
                            .selection = std::move(*selection),
                            .own_name = std::move(own_name)};
  return std::nullopt;
}

void Discovery::give_names() {
  const auto is_nameless = [](const auto& entry) { return entry.second.name.empty(); };
  if (std::none_of(watched_.begin(), watched_.end(), is_nameless)) return;
  // A newcomer may be the restart of one whose end has not been reported yet.
  drop_if(
      [](const Watched& watched) { return watched.process->read_stat().failed_with(Reason::kProcessGone); });

  // A rule's pattern may also fit the shell that starts the JVM. The name is meant for the JVM.
  for (const auto& [pid, jvm] : watched_) {
    if (!jvm.name.empty() || jvm.process->vm == Vm::kNone) continue;
    for (auto& [other_pid, other] : watched_) {
      if (other.process->vm == Vm::kNone && other.name == jvm.wanted_name()) release_name(other);
    }
  }

  std::vector<Watched*> nameless;
  for (auto& entry : watched_) {
    if (is_nameless(entry)) nameless.push_back(&entry.second);
  }
  const auto turn = [&](const Watched* watched) {
    return std::tuple(watched->process->vm == Vm::kNone,
                      !names_.remembers(watched->wanted_name(), watched->selection.fingerprint),
                      watched->process->started, watched->process->pid);
  };
  std::sort(nameless.begin(), nameless.end(),
            [&](const Watched* left, const Watched* right) { return turn(left) < turn(right); });
  for (Watched* watched : nameless) {
    watched->name = names_.claim(watched->wanted_name(), watched->selection.fingerprint);
  }
}

void Discovery::release_name(Watched& watched) {
  if (watched.name.empty()) return;
  names_.release(std::exchange(watched.name, {}), watched.wanted_name(), watched.selection.fingerprint);
}

std::optional<Problem> Discovery::assign_logs() {
  std::vector<LogClaimant> claimants;
  for (const auto& [pid, watched] : watched_) {
    const Selection& selection = watched.selection;
    claimants.push_back({watched.process, selection.by_user, selection.settings->gc_logs, watched.logs});
  }
  const auto logs = given_logs_.assign(config_->settings.gc_logs, claimants);
  if (!logs) return logs.problem();

  auto former = std::exchange(log_targets_, {});
  for (const UnownedLog& log : *logs) log_targets_.insert(former.extract(log.slot));
  for (const auto& [slot, gone] : former) names_.release(gone.identity.name, gone.wanted_name, 0);
  for (const UnownedLog& log : *logs) {
    if (log_targets_.contains(log.slot)) continue;
    log_targets_[log.slot] = {.identity = {.id = ++last_id_, .name = names_.claim(log.name, 0)},
                              .wanted_name = log.name};
  }
  return std::nullopt;
}

std::vector<FoundTarget> Discovery::targets() const {
  std::vector<FoundTarget> found;
  found.reserve(watched_.size() + log_targets_.size());
  for (const auto& [pid, watched] : watched_) {
    const ContainerIdentity& container = watched.process->container;
    const TargetIdentity identity{
        .id = watched.id,
        .name = watched.name,
        .pid = pid,
        .labels = {.pod_uid = container.pod_uid, .container_id = container.container_id}};
    found.push_back({identity, watched.process, watched.logs, watched.selection.settings});
  }
  for (const auto& [slot, log] : log_targets_)
    found.push_back({log.identity, nullptr, slot, common_settings_});
  return found;
}

}  // namespace jvmpulse
