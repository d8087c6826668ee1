#include "sources/jvm/gclog/pause_title.h"

#include <algorithm>
#include <array>

#include "sources/jvm/gclog/known_words.h"
#include "sources/jvm/gclog/lines/log_cursor.h"

namespace jvmpulse {
namespace {

struct PauseName {
  std::string_view words;
  PauseKind kind;
  GcKind collector;
};

constexpr auto kPauseNames = std::to_array<PauseName>({
    {"Young", PauseKind::kYoung},
    {"Mixed", PauseKind::kMixed, GcKind::kG1},
    {"Full", PauseKind::kFull},
    {"Remark", PauseKind::kRemark},
    {"Cleanup", PauseKind::kCleanup, GcKind::kG1},
    {"Initial Mark", PauseKind::kInitialMark},
    {"Mark Start", PauseKind::kInitialMark, GcKind::kZgc},
    {"Mark End", PauseKind::kRemark, GcKind::kZgc},
    {"Relocate Start", PauseKind::kRelocate, GcKind::kZgc},
    {"Init Mark", PauseKind::kInitialMark, GcKind::kShenandoah},
    {"Final Mark", PauseKind::kRemark, GcKind::kShenandoah},
    {"Final Evac", PauseKind::kRelocate, GcKind::kShenandoah},
    {"Init Update Refs", PauseKind::kUpdateRefs, GcKind::kShenandoah},
    {"Final Update Refs", PauseKind::kUpdateRefs, GcKind::kShenandoah},
    {"Degenerated", PauseKind::kDegenerated, GcKind::kShenandoah},
});

// Notes that qualify one of G1's evacuation pauses and are not its cause.
constexpr auto kG1Variants = std::to_array<std::string_view>(
    {"Normal", "Concurrent Start", "Concurrent End", "Prepare Mixed", "young", "initial-mark"});

void apply_note(std::string_view note, PauseTitle& title) {
  if (note == "Mixed" || note == "mixed" || note == "partial") {
    title.kind = PauseKind::kMixed;
    title.collector = GcKind::kG1;
  } else if (std::ranges::find(kG1Variants, note) != kG1Variants.end()) {
    title.collector = GcKind::kG1;
    title.starts_marking |= note == "Concurrent Start" || note == "initial-mark";
  } else if (note.starts_with("Evacuation Failure") || note.starts_with("to-space ") ||
             note.starts_with("promotion failed")) {
    title.evacuation_failed = true;
  } else if (title.cause.empty()) {
    title.cause = known_cause(note);
    if (title.cause.starts_with("G1 ")) title.collector = GcKind::kG1;
  }
}

}  // namespace

void read_pause_notes(PauseTitle& title) {
  LogCursor cursor(title.rest);
  while (const auto note = cursor.skip_spaces().parenthesized()) apply_note(*note, title);
  title.rest = cursor.rest();
}

PauseTitle read_pause_title(std::string_view text) {
  PauseTitle title;
  const auto* name = std::ranges::find_if(
      kPauseNames, [&](const PauseName& known) { return text.starts_with(known.words); });
  if (name != kPauseNames.end()) {
    title.kind = name->kind;
    title.collector = name->collector;
  }
  title.rest = text.substr(std::min(text.find_first_of("(,0123456789"), text.size()));
  read_pause_notes(title);
  // JDK 9's G1 starts marking in an evacuation pause of this name; CMS's has no cause.
  if (text.starts_with("Initial Mark") && !title.cause.empty()) {
    title.kind = PauseKind::kYoung;
    title.starts_marking = true;
  }
  // The notes of the other kinds, such as `(unload classes)`, describe their work.
  if (title.kind > PauseKind::kFull) title.cause = {};
  return title;
}

}  // namespace jvmpulse
