#include "exporter/views/top/screen_lines.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "exporter/views/check/text_writer.h"
#include "exporter/views/text/table_layout.h"
#include "exporter/views/wording/fleet_view.h"
#include "exporter/views/wording/main_figures.h"
#include "exporter/views/wording/target_view.h"

namespace jvmpulse {
namespace {

Tone tone_of(Standing standing) {
  if (standing <= Standing::kDied) return Tone::kAlarm;
  if (standing == Standing::kTroubled) return Tone::kWarning;
  return standing == Standing::kCalm ? Tone::kCalm : Tone::kPlain;
}

class ScreenWriter {
 public:
  explicit ScreenWriter(ScreenWidth width) : width_(width) {}

  void skip() { lines.emplace_back(); }

  void paragraph(std::string_view lead, std::string_view text, Tone tone = Tone::kPlain) {
    std::stringstream broken;
    TextWriter(broken, width_).line(lead, text);
    for (std::string line; std::getline(broken, line);) lines.push_back({line, tone});
  }

  void table(const Table& table) {
    paragraph("", table.title, Tone::kHeading);
    for (std::string& line : lay_out(table, width_)) lines.push_back({std::move(line)});
  }

  std::vector<ScreenLine> lines;

 private:
  ScreenWidth width_;
};

void write_trouble(const ShownTarget& target, ScreenWriter& out) {
  const auto write_verdict = [&](Tone tone) {
    const VerdictView verdict = verdict_of(target);
    if (verdict.title.empty()) return;
    out.skip();
    out.paragraph("", verdict.title, tone);
    for (const std::string& sentence : verdict.sentences) out.paragraph("  ", sentence);
  };
  if (target.has_ended()) write_verdict(tone_of(target.standing()));
  for (const Finding& finding : target.findings()) {
    out.skip();
    out.paragraph("! ", fmt::format("{} ({})", finding.title, severity_and_subject(finding)),
                  finding.severity == Severity::kCritical ? Tone::kAlarm : Tone::kWarning);
    out.paragraph("  ", finding.evidence);
    out.paragraph("  Fix: ", finding.remedy);
  }
  if (!target.has_ended())
    write_verdict(tone_of(target.figures->findings.empty() ? target.standing() : Standing::kUnsure));
  if (const std::string restart = restart_note(target); !restart.empty()) {
    out.skip();
    out.paragraph("", restart);
  }
}

}  // namespace

std::vector<ScreenLine> wrapped(const std::vector<ScreenLine>& lines, ScreenWidth width) {
  ScreenWriter out(width);
  for (const ScreenLine& line : lines) {
    // A frame is one word. It is cut at its start, since its method and line tell more than its package.
    constexpr std::string_view kFrameLead = "    at ";
    std::string_view text = line.text;
    if (!text.starts_with(kFrameLead)) {
      const std::size_t lead = std::min(text.find_first_not_of(' '), text.size());
      out.paragraph(text.substr(0, lead), text.substr(lead), line.tone);
    } else if (width && width_of(text) > *width) {
      const std::size_t excess = width_of(text) + 1 - *width;
      text.remove_prefix(kFrameLead.size());
      text.remove_prefix(start_within(text, excess).size());
      out.lines.push_back({fmt::format("{}~{}", kFrameLead, text), line.tone});
    } else {
      out.lines.push_back(line);
    }
  }
  return std::move(out.lines);
}

std::vector<ScreenLine> fleet_lines(const std::vector<ShownTarget>& targets, ScreenWidth width) {
  if (targets.empty()) return {{"No JVM in sight. `jvmpulse check` says why."}};
  std::vector<ScreenLine> lines;
  for (std::string& text : lay_out(fleet_table(targets), width)) {
    const Tone tone = lines.empty() ? Tone::kHeading : tone_of(targets[lines.size() - 1].standing());
    lines.push_back({std::move(text), tone});
  }
  return lines;
}

std::vector<ScreenLine> target_lines(const ShownTarget& target, ScreenWidth width) {
  ScreenWriter out(width);
  out.paragraph("", target.title() + ": " + description_of(target), Tone::kHeading);
  write_trouble(target, out);
  out.skip();
  for (const MainFigure& figure : main_figures(target)) {
    out.paragraph(fmt::format("{:<18}", figure.label), fmt::format("{:>9}  {}", figure.value, figure.note),
                  figure.lit ? Tone::kWarning : Tone::kPlain);
  }
  for (const Table& table : tables_of(target)) {
    out.skip();
    out.table(table);
  }
  const std::vector<std::string> notes = notes_on(target);
  if (!notes.empty()) out.skip();
  for (const std::string& note : notes) out.paragraph("", note);
  return std::move(out.lines);
}

}  // namespace jvmpulse
