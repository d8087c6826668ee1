#include "exporter/discovery/discovery.h"

#include <algorithm>

#include "base/clock.h"
#include "base/text.h"
#include "sources/jvm/hsperfdata/perf_file.h"
#include "sources/jvm/launch/jvm_options.h"
#include "sources/jvm/launch/vm_detection.h"
#include "sources/linux/proc/capabilities.h"
#include "sources/linux/proc/process_files.h"

namespace jvmpulse {
namespace {

std::optional<Nanos> read_boot_time(const Host& host) {
  const std::string stat = host.procfs.read_kernel_file("stat").optional().value_or("");
  const auto seconds = parse_integer<std::uint32_t>(find_keyed_line(stat, "btime").value_or(""));
  return seconds ? std::optional<Nanos>(std::chrono::seconds(*seconds)) : std::nullopt;
}

// A runtime gives its default profile to containers that are not privileged, once runc has set them up.
bool is_likely_in_our_profile(const Process& process) {
  return !process.container.container_id.empty() && !process.comm.starts_with("runc:") &&
         !is_privileged(process.directory);
}

bool is_same_program(const Process& before, const Process& now) {
  return before.started == now.started && before.vm == now.vm &&
         before.is_native_image == now.is_native_image && before.arguments == now.arguments;
}

// Whether its own pid is still to come, from the file that a starting JVM is about to make.
bool learn_own_pid(Process& process) {
  if (process.knows_own_pid || process.vm != Vm::kHotSpot) return false;
  const auto own_pid = own_pid_in_perf_file_name(process);
  process.own_pid = own_pid.value_or(process.pid);
  process.knows_own_pid = own_pid.has_value();
  return !own_pid && open_perf_file(process).failed_with(Reason::kJvmStarting);
}

}  // namespace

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
  if (!std::exchange(has_surveyed_, true)) {
    resume_names(bearers(), std::exchange(resumed_names_, {}), names_);
    withdraw_shared_names(bearers(), names_, host_->now());
  }
  give_names();
  drop_those_to_open_anew();
  follow_wall_clock();
  auto log_problem = assign_logs();
  Survey survey{.targets = targets(), .problem = std::move(problem ? problem : log_problem)};
  if (std::exchange(reported_name_changes_, names_.changes()) != names_.changes())
    survey.names = names_to_save(bearers(), names_, host_->now());
  return survey;
}

template <typename Predicate>
void Discovery::drop_if(Predicate is_over) {
  std::vector<Watched> dropped;
  for (auto entry = watched_.begin(); entry != watched_.end();) {
    const auto current = entry++;
    if (is_over(current->second)) dropped.push_back(std::move(watched_.extract(current).mapped()));
  }
  for (Watched& watched : dropped) bequeath_name(watched, bearers(), names_, host_->now());
  if (!dropped.empty() && std::exchange(is_full_, false)) scanner_.forget();
}

