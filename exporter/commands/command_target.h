#pragma once

#include <string>

#include "base/slow_lane.h"
#include "exporter/config/config_origin.h"
#include "exporter/discovery/discovery.h"
#include "exporter/sampling/source.h"

namespace jvmpulse {

// The one JVM that a command reads by itself.
class CommandTarget {
 public:
  // `wanted` is the command's TARGET. Throws ConfigError and TargetChoiceError.
  CommandTarget(const ConfigOrigin& origin, const std::string& wanted);

  const TargetIdentity& identity() const { return found_.identity; }
  const Settings& settings() const { return *found_.settings; }
  // "shop (pid 7)".
  std::string title() const;
  // Its tasks end with this object.
  SourceTarget source() const;

 private:
  SlowLane lane_{1};  // someone waits, so the work may take a whole core
  FoundTarget found_;
};

}  // namespace jvmpulse
