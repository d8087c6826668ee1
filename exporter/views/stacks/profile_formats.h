#pragma once

#include <string>

#include "exporter/sampling/stack_reader.h"

namespace jvmpulse {

// Tables of the pools, places and methods that took most time.
std::string profile_text(const TakenProfile& taken);
// A line for each stack, for flame graph tools: "[pool];outer;inner 12". The number is its time in periods.
std::string collapsed_profile(const TakenProfile& taken);
// What the flame graph is drawn from.
std::string flame_graph_json(const TakenProfile& taken);
// One file that needs no network.
std::string profile_html(const TakenProfile& taken);
// A gzipped profile.proto, as `go tool pprof` reads it.
std::string pprof_profile(const TakenProfile& taken);

// Stands for the frames of a sample that has none: "[no stack]", or for a thread of the JVM's own "[JVM:
// gc]".
std::string stackless_frame_name(const PoolId& pool);
// Stands for the outer frames of a sample that lacks them.
inline constexpr const char* kTruncatedFrameName = "[truncated]";

}  // namespace jvmpulse
