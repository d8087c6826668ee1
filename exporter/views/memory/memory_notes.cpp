#include "exporter/views/memory/memory_notes.h"

#include <fmt/format.h>

#include <chrono>
#include <string_view>

#include "base/format.h"
#include "exporter/views/stacks/stack_wording.h"

namespace jvmpulse {
namespace {

using MemoryNotes = std::vector<std::string>;

constexpr double kWorthAMemoryNote = 1 << 20;

void note_age(std::string_view what, Nanos age, MemoryNotes& notes) {
  if (age >= std::chrono::minutes(1))
    notes.push_back(fmt::format("{} {} ago.", what, time_span(to_seconds(age))));
}

void note_absent_parts(const NativeMemory& memory, MemoryNotes& notes) {
  for (const ResidentPart part : kResidentParts) {
    if (memory[part] || part == ResidentPart::kMallocFree) continue;
    notes.push_back(fmt::format("No figure for {}. {}",
                                part == ResidentPart::kMallocUsed ? "malloc" : title_of(part),
                                problem_text(memory.why_absent.at(static_cast<std::size_t>(part)))));
  }
}

void note_resident(const NativeMemory& memory, Nanos now, MemoryNotes& notes) {
  note_age("The resident memory was read", now - memory.at, notes);
  note_absent_parts(memory, notes);
  if (memory.swapped >= kWorthAMemoryNote)
    notes.push_back(fmt::format("Another {} are in swap, and in no part.", bytes_text(memory.swapped)));
  if (memory.huge_pages >= kWorthAMemoryNote) {
    notes.push_back(fmt::format("Another {} are in large pages, which the resident size leaves out.",
                                bytes_text(memory.huge_pages)));
  }
  if (memory.heap_mapped_once) {
    notes.push_back(fmt::format(
        "This ZGC maps its heap three times, and the resident size counts a page in each mapping that has "
        "used it. The heap really takes from {} to {}.",
        bytes_text(memory[ResidentPart::kHeap].value_or(0) / 3), bytes_text(memory.heap_mapped_once)));
  }
  if (memory.coverage < 1) {
    notes.push_back(fmt::format("The parts are estimates from {} of the pages, since there are so many.",
                                percent_text(memory.coverage)));
  }
  if (memory.malloc && memory.malloc->is_sampled)
    notes.emplace_back("malloc has too many free chunks to visit each, so its two parts are estimates.");
}

void note_trace(const HeapTrace& trace, Nanos now, MemoryNotes& notes) {
  note_age("The heap was traced", now - trace.at, notes);
  if (!trace.reachable) {
    notes.push_back(problem_text(trace.reachable.problem()));
    if (!trace.classes.empty()) notes.emplace_back("The classes are from a sample that counts garbage too.");
    return;
  }
  if (trace.reachable->may_count_garbage)
    notes.emplace_back(
        "Part of the live heap is estimated from a sample of all objects, so it may count garbage.");
  if (trace.reachable->soft_bytes >= kWorthAMemoryNote) {
    notes.push_back(
        fmt::format("Only SoftReferences hold {} of the live heap, which the JVM frees before it runs out.",
                    bytes_text(trace.reachable->soft_bytes)));
  }
  if (trace.is_thinned) {
    notes.push_back(fmt::format("The heap's figures are estimates: the trace read {} of its objects.",
                                percent_text(trace.coverage)));
  }
}

}  // namespace

std::vector<std::string> notes_on(const MemoryReport& report) {
  MemoryNotes notes;
  if (!report.resident && !report.trace && report.resident.problem().reason == report.trace.problem().reason)
    return {"The memory cannot be read. " + problem_text(report.trace.problem())};
  if (!report.resident) {
    notes.push_back("The resident memory cannot be split. " + problem_text(report.resident.problem()));
  } else if (*report.resident) {
    note_resident(**report.resident, report.now, notes);
  } else {
    notes.emplace_back("The resident memory has not been read yet.");
  }
  if (!report.trace) {
    notes.push_back("The heap could not be traced. " + problem_text(report.trace.problem()));
  } else if (*report.trace) {
    note_trace(**report.trace, report.now, notes);
  } else {
    notes.emplace_back("The heap has not been traced yet.");
  }
  return notes;
}

}  // namespace jvmpulse
