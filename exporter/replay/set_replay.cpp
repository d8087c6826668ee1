#include "exporter/replay/set_replay.h"

#include <fmt/format.h>

#include <utility>

#include "base/text.h"
#include "exporter/replay/log_input.h"
#include "exporter/sampling/collector_table.h"
#include "sources/jvm/gclog/lines/line_splitter.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kReplayReadBytes = std::size_t{96} * 1024;
// A tick writes every series, which costs as much as parsing many pauses; these bound what waits for one.
constexpr std::size_t kPausesPerTick = 512;
constexpr std::uint64_t kBytesPerTick = std::uint64_t{4} << 20;
// Of other text, such as the application's output, before the first line of a GC log.
constexpr std::uint64_t kMaxForeignBytes = std::uint64_t{64} << 20;

}  // namespace

SetReplay::SetReplay(const LogSet& set, const Settings& settings, TimeWindow window, ReplayOutput& output,
                     Progress& progress, std::ostream& errors)
    : set_(set),
      settings_(settings),
      window_(std::move(window)),
      output_(output),
      progress_(progress),
      errors_(errors) {
  start_collectors();
}

void SetReplay::start_collectors() {
  collectors_ = CollectorSet();
  collectors_.select(plan_plugins(all_plugins(), [](const Plugin& plugin) { return plugin.replays; }));
}

bool SetReplay::run() {
  for (const LogCopy& copy : set_.copies)
    complain(fmt::format("{}: note: skipped, since all its text is also in {}", copy.path, copy.original));
  std::vector<std::string> paths;
  paths.reserve(set_.files.size());
  for (const LogProbe& file : set_.files) paths.push_back(printable(name_of_input(file.path)));
  output_.note_files(paths);
  bool read_all = true;
  for (const LogProbe& file : set_.files) {
    if (file.starts_jvm && file.uptime) reader_.finish();  // The JVM before may have been killed in mid-line.
    read_all &= read_file(file);
  }
  reader_.finish();
  if (!knows_format()) {
    if (read_all) complain_of_no_log(set_.files.front().path);
    return false;
  }
  tick(true);
  if (const std::string problem = window_.problem(); !problem.empty()) {
    complain(name_of_input(set_.files.front().path) + ": " + problem);
    return false;
  }
  if (records_read_ > 0 || records_unreadable_ == 0) return read_all;
  complain(name_of_input(set_.files.front().path) +
           ": every pause in it is cut off or unreadable; if its lines are wrapped in JSON, unwrap them, as "
           "with: jq -j .log FILE | jvmpulse replay -");
  return false;
}

bool SetReplay::read_file(const LogProbe& file) {
  Result<LogInput> input = LogInput::open(file.path);
  if (!input) {
    complain(input.problem().detail);
    return false;
  }
  std::vector<char> buffer(kReplayReadBytes);
  for (std::uint64_t position = 0;;) {
    const Result<std::string_view> bytes = input->read(buffer);
    if (!bytes) {
      complain(bytes.problem().detail);
      reader_.finish();
      return false;
    }
    if (bytes->empty()) break;
    if (!feed(*bytes)) {
      complain_of_no_log(file.path);
      return false;
    }
    const std::uint64_t next = file.size > 0 ? input->position() : position + bytes->size();
    progress_.advance(next - std::exchange(position, next));
  }
  if (input->was_cut_off()) {
    complain(name_of_input(file.path) + ": warning: the gzip data is cut off; using what came before");
    reader_.finish();
  }
  return true;
}

bool SetReplay::feed(std::string_view bytes) {
  reader_.feed(bytes);
  if (!knows_format()) {
    foreign_bytes_ += without_leading_nuls(bytes).size();
    return foreign_bytes_ <= kMaxForeignBytes;
  }
  bytes_since_tick_ += bytes.size();
  if (reader_.pauses_waiting() >= kPausesPerTick || bytes_since_tick_ >= kBytesPerTick) tick();
  return true;
}

void SetReplay::tick(bool is_last) {
  bytes_since_tick_ = 0;
  GcLogBatch batch = reader_.take();
  records_read_ += batch.pauses.size() + batch.scavenges.size() + batch.cycles.size();
  records_unreadable_ += batch.losses.unreadable_records;
  WindowCuts cuts = window_.apply(batch);
  while (std::optional<GcLogBatch> ended = splitter_.take_ended_run(batch)) {
    output_.note_cuts(cuts.take_until_run(ended->info.run));
    collect(std::move(*ended), true);
    ++run_number_;
    start_collectors();
  }
  output_.note_cuts(cuts);
  collect(std::move(batch), is_last);
}

void SetReplay::collect(GcLogBatch batch, bool ends_run) {
  const std::string name = run_number_ == 1 ? set_.name : fmt::format("{} (run {})", set_.name, run_number_);
  const Facts facts{.gc_log = std::move(batch)};
  Collected collected = collectors_.collect(facts, settings_);
  output_.tick(name, *facts.gc_log, collected.figures);
  if (!ends_run) return;
  progress_.clear();
  output_.end_log({.identity = {.name = name}, .collected = std::move(collected)}, facts.gc_log->info);
}

void SetReplay::complain_of_no_log(const std::string& path) {
  const std::string where =
      foreign_bytes_ > kMaxForeignBytes ? fmt::format(" of the first {} MiB", kMaxForeignBytes >> 20) : "";
  const std::string why =
      foreign_bytes_ == 0
          ? "it is empty"
          : "no line" + where +
                " is in HotSpot's -Xlog or -Xloggc format, or OpenJ9's verbose GC or -Xtgc format";
  complain(name_of_input(path) + ": not a GC log: " + why);
}

void SetReplay::complain(const std::string& message) {
  progress_.clear();
  errors_ << "jvmpulse: " << printable(message) << '\n';
  output_.note_problem(printable(message));
}

}  // namespace jvmpulse
