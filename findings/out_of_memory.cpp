// An OutOfMemoryError that the JVM has survived.

#include <fmt/format.h>

#include "findings/families.h"
#include "findings/outlook.h"

namespace jvmpulse {
namespace {

struct Lack {
  std::string_view subject;
  std::string_view phrase;
  std::string remedy;
};

Lack lack_of(OutOfMemoryKind kind, const Facts& facts) {
  switch (kind) {
    case OutOfMemoryKind::kHeap:
    case OutOfMemoryKind::kGcOverhead:
      return {"heap", " for lack of heap",
              has_switch(facts, "HeapDumpOnOutOfMemoryError")
                  ? "Restart it with a larger -Xmx: the error may have ended threads that it needs. Its heap "
                    "dump shows what filled the heap."
                  : "Restart it with -XX:+HeapDumpOnOutOfMemoryError and a larger -Xmx: the error may have "
                    "ended threads that it needs."};
    case OutOfMemoryKind::kMetaspace:
      return {
          "metaspace", " for lack of metaspace",
          fmt::format("Raise -XX:MaxMetaspaceSize. If it comes again, {} shows which class loaders pile up.",
                      way_to_see_heap(facts, "VM.classloader_stats"))};
    case OutOfMemoryKind::kDirectMemory:
      return {"direct_memory", " for lack of direct memory", "Raise -XX:MaxDirectMemorySize."};
    case OutOfMemoryKind::kThreads:
      return {"threads", " from a thread that could not be started",
              "Bound the pool that grows; `jvmpulse threads PID` shows which it is."};
    case OutOfMemoryKind::kOther:
      break;
  }
  return {"", "", "Read the error's message in the JVM's output: it names what ran out."};
}

// Names what holds the memory that ran out, if a trace shows it.
void name_holder(Diagnosis& diagnosis, OutOfMemoryKind kind, const Figures& figures) {
  std::optional<Culprit> culprit;
  std::string_view limit = "-Xmx";
  if (kind == OutOfMemoryKind::kHeap || kind == OutOfMemoryKind::kGcOverhead) {
    culprit = culprit_of_full_heap(figures);
  } else if (kind == OutOfMemoryKind::kMetaspace) {
    culprit = culprit_of_classes(figures.leaks, std::nullopt);
    limit = "-XX:MaxMetaspaceSize";
  } else if (kind == OutOfMemoryKind::kDirectMemory) {
    culprit = culprit_of_buffers(figures.leaks, std::nullopt);
    limit = "-XX:MaxDirectMemorySize";
  }
  if (!culprit) return;
  diagnosis.evidence += ' ' + culprit->sentence;
  diagnosis.remedy = fmt::format(
      "Restart it: the error may have ended threads that it needs. {}; or raise {} if that is no leak.",
      how_to_free(*culprit), limit);
  diagnosis.subject = culprit->subject;
}

Answer judge_out_of_memory(const Facts& facts, const Figures& figures) {
  const auto& symptoms = figures.gc_symptoms.now;
  if (symptoms && symptoms->out_of_memory) {
    const Lack lack = lack_of(*symptoms->out_of_memory, facts);
    Diagnosis diagnosis{
        symptoms->out_of_memory_is_inferred
            ? fmt::format("Its last attempts to free memory failed again and again, which ends in an "
                          "OutOfMemoryError{}.",
                          lack.phrase)
            : fmt::format("It has printed an OutOfMemoryError{}.", lack.phrase),
        lack.remedy, std::string(lack.subject)};
    name_holder(diagnosis, *symptoms->out_of_memory, figures);
    return diagnosis;
  }
  if (symptoms && symptoms->suspected_out_of_memory) {
    const Lack lack = lack_of(*symptoms->suspected_out_of_memory, facts);
    return Problem{Reason::kOutputNotInFile, fmt::format("it may have had one{}", lack.phrase),
                   "Search the JVM's output for OutOfMemoryError."};
  }
  return clear_if_heap_is_read(facts, figures);
}

}  // namespace

std::vector<Rule> out_of_memory_rules() {
  return {
      {.name = "out_of_memory",
       .title = "It has run out of memory",
       .severity = Severity::kCritical,
       .check = Check{"out_of_memory", "errors for lack of memory"},
       .meaning =
           "It has printed an OutOfMemoryError in the last 5 minutes, and its own state agrees. Or three "
           "last attempts to free direct memory or the metaspace have failed. The subject is what holds the "
           "memory, or else what ran out.",
       .advice = "Raise the limit that the error names, and restart the JVM.",
       .sources = {&Facts::jvm_stats, &Facts::options, &Facts::heap_trace},
       .needs = {&Figures::gc_symptoms, &Figures::pause_stream, &Figures::heap, &Figures::leaks},
       .judge = judge_out_of_memory,
       .timing = Timing::kAlongLog},
  };
}

}  // namespace jvmpulse