void Discovery::reselect() {
  common_settings_ = {config_, &config_->settings};
  scanner_.forget();
  drop_if([&](Watched& watched) {
    auto selection = select_process(*watched.process, *config_);
    if (!selection) return true;
    watched.selection = std::move(*selection);
    NameRequest request = request_of(watched);
    if (request.wanted != watched.request.wanted) names_.abandon(std::exchange(watched.name, {}));
    watched.request = std::move(request);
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

  auto process =
      host_->confinement.logs_refusals() ? open_under_apparmor(sighting) : Process::open(host_, sighting.pid);
  if (!process)
    return process.failed_with(Reason::kReadError) ? std::optional(process.problem()) : std::nullopt;
  if (is_excluded(*process, *config_) && !watched_.contains(sighting.pid)) return std::nullopt;
  // Reading its mappings is the costly part, so it is spared where nothing depends on it.
  if (!may_be_jvm && !watched_.contains(sighting.pid) && !select_process(*process, *config_))
    return std::nullopt;
  process->vm = detect_vm(process->directory, sighting.stat);
  process->is_native_image =
      process->vm == Vm::kNone && sighting.stat.threads > 1 && is_native_image(process->directory);

  const auto known = watched_.find(sighting.pid);
  if (known != watched_.end() && is_same_program(*known->second.process, *process)) return std::nullopt;
  auto selection = select_process(*process, *config_);
  const bool awaits_own_pid = selection && learn_own_pid(*process);
  const auto main = selection ? read_main_argument(*process) : Problem{};
  // A JVM that is still starting will soon say what it runs, and with which options.
  if ((awaits_own_pid || main.failed_with(Reason::kJvmStarting)) && scanner_.sight_again(sighting.pid))
    return std::nullopt;

  if (known != watched_.end()) {
    const Process& before = *known->second.process;
    // A launcher that has become another program will not come back for its name.
    if (before.started == process->started) names_.abandon(std::exchange(known->second.name, {}));
    bequeath_name(known->second, {}, names_, host_->now());
    watched_.erase(known);
  }
  if (!selection) return std::nullopt;
  if (watched_.size() >= host_->most_processes) {
    is_full_ = true;
    return std::nullopt;
  }
  Watched& watched = watched_[sighting.pid];
  watched.id = ++last_id_;
  watched.profile = profile_of(*process, main.optional().value_or(""));
  watched.process = std::make_shared<const Process>(std::move(*process));
  watched.logs = std::make_shared<LogSlot>();
  watched.selection = std::move(*selection);
  watched.request = request_of(watched);
  return std::nullopt;
}

// Each refusal is a line in the kernel's log. So AppArmor is asked once about a process, and only if that is
// a target or likely to be allowed.
Result<Process> Discovery::open_under_apparmor(const ProcessScanner::Sighting& sighting) {
  auto process = Process::open(host_, sighting.pid, Process::Look::kQuiet);
  if (!process || !process->is_closed_by_apparmor() || is_excluded(*process, *config_)) return process;
  if (const auto known = watched_.find(sighting.pid); known != watched_.end()) {
    const Process& before = *known->second.process;
    if (before.is_closed_by_apparmor() && before.comm == process->comm && before.read_stat()) {
      process->started = before.started;
      return process;
    }
  }
  process->vm = detect_vm(process->directory, sighting.stat);
  const bool is_target = select_process(*process, *config_).has_value();
  if (!is_target && (sighting.was_refused || !is_likely_in_our_profile(*process))) return Problem{};
  if (!host_->confinement.is_refused(host_->procfs, sighting.pid)) return Process::open(host_, sighting.pid);
  if (!is_target) {
    scanner_.note_refused(sighting.pid);
    return Problem{};
  }
  const auto stat = read_task_stat(host_->procfs, std::to_string(sighting.pid) + "/stat");
  if (!stat) return stat.problem();
  process->started = stat->started;
  return process;
}

NameRequest Discovery::request_of(const Watched& watched) const {
  const Profile& profile = watched.profile;
  // The user has said that all that fit the rule are one service, so its name passes to the next of them.
  if (!watched.selection.name.empty())
    return {.wanted = watched.selection.name,
            .kinship = {.instance = profile.kinship.instance},
            .is_by_rule = true};
  if (config_->target_names == NameStyle::kCommand) return {profile.command_name, profile.kinship, ""};
  return {profile.labels.service, profile.kinship, profile.mark};
}

std::vector<NameBearer*> Discovery::bearers() {
  std::vector<NameBearer*> all;
  all.reserve(watched_.size());
  for (auto& entry : watched_) all.push_back(&entry.second);
  return all;
}

void Discovery::give_names() {
  const auto is_nameless = [](const auto& entry) { return entry.second.name.empty(); };
  if (std::none_of(watched_.begin(), watched_.end(), is_nameless)) return;
  // A newcomer may be the restart of one whose end has not been reported yet.
  drop_if(
      [](const Watched& watched) { return watched.process->read_stat().failed_with(Reason::kProcessGone); });
  name_newcomers(bearers(), names_, host_->now());
}

// The next survey finds them again, under the same names.
void Discovery::drop_those_to_open_anew() {
  constexpr Nanos kBetweenChecks = std::chrono::seconds(3);
  if (host_->now() < directories_due_) return;
  directories_due_ = host_->now() + kBetweenChecks;
  drop_if([&](Watched& watched) {
    if (!watched.had_lost_its_directory && !watched.directory_check.due(host_->now())) return false;
    // A process that is ending loses it too, for a moment.
    const bool has_lost_it = watched.process->has_lost_its_directory();
    return std::exchange(watched.had_lost_its_directory, has_lost_it) && has_lost_it;
  });
}

// The kernel's boot time wavers by a second, so it is taken anew only after a step of the wall clock.
void Discovery::follow_wall_clock() {
  constexpr Nanos kWavering = std::chrono::seconds(1);
  const Nanos lead = wall_now() - host_->now();
  if (watched_.empty() || (booted_at_ && std::chrono::abs(lead - wall_clock_lead_) <= kWavering)) return;
  wall_clock_lead_ = lead;
  const auto booted_at = read_boot_time(*host_);
  if (!booted_at_ || (booted_at && std::chrono::abs(*booted_at - *booted_at_) > kWavering))
    booted_at_ = booted_at;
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
  for (const auto& [slot, gone] : former) names_.abandon(gone.name);
  for (const UnownedLog& log : *logs) {
    if (log_targets_.contains(log.slot)) continue;
    log_targets_[log.slot] = {.id = ++last_id_, .name = names_.claim({.wanted = log.name}, host_->now())};
  }
  return std::nullopt;
}

std::vector<FoundTarget> Discovery::targets() const {
  std::vector<FoundTarget> found;
  found.reserve(watched_.size() + log_targets_.size());
  for (const auto& [pid, watched] : watched_) {
    const Process& process = *watched.process;
    TargetIdentity identity{.id = watched.id,
                            .name = watched.name,
                            .pid = pid,
                            .own_pid = process.knows_own_pid ? std::optional(process.own_pid) : std::nullopt,
                            .labels = watched.profile.labels,
                            .started = started_on_host_clock(process),
                            .origin = watched.profile.origin};
    if (booted_at_) identity.started_at = *booted_at_ + process.started;
    found.push_back({identity, watched.process, watched.logs, watched.selection.settings,
                     watched.request.wanted + '/' + std::to_string(watched.request.kinship.lineage)});
  }
  for (const auto& [slot, log] : log_targets_) found.push_back({log, nullptr, slot, common_settings_});
  return found;
}

}  // namespace jvmpulse
