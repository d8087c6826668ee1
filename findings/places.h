#pragma once

#include <string>
#include <string_view>

#include "findings/rule.h"

// How findings name the place in the code, from thread dumps and profiles.
namespace jvmpulse {

inline constexpr std::string_view kReadThePipe =
    "Restart what should read the pipe, usually its standard output: `ls -l /proc/PID/fd` lists them.";

// "188 of 200 threads of http-nio-exec wait for a HikariCP connection, at shop.Orders.find:88.", and then
// what those do that keep them waiting.
std::string describe(const Crowd& crowd);
std::string describe(const Runaway& runaway);
std::string remedy_for(const Crowd& crowd);
std::string remedy_for(const Runaway& runaway);

// Each is null if there is none.
const Crowd* leading_crowd(std::string_view pool, const Figures& figures);
const Runaway* runaway_of(const Figures& figures);
// One that takes half of the CPU time of a thread, or with tid 0 of all.
const HotPlace* hot_place_of(int tid, const Figures& figures);

// These add what a fresh dump shows, with its subject and its remedy, and leave the severity as it is: for
// one pool, and for whatever holds up a server whose connections pile up to `peer`, which may be empty.
Diagnosis with_place_in(std::string_view pool, Diagnosis diagnosis, const Facts& facts,
                        const Figures& figures);
Diagnosis with_cause(Diagnosis diagnosis, const Facts& facts, const Figures& figures, std::string_view peer);

std::string capitalised(std::string text);

}  // namespace jvmpulse
