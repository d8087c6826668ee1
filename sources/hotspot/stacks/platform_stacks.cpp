#include "sources/hotspot/stacks/platform_stacks.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "base/text.h"
#include "sources/hotspot/stacks/continuations.h"
#include "sources/hotspot/stacks/virtual_stacks.h"

namespace jvmpulse::hotspot {
namespace {

constexpr std::size_t kLargestJavaThread = 16384;
constexpr std::size_t kAnchorSize = 3 * sizeof(Address);

bool waits_to_enter(const ThreadStack& thread) {
  return thread.waits_for && thread.waits_for->kind == LockWait::Kind::kEnterMonitor;
}

void tidy_locks(SeenThread& thread) {
  if (waits_to_enter(thread.shown)) take_awaited_monitor(thread.shown.held_monitors);
  drop_unknown_locks(thread.shown.held_monitors);
}

}  // namespace

struct PlatformStacks::Look {
  const ThreadProbe& probe() const { return reading.thread.probe; }
  Address address() const { return reading.thread.native; }
  SeenThread& innermost() { return reading.mounted ? *reading.mounted : reading.thread; }

  PlatformReading reading;
  std::string structure;          // its JavaThread
  std::vector<HeldMonitor> held;  // by all its frames
  std::optional<JavaObject> virtual_thread;
  std::optional<std::size_t> virtual_frames;  // how many lie above the carrier's
};

PlatformStacks::PlatformStacks(StackTools& tools, KernelThreads& kernel)
    : tools_(tools),
      kernel_(kernel),
      native_(tools.memory, tools.jvm.tables()),
      size_(tools.jvm.tables().size_of({"JavaThread"})),
      anchor_(tools.jvm.tables().field({"JavaThread::_anchor"})),
      waiting_monitor_(tools.jvm.tables().field(
          {"JavaThread::_current_waiting_monitor", "Thread::_current_waiting_monitor"})),
      blocked_(tools.jvm.tables().constant({"_thread_blocked"})),
      in_native_(tools.jvm.tables().constant({"_thread_in_native"})),
      virtual_thread_(tools.jvm.tables().find({"JavaThread::_vthread"})) {
  const Extent probed = native_.extent_of(0);
  expect(size_ <= kLargestJavaThread && probed.address + probed.size <= size_ && anchor_ >= probed.address &&
             anchor_ < probed.address + probed.size,
         "a thread's structure has an unsound size", Reason::kUnknownVmLayout);
  if (tools.locks) class_inits_.emplace(tools.memory, tools.jvm.tables(), tools.heap, *tools.locks);
}

std::vector<Address> PlatformStacks::list() {
  std::vector<Address> threads = native_.list({}, true);
  all_.clear();
  if (!tools_.locks) return threads;
  std::vector<Extent> extents;
  extents.reserve(threads.size());
  for (const Address thread : threads) extents.push_back(native_.extent_of(thread));
  tools_.memory.gather(extents, [&](std::size_t index, std::string_view bytes) {
    all_[threads[index]].probe = native_.probe(threads[index], bytes);
  });
  return threads;
}

std::optional<PlatformReading> PlatformStacks::read(Address thread) {
  Look look{.reading = {.thread = {.native = thread}}};
  PlatformReading& reading = look.reading;
  const auto own_tid = attempt([&] {
    look.structure = tools_.memory.bytes(thread, size_);
    reading.thread.probe =
        native_.probe(thread, std::string_view(look.structure).substr(native_.extent_of(0).address));
    return native_.tid_of(look.probe());
  });
  const auto tid =
      own_tid && *own_tid > 0 && look.probe().is_alive != false ? kernel_.tid_of(*own_tid) : std::nullopt;
  if (!tid) return std::nullopt;
  reading.thread.shown.tid = *tid;

  const auto heap = attempt([&] {
    read_heap(look);
    return true;
  });
  if (!heap) reading.heap_unread = tools_.heap.references().explain(heap.problem());
  auto stack = attempt([&] { return walk(look); });
  if (heap && !tools_.is_undisturbed()) {
    reading.heap_unread = Problem{Reason::kObjectsMoving, "the JVM's memory: a collection is under way"};
  }
  reading.deserves_retry =
      (reading.heap_unread && tools_.heap_is_still) || (!stack && look.probe().last_frame != 0);

  if (reading.heap_unread) {
    const std::string name = printable(kernel_.name_of(*tid));
    if (name.empty()) return std::nullopt;
    reading.thread = {.shown = {.tid = *tid, .name = name}, .native = thread, .probe = look.probe()};
    reading.mounted.reset();
  }
  if (reading.heap_unread || !stack) look.held.clear();
  share_out(look, std::move(stack));
  return std::move(reading);
}

void PlatformStacks::read_heap(Look& look) {
  expect(tools_.heap_is_still, "a collection is under way", Reason::kObjectsMoving);
  JavaHeap& heap = tools_.heap;
  const ThreadObject object(heap, look.address(), look.probe().object_slot);
  ThreadStack& shown = look.reading.thread.shown;
  const auto kernel_name = [&] { return kernel_.name_of(shown.tid); };
  const auto name = object.read_name("", kernel_name);
  shown.name = name ? *name : printable(kernel_name());
  shown.java_id = heap.number(object.object(), Field::kThreadId);
  shown.is_daemon = object.is_daemon();
  shown.priority = object.priority();
  shown.state = object.state();
  look.reading.is_carrier = object.object().type->name == "jdk.internal.misc.CarrierThread";

  if (const Address slot = virtual_thread_ ? value_at<Address>(look.structure, *virtual_thread_) : 0) {
    const Reference current = heap.references().from_root(tools_.memory.pointer(slot));
    const bool is_another = current.address != object.object().at.address;
    if (const auto mounted = is_another ? heap.sure_object(current) : std::nullopt)
      read_mounted(look, *mounted);
  }
  if (tools_.locks && look.probe().last_frame != 0) {
    read_wait(look, look.virtual_thread.value_or(object.object()), object.is_parked(), look.innermost());
  }
}

// While a virtual thread is mounted, the VM keeps its state and its monitors in the carrier.
void PlatformStacks::read_mounted(Look& look, const JavaObject& virtual_thread) {
  if (!virtual_thread.type->has(Field::kCarrier)) return;
  ThreadStack& carrier = look.reading.thread.shown;
  ThreadStack shown = describe_virtual_thread(tools_.heap, virtual_thread);
  shown.tid = carrier.tid;
  shown.state = carrier.state;
  carrier.carries = shown.java_id;
  look.reading.mounted = {.shown = std::move(shown), .native = look.address(), .probe = look.probe()};
  look.virtual_thread = virtual_thread;
}

void PlatformStacks::read_wait(const Look& look, const JavaObject& object, bool is_parked,
                               SeenThread& thread) {
  LockReader& locks = *tools_.locks;
  const auto waited_on = value_at<Address>(look.structure, waiting_monitor_);
  const JavaState state = thread.shown.state;
  if (state == JavaState::kBlocked) {
    // One that was notified must take the monitor again.
    const Address monitor = look.probe().awaited_monitor != 0 ? look.probe().awaited_monitor : waited_on;
    if (monitor != 0) locks.wait_for_monitor(monitor, LockWait::Kind::kEnterMonitor, all_, thread);
  } else if (is_parked) {
    locks.wait_for_blocker(object, thread);
  } else if (state != JavaState::kRunnable) {
    if (waited_on != 0) locks.wait_for_monitor(waited_on, LockWait::Kind::kObjectWait, all_, thread);
  } else if (look.probe().vm_state == blocked_) {
    class_inits_->find(look.structure, waited_on, all_, thread);
  }
}

// From the word below the last frame to the stack's base; nothing for a thread with no anchor.
std::string PlatformStacks::copy_stack(const Look& look) {
  const ThreadProbe& probe = look.probe();
  Extent stack{look.address(), 0};
  if (probe.last_frame != 0) {
    expect(probe.has_in_stack(probe.last_frame), "an anchor lies outside its stack");
    stack = {probe.last_frame - sizeof(Address), probe.stack_base - probe.last_frame + sizeof(Address)};
    expect(stack.size <= MemoryReader::kLargestRead, "a stack is larger than 2 MiB", Reason::kTooLarge);
  }
  const Extent probed = native_.extent_of(look.address());
  const std::array extents{stack, probed, stack, probed};
  const std::string_view anchor = std::string_view(look.structure).substr(anchor_, kAnchorSize);
  std::string copy;
  std::size_t agreed = 0;
  tools_.memory.gather(extents, [&](std::size_t index, std::string_view bytes) {
    if (index == 0) copy = bytes;
    const bool agrees = index % 2 == 0
                            ? bytes == copy
                            : native_.probe(look.address(), bytes) == probe &&
                                  bytes.substr(look.address() + anchor_ - probed.address).starts_with(anchor);
    if (agrees) ++agreed;
  });
  expect(agreed == extents.size(), "a thread ran as it was read", Reason::kThreadRuns);
  return copy;
}

JavaStack PlatformStacks::walk(Look& look) {
  const ThreadProbe& probe = look.probe();
  expect(probe.last_frame != 0 || probe.vm_state == blocked_ || probe.vm_state == in_native_,
         "a thread runs Java code", Reason::kThreadRuns);
  const std::string copy = copy_stack(look);
  JavaStack frames;
  if (probe.last_frame == 0) return frames;

  const StackCopy stack{probe.last_frame - sizeof(Address), copy};
  const bool lists_locks = tools_.locks && !look.reading.heap_unread;
  const ReadLock locks = lists_locks ? tools_.locks->on_stack(look.held) : ReadLock();
  FrameWalker& walker = tools_.walker;
  Frame frame = walker.anchored({look.address(), look.structure}, look.address() + anchor_, stack);
  if (walker.walk(stack, frame, frames, locks) == WalkEnd::kRoot) return frames;

  expect(!look.reading.heap_unread, "some of its frames lie in the heap", Reason::kObjectsMoving);
  expect(look.virtual_thread.has_value(), "a continuation belongs to no virtual thread");
  add_frozen_frames(tools_.memory, tools_.heap, walker, *look.virtual_thread, frames,
                    lists_locks ? tools_.locks->in_chunk(look.held) : ReadLock());
  look.virtual_frames = frames.size();
  frame = walker.carrier_at(stack, value_at<Address>(look.structure, walker.entry_offset()));
  expect(walker.walk(stack, frame, frames, locks) == WalkEnd::kRoot, "continuations are nested");
  expect(copy_stack(look) == copy, "a thread ran as it was read", Reason::kThreadRuns);
  return frames;
}

// Gives the carrier and the virtual thread their own frames.
void PlatformStacks::share_out(Look& look, Result<JavaStack> stack) {
  PlatformReading& reading = look.reading;
  if (stack.failed_with(Reason::kThreadRuns)) {
    look.innermost().shown.waits_for.reset();
    look.innermost().holder = 0;
  }
  if (!stack) stack = why_stack_is_unread(stack.problem());
  if (reading.mounted) {
    ThreadStack& mounted = reading.mounted->shown;
    mounted.stack =
        stack ? Problem{Reason::kThreadRuns, "it is being mounted or unmounted"} : stack.problem();
    if (stack && !look.virtual_frames) {
      if (const auto entry = std::ranges::find_if(*stack, is_continuation_entry); entry != stack->end()) {
        look.virtual_frames = static_cast<std::size_t>(entry - stack->begin());
        stack->erase(entry);
        for (HeldMonitor& held : look.held) held.frame -= held.frame > *look.virtual_frames ? 1U : 0U;
      }
    }
    if (stack && look.virtual_frames) {
      const auto end = std::next(stack->begin(), static_cast<std::ptrdiff_t>(*look.virtual_frames));
      mounted.stack = JavaStack(std::make_move_iterator(stack->begin()), std::make_move_iterator(end));
      stack->erase(stack->begin(), end);
      for (HeldMonitor& held : std::exchange(look.held, {})) {
        const bool is_carriers = held.frame >= *look.virtual_frames;
        if (is_carriers) held.frame -= *look.virtual_frames;
        (is_carriers ? look.held : mounted.held_monitors).push_back(std::move(held));
      }
    }
    mounted.virtual_state = is_pinned(look) ? VirtualState::kPinned : VirtualState::kRunning;
    tidy_locks(*reading.mounted);
  }
  reading.thread.shown.stack = std::move(stack);
  reading.thread.shown.held_monitors = std::move(look.held);
  tidy_locks(reading.thread);
}

// It waits, and keeps its carrier meanwhile.
bool PlatformStacks::is_pinned(const Look& look) {
  const ThreadStack& mounted = look.reading.mounted->shown;
  if (mounted.stack.failed_with(Reason::kThreadRuns)) return false;
  return mounted.state != JavaState::kRunnable || mounted.waits_for ||
         (look.probe().vm_state == in_native_ && kernel_.is_asleep(mounted.tid));
}

}  // namespace jvmpulse::hotspot
