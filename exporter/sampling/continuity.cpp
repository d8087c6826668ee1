#include "exporter/sampling/continuity.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/clock.h"
#include "base/format.h"
#include "base/text.h"
#include "collectors/state_archive.h"
#include "exporter/log.h"
#include "exporter/record/recorder.h"
#include "findings/steady_finding.h"

namespace jvmpulse {
namespace {

constexpr const char* kOwnStateId = "exporter";
// A process that still runs may be found late, or not be wanted any more.
constexpr Nanos kLeftLifeAwaitedFor = std::chrono::seconds(30);
constexpr Nanos kMostBetweenOwnStates = std::chrono::minutes(30);
// A flood of short jobs makes the state large, and changes it at each tick.
constexpr std::size_t kOwnStateBytesPerSecond = 16 << 10;

struct LifeState {
  void keep(StateArchive& archive) { archive.version(1)(origin, collectors); }

  ProcessOrigin origin;
  std::string collectors;
};

std::optional<LifeState> life_state_in(const SavedState* saved) {
  LifeState state;
  if (saved == nullptr || !restore_from_bytes(saved->bytes, [&](StateArchive& archive) { archive(state); }))
    return std::nullopt;
  return state;
}

std::string service_state_prefix(const FoundTarget& target) {
  return fmt::format("{}{}/", kServiceStatePrefix, target.service);
}

Nanos from_epoch_seconds(double seconds) { return std::chrono::duration_cast<Nanos>(Seconds(seconds)); }

EndedTarget ended_target_of(const Recorder::LeftLife& left, TargetExit exit) {
  const RecordedLife& life = left.life;
  EndedTarget ended{{.name = life.target, .pid = life.pid, .labels = life.labels},
                    std::move(exit),
                    {.jvm = {.vm = life.vm, .version = life.version}}};
  if (life.started) ended.identity.started_at = from_epoch_seconds(*life.started);
  std::vector<SavedFinding> findings;
  findings.reserve(left.incidents.size());
  for (const Incident& one : left.incidents)
    findings.push_back({one.finding, one.severity, one.subject, one.evidence, one.remedy});
  ended.exit.heap_was_full = std::ranges::any_of(left.incidents, [](const Incident& one) {
    return one.finding == "heap_full" || one.finding == "out_of_memory";
  });
  describe_last_state(ended.last, life.gc, findings);
  return ended;
}

}  // namespace

Continuity::Continuity(Recorder& recorder, std::shared_ptr<const Host> host, ExitHistory& exits,
                       CollectorSet& machine)
    : recorder_(recorder),
      host_(std::move(host)),
      exits_(exits),
      machine_(machine),
      boot_id_(trim(host_->procfs.read_kernel_file("sys/kernel/random/boot_id").optional().value_or(""))),
      own_state_saved_at_(host_->now()) {
  if (recorder_.recall()) {
    left_lives_due_ = host_->now() + kLeftLifeAwaitedFor;
  } else {
    without_file_since_ = to_seconds(wall_now());
  }
  restore_own_state();
}

void Continuity::restore_own_state() {
  const SavedState* saved = recorder_.state(kOwnStateId);
  if (saved == nullptr) return;
  const Nanos now = host_->now();
  const Nanos lead = wall_now() - now;
  ExitHistory exits;
  std::vector<SavedName> names;
  std::string machine;
  const bool fits = restore_from_bytes(saved->bytes, [&](StateArchive& archive) {
    std::string boot_id;
    Nanos saved_at{};
    Nanos saved_lead{};
    archive.version(1)(boot_id, saved_at, saved_lead, names, machine);
    has_rebooted_ = boot_id != boot_id_ || saved_at > now;
    // Only the wall clock spans a reboot, and nothing was saved in the future.
    const Nanos shift = has_rebooted_ ? std::min(saved_lead - lead, now - saved_at) : Nanos::zero();
    for (SavedName& name : names) {
      name.at = (name.process ? saved_at : name.at) + shift;
      if (has_rebooted_) name.process.reset();
    }
    exits.keep_state(archive, shift);
  });
  if (!fits) return log_info("the saved names and exits are of another version, and are dropped");
  names_ = std::move(names);
  exits_ = std::move(exits);
  if (!has_rebooted_) machine_.restore(&Collector::keep, machine);
}

std::size_t Continuity::save_own_state() {
  Nanos now = host_->now();
  Nanos lead = wall_now() - now;
  std::string machine = machine_.save(&Collector::keep);
  std::string bytes = save_as_bytes([&](StateArchive& archive) {
    archive.version(1)(boot_id_, now, lead, names_, machine);
    exits_.keep_state(archive);
  });
  const std::size_t size = bytes.size();
  recorder_.save_state(kOwnStateId, std::move(bytes));
  own_state_saved_at_ = now;
  is_own_state_stale_ = false;
  return size;
}

bool Continuity::begin_tick() {
  recorder_.begin_tick(host_->now(), wall_now());
  if (!recorder_.recall()) return false;
  inherits_late_ = std::exchange(without_file_since_, std::nullopt);
  is_own_state_stale_ = true;
  left_lives_due_ = host_->now() + kLeftLifeAwaitedFor;
  return true;
}

void Continuity::note_names(std::vector<SavedName> names) {
  names_ = std::move(names);
  is_own_state_stale_ = true;
}

std::string Continuity::life_id_of(int pid, ClockTicks started) const {
  return record_id_of(fmt::format("{} {} {}", boot_id_, pid, started.count()));
}

LifeRecorder& Continuity::begin(const FoundTarget& target, CollectorSet& collectors) {
  if (!target.process)
    return recorder_.begin_life(record_id_of(fmt::format("{} log {}", boot_id_, target.identity.name)));
  const std::string id = life_id_of(target.process->pid, target.process->started);
  const auto state = life_state_in(recorder_.state(id));
  if (!state || !collectors.restore(&Collector::keep, state->collectors)) {
    if (state) log_info(target.identity.name + ": a saved state is of another version, and is dropped");
    inherit(target, collectors);
  }
  return recorder_.begin_life(id);
}

void Continuity::inherit(const FoundTarget& target, CollectorSet& collectors,
                         std::optional<double> saved_before) {
  if (!target.process) return;
  // That of its own name, or else of any replica.
  const std::string prefix = service_state_prefix(target);
  const SavedState* saved = recorder_.state(prefix + target.identity.name);
  if (saved == nullptr) saved = recorder_.newest_state_under(prefix);
  if (saved != nullptr && (!saved_before || saved->saved < *saved_before))
    collectors.restore(&Collector::keep_for_service, saved->bytes);
}

bool Continuity::is_running(const std::string& life, int pid) const {
  const auto stat = read_task_stat(host_->procfs, std::to_string(pid) + "/stat");
  if (!stat) return !stat.failed_with(Reason::kNotFound) && !stat.failed_with(Reason::kProcessGone);
  return !stat->ended() && life_id_of(pid, stat->started) == life;
}

void Continuity::settle_left_lives(const Facts& common) {
  if (!left_lives_due_) return;
  const bool is_last_look = common.now >= *left_lives_due_;
  if (is_last_look) left_lives_due_.reset();
  for (const Recorder::LeftLife& left : recorder_.left_lives()) {
    const RecordedLife& life = left.life;
    if (!life.pid || is_running(life.id, *life.pid)) {
      if (is_last_look) recorder_.end_left_life(left, std::nullopt);
      continue;
    }
    const double time = std::max(to_seconds(common.wall_time), life.last_seen);
    TargetExit exit{.evidence = fmt::format("It ended while jvmpulse was down, between {} and {} UTC.{}",
                                            date_text(life.last_seen), date_text(time),
                                            has_rebooted_ ? " The machine has been restarted since." : ""),
                    .at = common.now,
                    .wall_time = common.wall_time,
                    .origin = life_state_in(recorder_.state(life.id)).value_or(LifeState()).origin};
    log_warning(fmt::format("{}: pid {} is gone. {}", life.target, *life.pid, exit.evidence));
    recorder_.end_left_life(left, RecordedExit{.time = time, .evidence = exit.evidence, .was_seen = false});
    exits_.add(ended_target_of(left, std::move(exit)));
    is_own_state_stale_ = true;
  }
}

void Continuity::end(LifeRecorder& life, const FoundTarget& target, const CollectorSet& collectors,
                     const TargetExit* exit) {
  if (life.was_seen()) save_service_state(target, collectors);
  recorder_.end_life(life, exit);
  is_own_state_stale_ = true;
}

void Continuity::note(LifeRecorder& life, const FoundTarget& target, CollectorSet& collectors,
                      const Facts& facts, const Figures& figures) {
  if (inherits_late_) inherit(target, collectors, inherits_late_);
  if (recorder_.note(life, facts, *target.settings, figures)) save(life, target, collectors);
}

void Continuity::save(LifeRecorder& life, const FoundTarget& target, const CollectorSet& collectors) {
  if (!target.process || !life.was_seen()) return;
  LifeState state{target.identity.origin, collectors.save(&Collector::keep)};
  recorder_.save_state(life.life().id, save_as_bytes([&](StateArchive& archive) { archive(state); }));
  save_service_state(target, collectors);
}

void Continuity::save_service_state(const FoundTarget& target, const CollectorSet& collectors) {
  if (!target.process) return;
  recorder_.save_state(service_state_prefix(target) + target.identity.name,
                       collectors.save(&Collector::keep_for_service));
}

void Continuity::report_health(Collected& machine) const {
  const std::optional<RecordHealth> health = recorder_.health();
  if (!health) return;
  add_outcome(machine, "record", health->problem ? *health->problem : State::ok(), {});
  if (health->bytes) machine.report.add(kRecordSize, static_cast<double>(*health->bytes));
  machine.report.add(kRecordDroppedRows, static_cast<double>(health->dropped_rows));
}

void Continuity::end_tick(const Facts& common) {
  inherits_late_.reset();
  const bool is_due = is_own_state_stale_ || common.now - own_state_saved_at_ >= kMostBetweenOwnStates;
  if (is_due && common.now >= own_state_allowed_at_)
    own_state_allowed_at_ = common.now + std::chrono::seconds(save_own_state() / kOwnStateBytesPerSecond);
  recorder_.end_tick();
}

void Continuity::finish() {
  save_own_state();
  // A folder that never could be written has been logged already.
  if (!recorder_.finish() && !without_file_since_) log_warning("the end of the record could not be written");
}

}  // namespace jvmpulse
