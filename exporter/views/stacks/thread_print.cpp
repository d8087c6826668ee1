#include <fmt/format.h>

#include <map>
#include <set>

#include "base/format.h"
#include "exporter/discovery/target_choice.h"
#include "exporter/views/stacks/dump_formats.h"
#include "exporter/views/stacks/stack_wording.h"

namespace jvmpulse {
namespace {

using WaitKind = LockWait::Kind;

struct StateWords {
  std::string_view status;  // at the end of the thread's first line
  std::string state;
};

bool waits_in(const ThreadStack& thread, WaitKind kind) {
  return thread.waits_for && thread.waits_for->kind == kind;
}

StateWords state_words(const ThreadStack& thread) {
  const auto is_in = [&](std::string_view call) {
    return thread.stack && !thread.stack->empty() && thread.stack->front().method->name.starts_with(call);
  };
  const bool is_in_wait = waits_in(thread, WaitKind::kObjectWait) || is_in("wait");
  if (thread.state == JavaState::kUnknown) return {"unknown state", "UNKNOWN"};
  if (thread.state == JavaState::kRunnable)
    return {waits_in(thread, WaitKind::kClassInitialiser) ? "waiting on condition" : "runnable", "RUNNABLE"};
  if (thread.state == JavaState::kBlocked)
    return {is_in_wait ? "in Object.wait()" : "waiting for monitor entry", "BLOCKED (on object monitor)"};
  const std::string state = thread.state == JavaState::kWaiting ? "WAITING" : "TIMED_WAITING";
  if (is_in_wait) return {"in Object.wait()", state + " (on object monitor)"};
  if (waits_in(thread, WaitKind::kPark) || is_in("park"))
    return {"waiting on condition", state + " (parking)"};
  return {"waiting on condition", is_in("sleep") ? state + " (sleeping)" : state};
}

std::string_view lock_type_text(const JavaLock& lock) {
  return lock.type.empty() ? std::string_view("lock of unknown class") : lock.type;
}

std::string lock_text(const JavaLock& lock) {
  return fmt::format("<{:#018x}> (a {})", lock.address, lock_type_text(lock));
}

std::string wait_text(const ThreadStack& thread) {
  const JavaLock& lock = thread.waits_for->lock;
  if (waits_in(thread, WaitKind::kClassInitialiser))
    return "waiting on the Class initialization monitor for " + lock.type;
  if (waits_in(thread, WaitKind::kPark)) return "parking to wait for  " + lock_text(lock);
  if (waits_in(thread, WaitKind::kEnterMonitor)) return "waiting to lock " + lock_text(lock);
  return (thread.state == JavaState::kBlocked ? "waiting to re-lock in wait() " : "waiting on ") +
         lock_text(lock);
}

class ThreadPrinter {
 public:
  ThreadPrinter(const TakenDump& taken, std::ostream& out)
      : taken_(taken), threads_(all_threads_of(taken.dump)), out_(out) {
    for (const ThreadStack* thread : threads_) {
      by_id_.emplace(thread->java_id, thread);
      if (waits_in(*thread, WaitKind::kPark) && thread->waits_for->owner)
        synchronizers_[*thread->waits_for->owner].insert(lock_text(thread->waits_for->lock));
    }
  }

  void print() const {
    out_ << date_text(to_seconds(taken_.origin.wall_time)) << "\nFull thread dump HotSpot VM of "
         << name_and_pid(taken_.origin.target) << ", read from outside by jvmpulse; the time is UTC:\n\n";
    for (const ThreadStack* thread : threads_) print_thread(*thread);
    for (const auto& cycle : taken_.dump.deadlocks) print_deadlock(cycle);
    if (!taken_.dump.deadlocks.empty())
      out_ << "Found " << counted(taken_.dump.deadlocks.size(), "deadlock") << ".\n\n";
    for (const std::string& note : notes_on(taken_)) out_ << note << '\n';
  }

