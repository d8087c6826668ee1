#include "sources/jvm/gclog/format_choice.h"

#include <algorithm>
#include <array>
#include <utility>

#include "sources/jvm/gclog/legacy/legacy_parser.h"
#include "sources/jvm/gclog/openj9/openj9_tgc_parser.h"
#include "sources/jvm/gclog/openj9/openj9_xml_parser.h"
#include "sources/jvm/gclog/unified/unified_parser.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kShortestKnownLine = std::string_view("SCV.T").size();

struct KnownFormat {
  GcLogFormat format;
  std::string_view vm;
  bool (*recognizes)(std::string_view line);
  std::unique_ptr<GcLogParser> (*make_parser)();
};

template <typename Parser>
constexpr KnownFormat known_format(GcLogFormat format, std::string_view vm) {
  return {format, vm, &Parser::recognizes,
          []() -> std::unique_ptr<GcLogParser> { return std::make_unique<Parser>(); }};
}

constexpr std::array kKnownFormats = {
    known_format<UnifiedParser>(GcLogFormat::kUnified, "hotspot"),
    known_format<LegacyParser>(GcLogFormat::kLegacy, "hotspot"),
    known_format<OpenJ9XmlParser>(GcLogFormat::kOpenJ9Xml, "openj9"),
    known_format<OpenJ9TgcParser>(GcLogFormat::kOpenJ9Tgc, "openj9"),
};

std::size_t records_in(const GcLogBatch& batch) {
  return batch.pauses.size() + batch.cycles.size() + batch.stalls.size() + batch.out_of_memory.size() +
         batch.scavenges.size();
}

template <typename Event>
void move_into_run(std::vector<Event>& events, std::uint32_t run, std::vector<Event>& out) {
  for (Event& event : events) out.emplace_back(std::move(event)).run = run;
}

void release_held(GcLogBatch& held, GcLogBatch& out) {
  const std::uint32_t run = out.info.run;
  out.info = held.info;
  out.info.run = run;
  out.losses += held.losses;
  move_into_run(held.pauses, run, out.pauses);
  move_into_run(held.cycles, run, out.cycles);
  move_into_run(held.stalls, run, out.stalls);
  move_into_run(held.out_of_memory, run, out.out_of_memory);
  out.scavenges.insert(out.scavenges.end(), held.scavenges.begin(), held.scavenges.end());
}

}  // namespace

bool FormatChoice::read(const LogLine& line, GcLogBatch& out) {
  if (chosen_) {
    const std::size_t before = records_in(out);
    const bool is_its_own = chosen_->read(line, out);
    note_records(records_in(out) - before);
    if (is_its_own) return true;
  }
  add_rival_for(line.text, out.info.format);
  for (Rival& rival : rivals_) {
    rival.parser->read(line, rival.held);
    rival.held.ended_runs.clear();
  }
  let_rival_take_over(out);
  return false;
}

bool FormatChoice::is_amid_record() const {
  return (chosen_ && chosen_->is_amid_record()) ||
         std::ranges::any_of(rivals_, [](const Rival& rival) { return rival.parser->is_amid_record(); });
}

void FormatChoice::settle(GcLogBatch& out) {
  const std::size_t before = records_in(out);
  if (chosen_) chosen_->settle(out);
  note_records(records_in(out) - before);
  for (Rival& rival : rivals_) rival.parser->settle(rival.held);
  let_rival_take_over(out);
}

void FormatChoice::finish(GcLogBatch& out) {
  const std::size_t before = records_in(out);
  if (chosen_) chosen_->finish(out);
  note_records(records_in(out) - before);
  for (Rival& rival : rivals_) rival.parser->finish(rival.held);
  let_rival_take_over(out);
}

void FormatChoice::add_rival_for(std::string_view line, GcLogFormat chosen) {
  if (line.size() < kShortestKnownLine) return;
  for (const KnownFormat& known : kKnownFormats) {
    const auto has_format = [&](const Rival& rival) { return rival.held.info.format == known.format; };
    if (known.format == chosen || std::ranges::any_of(rivals_, has_format) || !known.recognizes(line))
      continue;
    rivals_.push_back({known.make_parser(), {.info = {.format = known.format, .vm = std::string(known.vm)}}});
    return;
  }
}

void FormatChoice::note_records(std::size_t found) {
  if (found == 0) return;
  records_ += found;
  rivals_.clear();
}

bool FormatChoice::outdoes_chosen(const Rival& rival, const GcLogInfo& chosen) const {
  // A JVM that has named its collector is not ousted by a line or two without a clock.
  const bool lacks_clock = !rival.held.pauses.empty() && !rival.held.pauses.front().end_uptime;
  if (chosen_ && chosen.collector.is_known() && lacks_clock)
    return records_in(rival.held) >= kRecordsToTakeOver;
  if (!chosen_ || records_in(rival.held) >= std::min(records_ + 1, kRecordsToTakeOver)) return true;
  return records_ == 0 && !chosen.collector.is_known() && rival.held.info.collector.is_known();
}

void FormatChoice::let_rival_take_over(GcLogBatch& out) {
  const auto winner =
      std::ranges::find_if(rivals_, [&](const Rival& rival) { return outdoes_chosen(rival, out.info); });
  if (winner == rivals_.end()) return;
  if (records_ > 0) {
    chosen_->finish(out);
    begin_next_run(out);
    if (!winner->held.pauses.empty()) winner->held.pauses.front().follows_restart = true;
  }
  records_ = records_in(winner->held);
  release_held(winner->held, out);
  chosen_ = std::move(winner->parser);
  rivals_.clear();
}

}  // namespace jvmpulse
