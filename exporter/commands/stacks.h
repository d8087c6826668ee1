#pragma once

#include <string>

#include "exporter/client/server_client.h"
#include "exporter/config/config_origin.h"
#include "sources/hotspot/profile/profile.h"

namespace jvmpulse {

struct ThreadsOptions {
  enum class Format { kText, kGrouped, kJson };

  std::string target;  // a pid or a name; empty for the only JVM
  Format format = Format::kText;
  ServerOptions server;
};

struct ProfileOptions {
  enum class Format { kText, kHtml, kPprof, kCollapsed };

  std::string target;
  Nanos duration = std::chrono::seconds(10);
  ProfileKind kind = ProfileKind::kCpu;
  Format format = Format::kText;
  ServerOptions server;
};

// `jvmpulse threads` and `jvmpulse profile`, which write to standard output. They throw ConfigError,
// TargetChoiceError, and std::runtime_error for a JVM that cannot be read.
void print_threads(const ConfigOrigin& origin, const ThreadsOptions& options);
void print_profile(const ConfigOrigin& origin, const ProfileOptions& options);

}  // namespace jvmpulse
