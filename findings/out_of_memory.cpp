// An OutOfMemoryError that the JVM has survived.

#include <fmt/format.h>

#include "findings/families.h"

namespace jvmpulse {
namespace {

struct Lack {
  std::string_view subject;
  std::string_view phrase;
  std::string_view remedy;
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
      return {"metaspace", " for lack of metaspace",
              "Raise -XX:MaxMetaspaceSize. If it comes again, `jcmd PID VM.classloader_stats` shows which "
              "class loaders pile up."};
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

Answer judge_out_of_memory(const Facts& facts, const Figures& figures) {
  const auto& symptoms = figures.gc_symptoms.now;
  if (symptoms && symptoms->out_of_memory) {
    const Lack lack = lack_of(*symptoms->out_of_memory, facts);
    return Diagnosis{
        symptoms->out_of_memory_is_inferred
            ? fmt::format("Its last attempts to free memory failed again and again, which ends in an "
                          "OutOfMemoryError{}.",
                          lack.phrase)
            : fmt::format("It has printed an OutOfMemoryError{}.", lack.phrase),
        std::string(lack.remedy), std::string(lack.subject)};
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
           "last attempts to free direct memory or the metaspace have failed.",
       .advice = "Raise the limit that the error names, and restart the JVM.",
       .sources = {&Facts::jvm_stats, &Facts::options},
       .needs = {&Figures::gc_symptoms, &Figures::pause_stream},
       .judge = judge_out_of_memory,
       .timing = Timing::kAlongLog},
  };
}

}  // namespace jvmpulse