 private:
  void print_thread(const ThreadStack& thread) const {
    const StateWords words = state_words(thread);
    out_ << fmt::format("\"{}\" #{}{}{} prio={} tid={:#018x} nid={:#x} {}\n   java.lang.Thread.State: {}\n",
                        thread.name, thread.java_id, thread.virtual_state ? " virtual" : "",
                        thread.is_daemon ? " daemon" : "", thread.priority, thread.java_id, thread.tid,
                        words.status, words.state);
    if (thread.virtual_state) {
      out_ << "   Virtual thread: " << kVirtualStateNames.at(static_cast<std::size_t>(*thread.virtual_state))
           << '\n';
    } else if (thread.carries != 0) {
      out_ << "   Carrying virtual thread #" << thread.carries << '\n';
    }
    if (taken_.is_sampled(thread)) out_ << "   " << sampled_stack_text(thread, taken_) << '\n';
    if (!thread.peer.empty()) out_ << "   Socket peer: " << thread.peer << '\n';
    print_stack(thread);
    if (const auto owned = synchronizers_.find(thread.java_id); owned != synchronizers_.end()) {
      out_ << "\n   Locked ownable synchronizers:\n";
      for (const std::string& lock : owned->second) out_ << "\t- " << lock << '\n';
    }
    out_ << '\n';
  }

  void print_stack(const ThreadStack& thread) const {
    const auto print_wait = [&] {
      if (thread.waits_for) out_ << "\t- " << wait_text(thread) << '\n';
    };
    if (!thread.stack) {
      out_ << "   " << missing_stack_text(thread, taken_) << '\n';
      return print_wait();
    }
    auto held = thread.held_monitors.begin();
    for (std::size_t depth = 0; depth < thread.stack->size(); ++depth) {
      out_ << "\tat " << frame_text((*thread.stack)[depth]) << '\n';
      if (depth == 0) print_wait();
      for (; held != thread.held_monitors.end() && held->frame == depth; ++held)
        out_ << "\t- locked " << lock_text(held->lock) << '\n';
    }
  }

  void print_deadlock(const std::vector<std::int64_t>& cycle) const {
    std::vector<const ThreadStack*> members;
    for (const std::int64_t java_id : cycle) {
      if (const auto found = by_id_.find(java_id); found != by_id_.end()) members.push_back(found->second);
    }
    out_ << "Found one Java-level deadlock:\n=============================\n";
    for (std::size_t at = 0; at < members.size(); ++at) {
      const ThreadStack& thread = *members[at];
      out_ << fmt::format("\"{}\":\n  {},\n  which is held by \"{}\"\n\n", thread_title(thread),
                          awaited_by(thread), thread_title(*members[(at + 1) % members.size()]));
    }
    out_ << "Java stack information for the threads listed above:\n" << std::string(51, '=') << '\n';
    for (const ThreadStack* thread : members) {
      out_ << '"' << thread_title(*thread) << "\":\n";
      print_stack(*thread);
    }
    out_ << '\n';
  }

  static std::string awaited_by(const ThreadStack& thread) {
    if (!thread.waits_for) return "waiting for a lock";
    if (waits_in(thread, WaitKind::kClassInitialiser)) return wait_text(thread);
    const JavaLock& lock = thread.waits_for->lock;
    if (waits_in(thread, WaitKind::kPark))
      return fmt::format("waiting for ownable synchronizer {:#018x}, (a {})", lock.address,
                         lock_type_text(lock));
    return fmt::format("waiting to lock monitor {0:#018x} (object {0:#018x}, a {1})", lock.address,
                       lock_type_text(lock));
  }

  const TakenDump& taken_;
  std::vector<const ThreadStack*> threads_;
  std::ostream& out_;
  std::map<std::int64_t, const ThreadStack*> by_id_;
  std::map<std::int64_t, std::set<std::string>> synchronizers_;  // by owner; those that a thread waits for
};

}  // namespace

void write_thread_print(const TakenDump& taken, std::ostream& out) { ThreadPrinter(taken, out).print(); }

}  // namespace jvmpulse
