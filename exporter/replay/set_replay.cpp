#include "exporter/replay/set_replay.h"

#include <fmt/format.h>

#include <utility>

#include "collectors/core/table.h"
#include "collectors/sources/gclog/lines/line_splitter.h"
#include "collectors/sources/io/text.h"
#include "exporter/replay/log_input.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kReplayReadBytes = std::size_t{96} * 1024;
// A tick writes every series, which costs as much as parsing many pauses; these bound what waits for one.
constexpr std::size_t kPausesPerTick = 512;
constexpr std::uint64_t kBytesPerTick = std::uint64_t{4} << 20;
// Of other text, such as the application's output, before the first line of a GC log.
constexpr std::uint64_t kMaxForeignBytes = std::uint64_t{64} << 20;

}  // namespace

SetReplay::SetReplay(const LogSet& set, const Settings& settings, ReplayOutput& output, Progress& progress,
                     std::ostream& errors)
    : set_(set), settings_(settings), output_(output), progress_(progress), errors_(errors) {
  collectors_.select(plan_plugins(all_plugins(), [](const Plugin& plugin) { return plugin.replays; }));
}

bool SetReplay::run() {
  for (const LogCopy& copy : set_.copies)
    complain(fmt::format("{}: note: skipped, since all its text is also in {}", copy.path, copy.original));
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
  progress_.clear();
  output_.end_log({.identity = {.name = set_.name}, .collected = tick()}, reader_.info());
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

Collected SetReplay::tick() {
  bytes_since_tick_ = 0;
  const Facts facts{.gc_log = reader_.take()};
  records_read_ += facts.gc_log->pauses.size() + facts.gc_log->scavenges.size();
  records_unreadable_ += facts.gc_log->losses.unreadable_records;
  Collected collected = collectors_.collect(facts, settings_);
  output_.tick(set_.name, *facts.gc_log, collected.figures);
  return collected;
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
}

}  // namespace jvmpulse
