#pragma once

#include <string>
#include <vector>

#include "collectors/stacks/stack_groups.h"
#include "exporter/sampling/stack_reader.h"

// The words that all formats of dumps and profiles share.
namespace jvmpulse {

// "shop.Orders.find(Orders.java:88)".
std::string frame_text(const StackFrame& frame);
std::string frame_text(const JavaMethod& method, int line);
// Its cause, its detail and what mends it, as sentences.
std::string problem_text(const Problem& problem);
// "No stack (thread_runs): ...", or empty for a thread that has one.
std::string missing_stack_text(const ThreadStack& thread, const TakenDump& taken);
// For a thread whose stack is sampled.
std::string sampled_stack_text(const ThreadStack& thread, const TakenDump& taken);

// The platform threads, then the sample of virtual ones.
std::vector<const ThreadStack*> all_threads_of(const ThreadDump& dump);
// Its name, or "#31" if it has none.
std::string thread_title(const ThreadStack& thread);

// The largest first. Among equals, those at work come before the idle, and those with no Java frames last.
std::vector<StackGroup> ranked_groups(const TakenDump& taken);
// "188 threads of http-nio-exec: connection_pool, at shop.Orders.find:88".
std::string group_title(const StackGroup& group);
// Some of the names of its threads, the locks that they wait for with their owners, and their peers.
std::vector<std::string> group_details(const StackGroup& group, const TakenDump& taken);
// One sentence for each.
std::vector<std::string> deadlock_texts(const ThreadDump& dump);

// What is missing, estimated or blurred.
std::vector<std::string> notes_on(const TakenDump& taken);
std::vector<std::string> notes_on(const TakenProfile& taken);

// "shop (pid 7): 212 threads at 2026-12-25 20:52:42 UTC".
std::string headline_of(const TakenDump& taken);
// "shop (pid 7): CPU profile of 10.0 s from 2026-12-25 20:52:42 UTC; 9.90 s over all threads".
std::string headline_of(const TakenProfile& taken);

}  // namespace jvmpulse
