#pragma once

#include <span>
#include <string_view>

namespace jvmpulse {

// Why a value is unknown. The list is closed, because each entry is a label value.
enum class Reason {
  kNone,
  kFirstSample,
  kUnconfirmed,
  kNotRead,
  kNotFound,
  kPermissionDenied,
  kProcessGone,
  kNotRegularFile,
  kTooLarge,
  kMalformed,
  kReadError,
  kBlocked,
  kInternalError,
  kOtherUid,
  kOtherGid,
  kOtherCapabilities,
  kAppArmorForbids,
  kSelinuxForbids,
  kNotAJvm,
  kNativeImage,
  kKernelTooOld,
  kJvmStarting,
  kOpenJ9HasNoPerfData,
  kPerfDataOff,
  kPerfDataNotShared,
  kNoPasswdEntry,
  kPerfDataNotCreated,
  kPerfDataTaken,
  kPerfDataDeleted,
  kNoGcLog,
  kGcLogOnStdout,
  kGcLogIsPipe,
  kOutputNotInFile,
  kGcLogNotWritten,
  kGcLogAmbiguous,
  kGcLogNotFound,
  kGcLogUnreadable,
  kGcLogEmpty,
  kNotAGcLog,
  kGcLogBehind,
  kAwaitingPauses,
  kGcLogLacksCpuTimes,
  kCgroupNotVisible,
  kKernelHidesWaits,
  kUserThreadsHidden,
  kLoadNotSeen,
  kOtherCollector,
  kTooLittleLogDetail,
  kNoStallTimes,
  kMemoryNotRead,
  kTraceRefused,
  kYamaForbids,
  kUnknownVmLayout,
  kObjectsMoving,
  kVirtualThreadsUnchecked,
  kDirectMemoryUncounted,
  kThreadRuns,
  kStackUnverified,
  kPerfForbidden,
  kPerfUnsupported,
  kLockedMemoryFull,
  kCountersLackPauses,
  kGcLogLosesPauses,
  kAwaitingTrace,
  kHeapNotTraceable,
  kHeapSwapped,
  kTraceOverBudget,
  kUnknownAllocator,
  kDiskFull,
  kDiskReadOnly,
  kRecordDamaged,
  kRecordTooNew,
  kRecordInUse,
};

// How a collector is doing. Unavailable is a matter of set-up; failed is a source that should work and does
// not.
enum class Availability { kOk, kWarmingUp, kUnavailable, kFailed };

struct ReasonInfo {
  Reason reason;
  std::string_view name;
  Availability availability;
  std::string_view cause;
  // What the user can do about it; empty when there is nothing to do.
  std::string_view remedy;
};

std::span<const ReasonInfo> all_reasons();
const ReasonInfo& describe(Reason reason);
std::string_view name_of(Availability health);

}  // namespace jvmpulse
