#include "sources/jvm/gclog/tail/followed_log.h"

#include <algorithm>
#include <array>
#include <utility>

namespace jvmpulse {
namespace {

// What a step that reads nothing, such as listing the folder, is charged.
constexpr std::size_t kCostOfStep = 4096;
// A GC log shows what it is sooner, unless an application writes to it too.
constexpr std::uint64_t kBytesToTellFormat = 16384;

}  // namespace

void FollowedLog::turn_to(const LocatedLog& log) {
  if (!open_file() || !follows(log)) follower_.turn_to(log);
}

bool FollowedLog::follows(const LocatedLog& log) const {
  if (log.open_file == open_file()) return true;
  const LogFiles& files = located().files;
  if (files.names != log.files.names || log.held_descriptor) return false;
  if (files.folder == log.files.folder) return true;
  // The same folder may have two paths, ours and the JVM's.
  const auto ours = files.root->status(files.folder);
  const auto theirs = log.files.root->status(log.files.folder);
  return !theirs || (ours && id_of(*ours) == id_of(*theirs));
}

Result<GcLogBatch> FollowedLog::read() {
  std::array<char, 32768> buffer;
  bool at_end = false;
  for (std::size_t spent = 0;
       !at_end && spent < kBytesPerTick && reader_.pending_pauses() < kPausesPerTick;) {
    const auto piece = follower_.next(buffer);
    if (!piece) return piece.problem();
    parse(*piece);
    spent += std::max(piece->scanned, kCostOfStep);
    at_end = piece->at_end;
  }
  if (at_end) reader_.settle();
  const bool is_output = located().is_output();
  if (is_output) text_bytes_ = 0;  // The application may say much before the JVM says anything.
  if (reader_.info().format == GcLogFormat::kUnknown && text_bytes_ > kBytesToTellFormat) {
    return Problem{Reason::kNotAGcLog, follower_.path() + ": no line of a known GC log format so far"};
  }
  GcLogBatch batch = reader_.take();
  batch.losses += std::exchange(losses_, {});
  if (is_output) batch.losses.overlong_lines = 0;  // They are the application's.
  batch.on_stdout = is_output;
  batch.bytes_behind = at_end ? 0 : follower_.bytes_behind();
  batch.caught_up = follower_.caught_up();
  batch.is_whole = follower_.began_with_jvm();
  batch.path = follower_.path();
  return batch;
}

void FollowedLog::parse(const LogFollower::Piece& piece) {
  if (piece.after_break || piece.skipped_bytes > 0) reader_.finish();
  losses_.breaks += piece.after_break ? 1 : 0;
  losses_.skipped_bytes += piece.skipped_bytes;
  text_bytes_ += piece.bytes.size();
  reader_.feed(piece.bytes);
}

}  // namespace jvmpulse
