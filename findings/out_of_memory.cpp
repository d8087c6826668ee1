// An OutOfMemoryError that the JVM has survived.

#include <fmt/format.h>

#include "findings/families.h"

namespace jvmpulse {
namespace {

Answer judge_out_of_memory(const Facts& facts, const Figures& figures) {
  if (!figures.gc_symptoms.now || !figures.gc_symptoms.now->out_of_memory)
    return clear_if_heap_is_read(facts, figures);
  const auto error = [](const char* lack, const char* remedy) {
    return Diagnosis{fmt::format("Its log shows an OutOfMemoryError{}.", lack), remedy};
  };
  switch (*figures.gc_symptoms.now->out_of_memory) {
    case OutOfMemoryKind::kHeap:
    case OutOfMemoryKind::kGcOverhead:
      return error(" for lack of heap",
                   "Restart it with -XX:+HeapDumpOnOutOfMemoryError and a larger -Xmx: the error may have "
                   "ended threads that it needs.");
    case OutOfMemoryKind::kMetaspace:
      return error(
          " for lack of metaspace",
          "Raise -XX:MaxMetaspaceSize. If it comes again, `jcmd PID VM.classloader_stats` shows which "
          "class loaders pile up.");
    case OutOfMemoryKind::kDirectMemory:
      return error(" for lack of direct memory", "Raise -XX:MaxDirectMemorySize.");
    case OutOfMemoryKind::kThreads:
      return error(" from a thread that could not be started",
                   "Bound the pool that grows; `jcmd PID Thread.print` shows which it is.");
    case OutOfMemoryKind::kOther:
      break;
  }
  return error("", "Read the error's message in the log: it names what ran out.");
}

}  // namespace

std::vector<Rule> out_of_memory_rules() {
  return {
      {.name = "out_of_memory",
       .title = "It has run out of memory",
       .severity = Severity::kCritical,
       .check = kHeapCheck,
       .meaning = "It has had an OutOfMemoryError in the last 5 minutes.",
       .advice = "Raise the limit that the error names, and restart the JVM.",
       .sources = {&Facts::jvm_stats},
       .needs = {&Figures::gc_symptoms, &Figures::pause_stream},
       .judge = judge_out_of_memory,
       .timing = Timing::kAlongLog},
  };
}

}  // namespace jvmpulse
