#include "base/reason.h"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace jvmpulse {
namespace {

constexpr std::string_view kAddDetailedLog =
    "Start it with -Xlog:gc*,gc+ergo+cset=trace,gc+plab=debug,gc+phases=debug:file=/tmp/gc.log:"
    "time,uptime,level,tags:filecount=5,filesize=20m on JDK 9 or later, with -Xloggc:/tmp/gc.log "
    "-XX:+PrintGCDetails -XX:+PrintGCDateStamps -XX:+PrintAdaptiveSizePolicy on JDK 8, or with "
    "-Xverbosegclog:/tmp/verbosegc.%seq.log,5,1000 on OpenJ9. Give each JVM a file name of its own.";

// A flag in a remedy has no punctuation stuck to it: pasted along, that would stop the JVM.
constexpr auto kReasons = std::to_array<ReasonInfo>({
    {Reason::kNone, "none", Availability::kOk, "All is well.", ""},
    {Reason::kFirstSample, "first_sample", Availability::kWarmingUp,
     "The source is readable, but has given no usable interval or sample yet.", ""},
    {Reason::kUnconfirmed, "unconfirmed", Availability::kWarmingUp,
     "There is a sign of trouble, which the next seconds will confirm or refute.", ""},
    {Reason::kNotRead, "not_read", Availability::kUnavailable, "This target has no such source.", ""},
    {Reason::kNotFound, "not_found", Availability::kUnavailable, "A file does not exist.",
     "Check the path, and --path.procfs and --path.sysfs if they are set."},
    {Reason::kPermissionDenied, "permission_denied", Availability::kUnavailable,
     "jvmpulse may not read the process's files.",
     "Run jvmpulse with the JVM's uid and gid (runAsUser and runAsGroup), or add the capabilities SYS_PTRACE "
     "and DAC_READ_SEARCH."},
    {Reason::kProcessGone, "process_gone", Availability::kUnavailable, "The process has ended.", ""},
    {Reason::kNotRegularFile, "not_regular_file", Availability::kFailed,
     "A pipe, device or folder stands where a file should be, and is left unread.",
     "Point the setting at a regular file."},
    {Reason::kTooLarge, "too_large", Availability::kFailed, "An input is past its limit.",
     "See docs/limits.md."},
    {Reason::kMalformed, "malformed", Availability::kFailed, "A file does not have the expected format.",
     "jvmpulse's log names the file and the place."},
    {Reason::kReadError, "read_error", Availability::kFailed, "The system refused a read.",
     "jvmpulse's log names the file and the error."},
    {Reason::kBlocked, "blocked", Availability::kFailed, "A read has not returned.",
     "Look for a hung file system, or a process in state D."},
    {Reason::kInternalError, "internal_error", Availability::kFailed, "A bug in jvmpulse.",
     "Please report it, with jvmpulse's log."},
    {Reason::kOtherUid, "other_uid", Availability::kUnavailable,
     "The process runs under another uid, so its files are closed to jvmpulse.",
     "Run jvmpulse with the JVM's uid and gid (securityContext.runAsUser and runAsGroup), or add the "
     "capabilities SYS_PTRACE and DAC_READ_SEARCH."},
    {Reason::kOtherGid, "other_gid", Availability::kUnavailable,
     "The process has jvmpulse's uid but another gid, and the kernel demands both.",
     "Run jvmpulse with the JVM's gid (securityContext.runAsGroup)."},
    {Reason::kOtherCapabilities, "other_capabilities", Availability::kUnavailable,
     "The process has jvmpulse's uid and gid, but holds a capability that jvmpulse lacks, so its files are "
     "closed.",
     "Give jvmpulse the same capabilities (AmbientCapabilities in a unit), or SYS_PTRACE and "
     "DAC_READ_SEARCH."},
    {Reason::kAppArmorForbids, "apparmor_forbids", Availability::kUnavailable,
     "jvmpulse's AppArmor profile closes the files of a process outside it, such as the node's or a "
     "privileged "
     "pod's.",
     "Give the chart --set daemonset.securityContext.appArmorProfile.type=Unconfined or give Docker "
     "--security-opt apparmor=unconfined"},
    {Reason::kSelinuxForbids, "selinux_forbids", Availability::kUnavailable,
     "jvmpulse's SELinux type closes the files of other containers and of the node.",
     "Give the chart --set daemonset.securityContext.seLinuxOptions.type=spc_t (on Bottlerocket the type is "
     "control_t) or give Docker --security-opt label=disable"},
    {Reason::kNotAJvm, "not_a_jvm", Availability::kUnavailable, "The process is not a JVM.", ""},
    {Reason::kNativeImage, "native_image", Availability::kUnavailable,
     "The process is a GraalVM native image. It has no JVM whose heap, pauses or locks could be read.", ""},
    {Reason::kKernelTooOld, "kernel_too_old", Availability::kUnavailable,
     "The kernel does not say which pid the JVM has inside its container.",
     "Use Linux 4.1 or later, or run jvmpulse in the JVM's pid namespace."},
    {Reason::kJvmStarting, "jvm_starting", Availability::kWarmingUp, "The JVM has not yet set up its files.",
     ""},
    {Reason::kOpenJ9HasNoPerfData, "openj9_has_no_hsperfdata", Availability::kUnavailable,
     "OpenJ9 writes no hsperfdata. Its heap figures come from its GC log.", ""},
    {Reason::kPerfDataOff, "hsperfdata_off", Availability::kUnavailable,
     "The JVM keeps no counters, because of -XX:-UsePerfData.",
     "Remove -XX:-UsePerfData from the JVM's options."},
    {Reason::kPerfDataNotShared, "hsperfdata_not_shared", Availability::kUnavailable,
     "The JVM keeps its counters to itself, because of -XX:+PerfDisableSharedMem.",
     "Let jvmpulse read the JVM's memory. Or remove that option, or add -XX:-PerfDisableSharedMem after it. "
     "To keep the counters off the disk, make /tmp a tmpfs (emptyDir with medium: Memory)."},
    {Reason::kNoPasswdEntry, "no_passwd_entry", Availability::kUnavailable,
     "The JVM's uid has no user name, without which it writes no hsperfdata.",
     "Let jvmpulse read the JVM's memory. Or add the uid to /etc/passwd in the JVM's image, or set "
     "securityContext.runAsUser to a uid that is there."},
    {Reason::kPerfDataNotCreated, "hsperfdata_not_created", Availability::kUnavailable,
     "The JVM could not create its file under /tmp.",
     "Give the JVM a writable /tmp: under readOnlyRootFilesystem, mount an emptyDir there. "
     "/tmp/hsperfdata_USER must belong to the JVM's user."},
    {Reason::kPerfDataTaken, "hsperfdata_taken", Availability::kUnavailable,
     "Another JVM with the same pid number shares this /tmp, and has the hsperfdata file.",
     "Give each container a /tmp of its own, or set shareProcessNamespace: true."},
    {Reason::kPerfDataDeleted, "hsperfdata_deleted", Availability::kUnavailable,
     "The JVM's hsperfdata file was deleted before jvmpulse opened it.",
     "Keep cleaners of /tmp away from /tmp/hsperfdata_*, and restart the JVM."},
    {Reason::kNoGcLog, "no_gc_log", Availability::kUnavailable,
     "The JVM writes no GC log. HotSpot's pauses then come from its counters; a log adds their detail.",
     kAddDetailedLog},
    {Reason::kGcLogOnStdout, "gc_log_on_stdout", Availability::kUnavailable,
     "The GC log goes to standard output or error, and jvmpulse cannot find a file in which that ends up.",
     "On a node, set --path.logs to its mounted /var/log. Otherwise redirect the output to a file."},
    {Reason::kGcLogIsPipe, "gc_log_is_pipe", Availability::kUnavailable,
     "The GC log goes to a pipe or device. Reading it would take the text from its rightful reader.",
     kAddDetailedLog},
    {Reason::kOutputNotInFile, "output_not_in_file", Availability::kUnavailable,
     "The JVM's standard output and error end in no file that jvmpulse can find, so an OutOfMemoryError "
     "shows only in the state of its memory and threads.",
     ""},
    {Reason::kGcLogNotWritten, "gc_log_not_written", Availability::kUnavailable,
     "The JVM's options name a GC log that it has not written.",
     "Create the log's folder and let the JVM write there. Give --gc-log=PATH if the log lies elsewhere."},
    {Reason::kGcLogAmbiguous, "gc_log_ambiguous", Availability::kUnavailable,
     "Several logs fit the JVM's options, and the list of its open files is closed to jvmpulse.",
     "Put %p into the log's name, or add the capability DAC_READ_SEARCH."},
    {Reason::kGcLogNotFound, "gc_log_not_found", Availability::kUnavailable, "No file matches --gc-log.",
     "Give the path as jvmpulse sees it. In a pod, mount the log's volume in both containers."},
    {Reason::kGcLogUnreadable, "gc_log_unreadable", Availability::kUnavailable,
     "jvmpulse may not read the file that holds the GC log.",
     "Run jvmpulse with the JVM's uid (securityContext.runAsUser), or set securityContext.fsGroup."},
    {Reason::kGcLogEmpty, "gc_log_empty", Availability::kWarmingUp, "The GC log is still empty.", ""},
    {Reason::kNotAGcLog, "not_a_gc_log", Availability::kUnavailable,
     "The file holds no GC log in a format that jvmpulse knows.",
     "Give the plain file that the JVM writes its GC log to. For a compressed log, use: jvmpulse replay "
     "FILE"},
    {Reason::kGcLogBehind, "gc_log_behind", Availability::kFailed,
     "The GC log grows faster than jvmpulse reads it, so pauses are counted late.",
     "Log less detail, or shorten --sample.interval since each sample reads up to 32 MiB or 2048 pauses."},
    {Reason::kAwaitingPauses, "awaiting_pauses", Availability::kWarmingUp,
     "Too few pauses have been seen since jvmpulse started.", ""},
    {Reason::kGcLogLacksCpuTimes, "gc_log_lacks_cpu_times", Availability::kUnavailable,
     "The GC log has too little detail: it does not give the CPU time of pauses.",
     "Log with -Xlog:gc* in place of -Xlog:gc or add -XX:+PrintGCDetails on JDK 8."},
    {Reason::kCgroupNotVisible, "cgroup_not_visible", Availability::kUnavailable,
     "The process's cgroup is not mounted anywhere that jvmpulse can read.",
     "Run jvmpulse with the JVM's uid and gid or with the capability SYS_PTRACE, or set entitlement.cores."},
    {Reason::kKernelHidesWaits, "kernel_hides_waits", Availability::kUnavailable,
     "The kernel does not say what a thread waits for (its wchan is always 0), so a pool that waits for a "
     "backend shows only once requests pile up.",
     "Use a kernel of version 5.16 or later that was built with CONFIG_KALLSYMS."},
    {Reason::kUserThreadsHidden, "user_threads_hidden", Availability::kUnavailable,
     "RLIMIT_NPROC counts all threads of the JVM's user, and processes that cannot be seen have enough "
     "threads to use it up.",
     "Raise the JVM's ulimit -u, or run jvmpulse in the machine's pid namespace."},
    {Reason::kLoadNotSeen, "load_not_seen", Availability::kWarmingUp,
     "The JVM has not yet been watched at work for long enough after its start-up.", ""},
    {Reason::kOtherCollector, "other_collector", Availability::kUnavailable,
     "The JVM's garbage collector has no such figures.", ""},
    {Reason::kTooLittleLogDetail, "too_little_log_detail", Availability::kUnavailable,
     "The GC log lacks the lines that this needs.", kAddDetailedLog},
    {Reason::kNoStallTimes, "no_stall_times", Availability::kUnavailable,
     "This OpenJ9 release does not log how long its GC workers stall.",
     "Add -Xtgc:parallel,file=tgc.log to the JVM's options."},
    {Reason::kMemoryNotRead, "memory_not_read", Availability::kUnavailable,
     "This takes reading the JVM's memory, which --no-read-memory has turned off.",
     "Start jvmpulse without --no-read-memory"},
    {Reason::kTraceRefused, "trace_refused", Availability::kUnavailable,
     "The kernel denies jvmpulse the right to trace the JVM, which reading its memory takes.",
     "Add the capability SYS_PTRACE, and DAC_READ_SEARCH too if the JVM runs under another uid."},
    {Reason::kYamaForbids, "yama_forbids", Availability::kUnavailable,
     "The kernel's Yama module keeps jvmpulse from reading the JVM's memory.",
     "Add the capability SYS_PTRACE, or set the sysctl kernel.yama.ptrace_scope to 0."},
    {Reason::kUnknownVmLayout, "unknown_vm_layout", Availability::kUnavailable,
     "The JVM does not describe its memory in a way that jvmpulse knows. Only 64-bit HotSpot does.", ""},
    {Reason::kObjectsMoving, "objects_moving", Availability::kWarmingUp,
     "The garbage collector may have moved the objects that hold these figures, so they cannot be trusted "
     "just now.",
     ""},
    {Reason::kVirtualThreadsUnchecked, "virtual_threads_unchecked", Availability::kUnavailable,
     "Some virtual threads may be in a deadlock that jvmpulse cannot follow.",
     "See what they wait for, with: jcmd PID Thread.dump_to_file -format=json threads.json"},
    {Reason::kDirectMemoryUncounted, "direct_memory_uncounted", Availability::kUnavailable,
     "Netty takes direct memory that neither it nor the JDK counts.",
     "Upgrade Netty, or remove -Dio.netty.maxDirectMemory=0 from the JVM's options."},
    {Reason::kThreadRuns, "thread_runs", Availability::kUnavailable,
     "The thread runs Java code, so only a CPU profile shows its stack.", ""},
    {Reason::kStackUnverified, "stack_unverified", Availability::kUnavailable,
     "The stack changed while it was read, or could not be followed to its root.", ""},
    {Reason::kPerfForbidden, "perf_forbidden", Availability::kUnavailable,
     "The kernel does not let jvmpulse sample running threads with perf_event_open.",
     "Give jvmpulse the capability PERFMON, or SYS_ADMIN where kernel.perf_event_paranoid is above 2."},
    {Reason::kPerfUnsupported, "perf_unsupported", Availability::kUnavailable,
     "This kernel or CPU cannot sample running threads.", ""},
    {Reason::kLockedMemoryFull, "locked_memory_full", Availability::kUnavailable,
     "Samples need locked memory, and jvmpulse may lock no more.",
     "Raise jvmpulse's ulimit -l, or give it the capability IPC_LOCK."},
    {Reason::kCountersLackPauses, "counters_lack_pauses", Availability::kUnavailable,
     "This collector's counters do not tell its pauses, and the JVM writes no GC log that can be read. Its "
     "safepoint time is an upper bound.",
     kAddDetailedLog},
    {Reason::kGcLogLosesPauses, "gc_log_loses_pauses", Availability::kFailed,
     "The GC log has lacked pauses in the last minute. The JVM's counters stand in where it has them, with "
     "less detail.",
     "See whether the log's disk is full, or whether something has moved the log or switched it off."},
    {Reason::kAwaitingTrace, "awaiting_trace", Availability::kWarmingUp,
     "The heap has not been traced yet. That happens when it grows, or once the JVM has run for a minute and "
     "has collected garbage.",
     ""},
    {Reason::kHeapNotTraceable, "heap_not_traceable", Availability::kUnavailable,
     "Under this collector, references cannot be followed from outside, so the heap's holders are unknown.",
     ""},
    {Reason::kHeapSwapped, "heap_swapped", Availability::kUnavailable,
     "Part of the heap is swapped out, and to read it would swap it in.", ""},
    {Reason::kTraceOverBudget, "trace_over_budget", Availability::kUnavailable,
     "The trace of the heap reached its limit of CPU time or memory before it was whole.", ""},
    {Reason::kUnknownAllocator, "unknown_allocator", Availability::kUnavailable,
     "The JVM does not use a known version of glibc's malloc, so malloc's bytes count as other memory.", ""},
    {Reason::kDiskFull, "disk_full", Availability::kFailed, "The record's disk is full.",
     "Make room on it, or choose another with --storage.path"},
    {Reason::kDiskReadOnly, "disk_read_only", Availability::kUnavailable,
     "The record's folder cannot be written.", "Mount a volume there, or choose another with --storage.path"},
    {Reason::kRecordDamaged, "record_damaged", Availability::kFailed, "The record's file is damaged.", ""},
    {Reason::kRecordTooNew, "record_too_new", Availability::kUnavailable,
     "A newer jvmpulse wrote the record, and this one leaves it alone.",
     "Upgrade jvmpulse, or choose another folder with --storage.path"},
    {Reason::kRecordInUse, "record_in_use", Availability::kUnavailable,
     "Another jvmpulse writes the record in this folder.", "Give each its own folder with --storage.path"},
});

}  // namespace

std::span<const ReasonInfo> all_reasons() { return kReasons; }

const ReasonInfo& describe(Reason reason) {
  const auto* found = std::find_if(kReasons.begin(), kReasons.end(),
                                   [&](const ReasonInfo& info) { return info.reason == reason; });
  if (found == kReasons.end()) throw std::logic_error("a reason has no row in the table of reasons");
  return *found;
}

std::string_view name_of(Availability health) {
  constexpr std::array<std::string_view, 4> kNames{"ok", "warming_up", "unavailable", "failed"};
  return kNames.at(static_cast<std::size_t>(health));
}

}  // namespace jvmpulse
