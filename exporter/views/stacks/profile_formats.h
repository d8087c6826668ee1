#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>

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

using TimeByName = std::map<std::string, Nanos>;
// One table of profile_text(), after an empty line. Empty if there are no times.
std::string ranking_text(std::string_view heading, const TimeByName& times, Nanos whole);

struct ProfileFormat {
  std::string_view name;
  const char* content_type;
  std::string (*write)(const TakenProfile&);
  bool is_compressed = false;
};

// The command's, in the order of its --format, and then the flame graph's.
inline constexpr std::array<ProfileFormat, 5> kProfileFormats{
    {{"text", "text/plain; charset=utf-8", profile_text},
     {"html", "text/html; charset=utf-8", profile_html},
     {"pprof", "application/octet-stream", pprof_profile, true},
     {"collapsed", "text/plain; charset=utf-8", collapsed_profile},
     {"json", "application/json", flame_graph_json}}};

// Stands for the frames of a sample that has none: "[no stack]", or for a thread of the JVM's own "[JVM:
// gc]".
std::string stackless_frame_name(const PoolId& pool);
// Stands for the outer frames of a sample that lacks them.
inline constexpr const char* kTruncatedFrameName = "[truncated]";

}  // namespace jvmpulse
