#pragma once

#include <string>
#include <vector>

#include "findings/rule.h"

namespace jvmpulse {

// A file for each family.
std::vector<Rule> stops_rules();
std::vector<Rule> restarts_rules();
std::vector<Rule> out_of_memory_rules();
std::vector<Rule> heap_rules();
std::vector<Rule> deadlock_rules();
std::vector<Rule> blocking_rules();
std::vector<Rule> requests_rules();
std::vector<Rule> container_rules();
std::vector<Rule> resources_rules();
std::vector<Rule> native_rules();
std::vector<Rule> gc_capacity_rules();
std::vector<Rule> gc_causes_rules();
std::vector<Rule> cpu_rules();
std::vector<Rule> compiler_rules();

// What one family knows and others use.
inline constexpr Check kHeapCheck{"heap", "the heap"};
inline constexpr Check kCodeCacheCheck{"code_cache", "the code cache"};
inline constexpr Check kPausesCheck{"gc_pauses", "GC pauses"};
Answer clear_if_heap_is_read(const Facts& facts, const Figures& figures);
Answer clear_if_pauses_are_read(const Figures& figures);
bool go_unanswered(const Figures& figures);
bool is_throttled(const Figures& figures);
bool is_contended(const Figures& figures);
// "a ReentrantLock", "the lock of a shop.Cart".
std::string a_lock_of(const std::string& type);

}  // namespace jvmpulse
