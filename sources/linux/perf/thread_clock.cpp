#include "sources/linux/perf/thread_clock.h"

#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

namespace jvmpulse {
namespace {

// For a record's header and registers, and the note of a loss.
constexpr std::size_t kBytesBesideStack = 128;
constexpr rlim_t kDescriptorsLeftFree = 64;

std::size_t record_size_for(std::size_t ring_size) {
  return ring_size >= ThreadClock::kRingForDeepStacks ? SampleRing::kLargestRecord
                                                      : SampleRing::kLargestRecord / 2;
}

// A new descriptor has the lowest free number.
bool leaves_descriptors_free(const Descriptor& newest) {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  return static_cast<rlim_t>(newest.number()) + kDescriptorsLeftFree < limit.rlim_cur;
}

}  // namespace

std::size_t ThreadClock::samples_in(std::size_t ring_size) { return ring_size / record_size_for(ring_size); }

ThreadClock::ThreadClock(Descriptor event, Descriptor first_tick, UndumpedMemory mapping,
                         std::size_t ring_size, std::shared_ptr<std::atomic<std::int64_t>> spare_bytes)
    : event_(std::move(event)),
      first_tick_(std::move(first_tick)),
      mapping_(std::move(mapping)),
      ring_(mapping_.bytes(), ring_size),
      ring_size_(ring_size),
      spare_bytes_(std::move(spare_bytes)) {
  *spare_bytes_ -= static_cast<std::int64_t>(ring_size_);
}

ThreadClock::~ThreadClock() { *spare_bytes_ += static_cast<std::int64_t>(ring_size_); }

void ThreadClock::stop() {
  ::ioctl(event_.number(), PERF_EVENT_IOC_DISABLE, 0);
  ::ioctl(first_tick_.number(), PERF_EVENT_IOC_DISABLE, 0);
}

ClockOpener::ClockOpener(std::shared_ptr<const Host> host, std::chrono::nanoseconds period)
    : host_(std::move(host)), period_(period), rights_(PerfRights::read(host_->procfs)) {
  if (sampled_registers().empty()) {
    refusal_ =
        Problem{Reason::kPerfUnsupported, "jvmpulse unwinds running threads only on x86-64 and aarch64"};
  } else if (!host_->own_pid_namespace) {
    refusal_ = Problem{Reason::kPerfUnsupported, "the procfs is of another pid namespace than jvmpulse's",
                       "Run jvmpulse in that namespace, as with hostPID: true or docker run --pid=host."};
  }
}

Result<Descriptor> ClockOpener::open_event(int tid, std::size_t ring_size, std::chrono::nanoseconds period) {
  perf_event_attr attributes{};
  attributes.size = sizeof attributes;
  attributes.type = PERF_TYPE_SOFTWARE;
  attributes.config = PERF_COUNT_SW_TASK_CLOCK;
  attributes.sample_period = static_cast<std::uint64_t>(period.count());
  attributes.disabled = 1;
  attributes.sample_type = PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
  for (const SampledRegister& each : sampled_registers())
    attributes.sample_regs_user |= std::uint64_t{1} << each.number;
  attributes.sample_stack_user = static_cast<std::uint32_t>(record_size_for(ring_size) - kBytesBesideStack);
  // Nobody polls the ring, so the thread should pay for few wake-ups.
  attributes.watermark = 1;
  attributes.wakeup_watermark = static_cast<std::uint32_t>(ring_size);
  for (;; has_kernel_time_ = false) {
    attributes.exclude_kernel = !has_kernel_time_;
    const long number = ::syscall(SYS_perf_event_open, &attributes, tid, -1, -1, PERF_FLAG_FD_CLOEXEC);
    if (number >= 0) {
      Descriptor event(static_cast<int>(number));
      if (!leaves_descriptors_free(event)) return rights_.explain(EMFILE);
      return event;
    }
    if (errno != EACCES || !has_kernel_time_) break;
  }
  Problem problem = rights_.explain(errno);
  if (problem.reason == Reason::kPerfForbidden || problem.reason == Reason::kPerfUnsupported)
    refusal_ = problem;
  return problem;
}

Result<std::unique_ptr<ThreadClock>> ClockOpener::start(int tid, Descriptor event, UndumpedMemory mapping,
                                                        std::size_t ring_size) {
  const std::chrono::nanoseconds phase(
      std::uniform_int_distribution<std::int64_t>(1, period_.count())(random_));
  auto first_tick = open_event(tid, ring_size, phase);
  if (!first_tick) return first_tick.problem();
  // An event that is refreshed by one stops itself after one tick.
  if (::ioctl(first_tick->number(), PERF_EVENT_IOC_SET_OUTPUT, event.number()) != 0 ||
      ::ioctl(first_tick->number(), PERF_EVENT_IOC_REFRESH, 1) != 0 ||
      ::ioctl(event.number(), PERF_EVENT_IOC_ENABLE, 0) != 0) {
    return rights_.explain(errno);
  }
  return std::make_unique<ThreadClock>(std::move(event), std::move(*first_tick), std::move(mapping),
                                       ring_size, host_->spare_ring_bytes);
}

Result<std::unique_ptr<ThreadClock>> ClockOpener::open(int tid, std::size_t ring_size) {
  if (refusal_) return *refusal_;
  Problem problem{Reason::kTooLarge, "other profiles use all of the 16 MiB that are kept for samples",
                  "Take the profile again when they have ended."};
  for (; ring_size >= ThreadClock::kSmallestRing; ring_size /= 2) {
    if (std::cmp_less(host_->spare_ring_bytes->load(), ring_size)) continue;
    auto event = open_event(tid, ring_size, period_);
    if (!event) return event.problem();
    auto mapping =
        UndumpedMemory::share(*event, static_cast<std::size_t>(::sysconf(_SC_PAGESIZE)) + ring_size);
    if (!mapping.bytes().empty()) return start(tid, std::move(*event), std::move(mapping), ring_size);
    problem = errno == EPERM || errno == ENOMEM
                  ? Problem{Reason::kLockedMemoryFull, "the kernel refuses another ring for samples"}
                  : problem_from_errno(errno, "the ring for samples");
  }
  return problem;
}

}  // namespace jvmpulse
