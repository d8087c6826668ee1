#include "sources/hotspot/stacks/lock_reader.h"

#include <utility>

namespace jvmpulse::hotspot {
namespace {

// The low bits of an object's header.
constexpr std::uint64_t kLockBits = 7;
constexpr std::uint64_t kNotLocked = 1;

}  // namespace

LockReader::LockReader(MemoryReader& memory, const VmTables& tables, JavaHeap& heap)
    : heap_(heap), monitors_(memory, tables, heap) {}

ReadLock LockReader::on_stack(std::vector<HeldMonitor>& held) {
  return [this, &held](std::size_t frame, std::uint64_t stored, StoredAs form) {
    held.push_back({frame, read_on_stack(stored, form)});
  };
}

ReadLock LockReader::in_chunk(std::vector<HeldMonitor>& held) {
  return [this, &held](std::size_t frame, std::uint64_t stored, StoredAs form) {
    held.push_back({frame, read_in_chunk(stored, form)});
  };
}

void LockReader::begin_batch() {
  monitors_.begin_tick();
  names_.clear();
}

const std::string& LockReader::name_of(Address klass) {
  if (const auto known = names_.find(klass); known != names_.end()) return known->second;
  return names_[klass] = class_name_of(heap_.classes().name_of(klass));
}

JavaLock LockReader::lock_of(const JavaObject& object) {
  expect(!object.at.is_doubtful, "ZGC may have moved a lock", Reason::kObjectsMoving);
  const Address mirrored = object.type->name == "java.lang.Class" ? heap_.mirrored_by(object) : 0;
  return {object.at.address, mirrored != 0 ? name_of(mirrored) + ".class" : name_of(object.type->address)};
}

// A concurrent collector corrects the references in a stack some time after it has moved their objects.
JavaLock LockReader::held_at(Reference reference) {
  const JavaObject object = heap_.object(reference);
  expect((value_at<std::uint64_t>(object.head, 0) & kLockBits) != kNotLocked, "a lock is not held");
  return lock_of(object);
}

JavaLock LockReader::read_on_stack(std::uint64_t stored, StoredAs form) {
  References& references = heap_.references();
  const auto lock = attempt([&] {
    if (form == StoredAs::kNarrow) return held_at(references.from_field(stored));
    return held_at({references.from_stack(stored)});
  });
  return lock.optional().value_or(JavaLock());
}

// Once a collection has met a chunk, its references have the form of an object's fields. Nothing that the
// tables show says whether one has, so both forms are tried.
JavaLock LockReader::read_in_chunk(std::uint64_t stored, StoredAs form) {
  JavaLock as_on_stack = read_on_stack(stored, form);
  if (form != StoredAs::kWide) return as_on_stack;
  References& references = heap_.references();
  const std::uint64_t field = references.field_size() == 4 ? static_cast<std::uint32_t>(stored) : stored;
  const auto as_field = attempt([&] { return held_at(references.from_field(field)); });
  if (!as_field || as_field->address == as_on_stack.address) return as_on_stack;
  return as_on_stack.address == 0 ? *as_field : JavaLock();
}

void LockReader::wait_for_monitor(Address monitor, LockWait::Kind kind, const WatchedThreads& all,
                                  SeenThread& thread) {
  const Reference object = object_of(monitor);
  // Where ZGC leaves a doubt about the object, the monitor's own address tells it from others.
  LockWait& wait = thread.shown.waits_for.emplace(LockWait{
      .kind = kind, .lock = object.is_doubtful ? JavaLock{monitor, ""} : lock_of(heap_.object(object))});
  if (kind != LockWait::Kind::kEnterMonitor) return;
  const auto& lock = monitors_.read(monitor, all);
  if (!lock || lock->holder == 0 || lock->holder == kUnmounted || lock->holder == thread.native) return;
  const std::uint64_t id =
      lock->holder > kUnmounted ? lock->holder - kUnmounted : all.at(lock->holder).probe.owner_id;
  if (id != 0) {
    wait.owner = static_cast<std::int64_t>(id);
  } else {
    thread.holder = lock->holder;
  }
}

void LockReader::wait_for_blocker(const JavaObject& parked, SeenThread& thread) {
  const Reference reference = heap_.reference(parked, Field::kParkBlocker);
  if (reference.address == 0 || reference.is_doubtful) return;
  const JavaObject blocker = heap_.object(reference);
  LockWait& wait = thread.shown.waits_for.emplace(LockWait{.lock = lock_of(blocker)});
  if (!blocker.type->has(Field::kExclusiveOwnerThread)) return;
  const Reference owner_at = heap_.reference(blocker, Field::kExclusiveOwnerThread);
  if (owner_at.address == 0 || owner_at.is_doubtful) return;
  const JavaObject owner = heap_.object(owner_at);
  if (owner.type->is_thread) wait.owner = heap_.number(owner, Field::kThreadId);
}

std::optional<JavaLock> take_awaited_monitor(std::vector<HeldMonitor>& held) {
  if (held.empty() || held.front().frame != 0) return std::nullopt;
  JavaLock newest = std::move(held.front().lock);
  held.erase(held.begin());
  return newest;
}

void drop_unknown_locks(std::vector<HeldMonitor>& held) {
  std::erase_if(held, [](const HeldMonitor& each) { return each.lock.address == 0; });
}

}  // namespace jvmpulse::hotspot
