#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "sources/jvm/gclog/locate/given_files.h"
#include "sources/jvm/gclog/locate/located_log.h"
#include "sources/jvm/gclog/locate/log_options.h"

namespace jvmpulse {

// How strongly a process is tied to a log, weakest first.
enum class LogClaim : std::uint8_t {
  kNone,
  kMayWrite,   // nothing speaks against it
  kNamesFile,  // an option names a file like it, in a folder that may be mounted elsewhere for us
  kNamesPath,
  kWrites,
};

// What a process shows, at one moment, of the logs that it writes.
class LogEvidence {
 public:
  LogEvidence(std::shared_ptr<const Process> process, bool chosen_by_user);

  LogClaim claim_on(const GivenLog& log) const;
  // The log as that process's.
  LocatedLog locate(const GivenLog& log) const;

 private:
  bool is_its_output(const GivenLog& log) const;
  std::optional<FileId> open_file_of(const GivenLog& log) const;

  std::shared_ptr<const Process> process_;
  bool chosen_by_user_;
  LogOptions options_;
  Result<std::vector<WrittenFile>> written_;
  Result<LocatedLog> output_;
};

}  // namespace jvmpulse
