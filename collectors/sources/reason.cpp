#include "collectors/sources/reason.h"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace jvmpulse {
namespace {

constexpr auto kReasons = std::to_array<ReasonInfo>({
    {Reason::kNone, "none", Health::kOk, "All is well.", ""},
    {Reason::kFirstSample, "first_sample", Health::kWarmingUp,
     "The source is readable, but has given no usable interval or sample yet.", ""},
    {Reason::kNotRead, "not_read", Health::kUnavailable, "This target has no such source.", ""},
    {Reason::kNotFound, "not_found", Health::kUnavailable, "A file does not exist.",
     "Check the path, and --path.procfs and --path.sysfs if they are set."},
    {Reason::kPermissionDenied, "permission_denied", Health::kUnavailable,
     "jvmpulse may not read the process's files.",
     "Run jvmpulse with the JVM's uid and gid (runAsUser and runAsGroup), or add the capabilities SYS_PTRACE "
     "and DAC_READ_SEARCH."},
    {Reason::kProcessGone, "process_gone", Health::kUnavailable, "The process has ended.", ""},
    {Reason::kNotRegularFile, "not_regular_file", Health::kFailed,
     "A pipe, device or folder stands where a file should be, and is left unread.",
     "Point the setting at a regular file."},
    {Reason::kTooLarge, "too_large", Health::kFailed, "An input is past its limit.", "See docs/limits.md."},
    {Reason::kMalformed, "malformed", Health::kFailed, "A file does not have the expected format.",
     "jvmpulse's log names the file and the place."},
    {Reason::kReadError, "read_error", Health::kFailed, "The system refused a read.",
     "jvmpulse's log names the file and the error."},
    {Reason::kBlocked, "blocked", Health::kFailed, "A read has not returned.",
     "Look for a hung file system, or a process in state D."},
    {Reason::kInternalError, "internal_error", Health::kFailed, "A bug in jvmpulse.",
     "Please report it, with jvmpulse's log."},
    {Reason::kCgroupNotVisible, "cgroup_not_visible", Health::kUnavailable,
     "The process's cgroup is not mounted anywhere that jvmpulse can read.",
     "Run jvmpulse with the JVM's uid and gid or with the capability SYS_PTRACE, or set entitlement.cores."},
    {Reason::kOtherCollector, "other_collector", Health::kUnavailable,
     "The JVM's garbage collector has no such figures.", ""},
    {Reason::kTooLittleLogDetail, "too_little_log_detail", Health::kUnavailable,
     "The GC log lacks the lines that this needs.",
     "Start the JVM with -Xlog:gc*,gc+ergo+cset=trace,gc+refine+stats=debug,gc+plab=debug,gc+phases=debug:"
     "file=gc.log:time,uptime,level,tags:filecount=5,filesize=20m (JDK 11: leave out gc+refine+stats; JDK 8: "
     "-XX:+PrintGCDetails -XX:+PrintAdaptiveSizePolicy)."},
    {Reason::kNoStallTimes, "no_stall_times", Health::kUnavailable,
     "This OpenJ9 release does not log how long its GC workers stall.",
     "Start the JVM with -Xtgc:parallel,file=tgc.log."},
});

}  // namespace

std::span<const ReasonInfo> all_reasons() { return kReasons; }

const ReasonInfo& describe(Reason reason) {
  const auto* found = std::find_if(kReasons.begin(), kReasons.end(),
                                   [&](const ReasonInfo& info) { return info.reason == reason; });
  if (found == kReasons.end()) throw std::logic_error("a reason has no row in the table of reasons");
  return *found;
}

std::string_view name_of(Health health) {
  constexpr std::array<std::string_view, 4> kNames{"ok", "warming_up", "unavailable", "failed"};
  return kNames.at(static_cast<std::size_t>(health));
}

}  // namespace jvmpulse
