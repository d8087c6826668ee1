#include "sources/jvm/hsperfdata/perf_data_source.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

#include "base/backoff.h"
#include "sources/jvm/hsperfdata/perf_counters.h"
#include "sources/jvm/hsperfdata/perf_file.h"
#include "sources/jvm/hsperfdata/read_pace.h"
#include "sources/linux/proc/cpu_readings.h"

namespace jvmpulse {
namespace {

// Read beyond the used part, so that entries added since the last tick seldom need a second read.
constexpr std::size_t kRoomForNewEntries = 1024;

template <typename Store>
Result<std::string> read_used_part(const Store& file, std::size_t& used) {
  for (;;) {
    std::string bytes(used + kRoomForNewEntries, '\0');
    const auto filled = file.read_at(0, bytes);
    if (!filled) return filled.problem();
    const bool may_go_on = filled->size() == bytes.size();
    bytes.resize(filled->size());
    const auto header = parse_perf_header(bytes);
    if (header) used = header->used;
    if (used <= bytes.size() || !may_go_on) return bytes;
  }
}

// The JVM keeps counters, but they are in no file that we can open.
bool is_only_in_memory(const Result<File>& file) {
  constexpr std::array kReasons{Reason::kPerfDataNotShared, Reason::kNoPasswdEntry,
                                Reason::kPerfDataNotCreated, Reason::kPerfDataTaken,
                                Reason::kPerfDataDeleted};
  return std::any_of(kReasons.begin(), kReasons.end(),
                     [&](Reason reason) { return file.failed_with(reason); });
}

}  // namespace

struct PerfDataSource::Reader {
  Reader(std::shared_ptr<const Process> watched, OpenCounterStore open)
      : process(std::move(watched)), open_in_memory(std::move(open)) {}

  void find(ReadMemory memory) {
    if (memory != std::exchange(memory_was, memory)) {
      region = {};
      search = {};
    }
    if (file || region || !search.due(process->host->now())) return;
    file = open_perf_file(*process);
    if (memory == ReadMemory::kYes && is_only_in_memory(file)) region = open_in_memory(*process);
  }

  Result<JvmStats> read() {
    safepoint_count.clear();
    if (file) return read_from(*file);
    return region ? read_from(**region) : file.problem();
  }

  template <typename Store>
  Result<JvmStats> read_from(const Store& store) {
    const auto bytes = read_used_part(store, used);
    if (!bytes) return bytes.problem();
    auto stats = counters.read(*bytes, process->host->now());
    if (!stats) return Problem{stats.problem().reason, store.path() + ": " + stats.problem().detail};
    // A concurrent collector changes the heap between its pauses too.
    const std::size_t place = stats->gc.is_concurrent() ? 0 : counters.place_of_safepoint_count();
    safepoint_count = place == 0 ? "" : bytes->substr(place, sizeof(std::int64_t));
    return stats;
  }

  // Since the last read. It copies one counter in place of all.
  bool has_had_no_pause() const {
    if (safepoint_count.empty()) return false;
    std::array<char, sizeof(std::int64_t)> buffer{};
    const std::size_t place = counters.place_of_safepoint_count();
    const auto count = file ? file->read_at(place, buffer) : (*region)->read_at(place, buffer);
    return count && *count == safepoint_count;
  }

  std::mutex mutex;
  std::shared_ptr<const Process> process;
  OpenCounterStore open_in_memory;
  Backoff search;
  Result<File> file;
  Result<std::unique_ptr<CounterStore>> region;
  ReadMemory memory_was = ReadMemory::kNo;
  std::size_t used = PerfHeader::kSize;
  PerfCounters counters;
  std::string safepoint_count;  // as its bytes
  ReadPace pace;
};

class PerfDataSource::ReadsBetweenTicks final : public Task {
 public:
  explicit ReadsBetweenTicks(std::shared_ptr<Reader> reader) : reader_(std::move(reader)) {}

  NextStep step(const StepBudget& /*budget*/) override {
    const std::scoped_lock lock(reader_->mutex);
    reader_->read();
    return NextStep::after(reader_->pace.until_next_read(reader_->process->host->now()));
  }

 private:
  std::shared_ptr<Reader> reader_;
};

PerfDataSource::PerfDataSource(std::shared_ptr<const Process> process, std::shared_ptr<const LogSlot> logs,
                               OpenCounterStore open_in_memory, std::shared_ptr<const TaskGroup> tasks)
    : reader_(std::make_shared<Reader>(std::move(process), std::move(open_in_memory))),
      logs_(std::move(logs)),
      tasks_(std::move(tasks)) {}

Result<JvmStats> PerfDataSource::read(ReadMemory memory) {
  const std::scoped_lock lock(reader_->mutex);
  reader_->find(memory);
  auto stats = take_beat();
  if (stats && stats->pauses) {
    const auto earlier = std::exchange(probed_pauses_, {});
    stats->pauses->insert(stats->pauses->begin(), earlier.begin(), earlier.end());
  }
  return stats;
}

bool PerfDataSource::probe() {
  constexpr double kLongStopSeconds = 0.1;
  const std::scoped_lock lock(reader_->mutex);
  if (!was_readable_) return false;
  is_probed_ = true;
  if (!between_ticks_.is_running() && reader_->has_had_no_pause()) return false;
  const auto safepoints = safepoints_;
  const double seconds_before = safepoint_seconds_.value_or(0);
  const auto used_before = heap_used_;
  const auto stats = take_beat();
  if (!stats) return true;
  // What a concurrent cycle has left shows only until the next. ZGC refreshes the heap's use only in one.
  const bool had_cycle =
      stats->gc.is_concurrent() &&
      (heap_used_ < used_before || (stats->gc == GcKind::kZgc && heap_used_ > used_before));
  const double stopped_seconds = safepoint_seconds_.value_or(0) - seconds_before;
  // A safepoint is counted as it begins, and timed as it ends.
  const bool is_stopped = stats->in_pause_for || (safepoints_ != safepoints && stopped_seconds == 0);
  if (stats->pauses)
    probed_pauses_.insert(probed_pauses_.end(), stats->pauses->begin(), stats->pauses->end());
  const auto is_full = [](const CountedPause& counted) { return counted.pause.kind == PauseKind::kFull; };
  return had_cycle || is_stopped || stopped_seconds > kLongStopSeconds ||
         std::ranges::any_of(probed_pauses_, is_full);
}

Result<JvmStats> PerfDataSource::take_beat() {
  auto stats = reader_->read();
  was_readable_ = static_cast<bool>(stats);
  if (stats) {
    stats->pauses = reader_->counters.take_pauses();
    safepoints_ = stats->safepoints;
    safepoint_seconds_ = stats->safepoint_seconds;
    heap_used_ = stats->heap ? std::optional(stats->heap->used) : std::nullopt;
  }

  const Host& host = *reader_->process->host;
  // The moment between a probe and a read tells nothing of the rate of collections.
  if (is_probed_ && host.now() - beat_at_ < kShortestBeat) return stats;
  beat_at_ = host.now();
  const auto period = stats && stats->pauses
                          ? reader_->pace.period_after(*stats->pauses, stats->gc, host.now())
                          : std::nullopt;
  // Files that are not the kernel's have no life between ticks.
  if (!period || !tasks_ || (logs_ && logs_->gives_pauses) || !host.procfs.is_on_procfs()) {
    between_ticks_ = {};
    return stats;
  }
  if (!between_ticks_.is_running())
    between_ticks_ = tasks_->start_timer(std::make_unique<ReadsBetweenTicks>(reader_), *period);
  return stats;
}

}  // namespace jvmpulse
