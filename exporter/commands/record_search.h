#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "exporter/config/config_origin.h"
#include "exporter/record/record_reader.h"

namespace jvmpulse {

struct FoundRecord {
  std::string path;
  std::unique_ptr<RecordReader> reader;
  std::vector<std::string> others;  // a sentence for each further record, or for why it could not be opened
};

// The record that a command reads with no server: that of --storage.path, else of $STATE_DIRECTORY, else the
// newest among the user's own, the unit's and the container's. It names the others on standard error. Throws
// ConfigError, and std::runtime_error with what to do.
FoundRecord find_record(const ConfigOrigin& origin);

// A server may have named a JVM otherwise than a command that has just found `targets`: "shop-2", or by a
// rule. Gives the pid if the record has one of them under the name `wanted`, and else `wanted`.
std::string as_known_here(const std::string& wanted, std::span<const TargetIdentity> targets,
                          const Config& config);

}  // namespace jvmpulse
