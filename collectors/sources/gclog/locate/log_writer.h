#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "collectors/sources/gclog/locate/given_files.h"
#include "collectors/sources/gclog/locate/log_options.h"

namespace jvmpulse {

// How strongly a process is tied to a log, weakest first.
enum class LogClaim {
  kNone,
  kAtUsersWord,  // nothing speaks for it, and nothing against it
  kPossible,     // it may write the log in a way that we cannot see
  kNamesFile,    // an option names a file like it, in a folder that may be mounted elsewhere for us
  kNamesPath,
  kHoldsOpen,
};

// A process as the possible writer of the logs that --gc-log gives.
class LogWriter {
 public:
  explicit LogWriter(std::shared_ptr<const Process> process);

  // Call before each round of claims: it forgets the list of open files.
  void begin_round() { written_.reset(); }
  LogClaim claim_on(const GivenLog& log);
  // The log's file that it has open, if that was seen in this round.
  std::optional<FileId> open_file_of(const GivenLog& log) const;
  FileTime started() const { return started_; }

 private:
  bool holds_open(const GivenLog& log);

  std::shared_ptr<const Process> process_;
  LogOptions options_;
  FileTime started_;
  std::optional<Result<std::vector<WrittenFile>>> written_;
  bool files_are_closed_ = false;
  // Listing a busy server's descriptors is dear, so a JVM past its start is asked once for each log.
  std::set<std::string> not_held_;
};

}  // namespace jvmpulse
