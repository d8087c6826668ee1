#include "sources/hotspot/stacks/dump_reader.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "tests/sources/hotspot/stacks/damaged_stacks.h"
#include "tests/support/files.h"

namespace jvmpulse::hotspot {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string recording_path(std::string_view name) {
  return source_path(fmt::format("tests/data/stacks/{}.gz", name));
}

// A real JVM that ran tests/e2e/stacks/Waits.java.
struct Replay {
  explicit Replay(std::string_view name = "jdk8-x86_64")
      : image(std::make_shared<RecordedJvm>(recording_path(name))),
        jvm(*HotSpotJvm::open(image, image->library, *std::make_unique<TablePool>())) {}

  ThreadDump dump(DumpDetail detail = DumpDetail::kFull) const {
    DumpReader reader(jvm, *image, detail);
    return read_whole_dump(reader);
  }
  Address pointer(Address address) const { return MemoryReader(*image).pointer(address); }
  std::uint64_t field(VmTables::Names names) const { return jvm->tables().field(names); }

  SeenThread seen(std::string_view name) const {
    StackTools tools(*jvm, DumpReader::kAllowance, true);
    PlatformStacks stacks(tools, *image);
    tools.begin_batch();
    for (const Address thread : stacks.list()) {
      auto reading = stacks.read(thread);
      if (reading && reading->thread.shown.name == name) return reading->thread;
    }
    throw std::out_of_range("no such thread");
  }
  // The compiled code of Waits.outer that a thread is in.
  Blob blob_of_outer(const SeenThread& thread) const {
    MemoryReader memory(*image);
    CodeMap code(memory, *jvm);
    for (Address at = thread.probe.last_frame; at < thread.probe.stack_base; at += sizeof(Address)) {
      const auto blob = attempt([&] { return code.blob_at(pointer(at)); });
      if (blob && blob->kind == Blob::Kind::kCompiled && code.method_at(blob->method).name->name == "outer")
        return *blob;
    }
    throw std::out_of_range("no compiled frame");
  }
  // In every place.
  void respell(std::string_view old_text, std::string_view new_text) const {
    for (auto& [address, region] : image->regions) {
      for (std::size_t at = 0; (at = region.find(old_text, at)) != std::string::npos; ++at) {
        region.replace(at, old_text.size(), new_text);
      }
    }
  }

  std::shared_ptr<RecordedJvm> image;
  std::shared_ptr<const HotSpotJvm> jvm;
};

std::string frames_listing(const ThreadStack& thread) {
  std::string text;
  for (const StackFrame& frame : *thread.stack) {
    text += fmt::format("  {}.{}:{}", frame.method->class_name, frame.method->name, frame.line);
    for (const auto& [depth, lock] : thread.held_monitors) {
      if (&thread.stack->at(depth) == &frame) text += fmt::format(" {:x}", lock.address);
    }
    text += '\n';
  }
  return text;
}

std::string dump_listing(ThreadDump dump) {
  std::ranges::sort(dump.threads, {}, &ThreadStack::tid);
  std::string text;
  for (const ThreadStack& thread : dump.threads) {
    if (!thread.stack) text += thread.name + ": " + thread.stack.problem().detail + '\n';
    if (!thread.stack || thread.stack->empty()) continue;
    text += fmt::format("{} {}\n{}", thread.tid, thread.name, frames_listing(thread));
  }
  return text;
}

std::vector<ThreadStack> every_thread_of(const ThreadDump& dump) {
  std::vector<ThreadStack> threads = dump.threads;
  if (const VirtualThreads* all = dump.known_virtual_threads()) {
    std::ranges::copy(all->sample, std::back_inserter(threads));
  }
  return threads;
}

ThreadStack dumped_thread(const ThreadDump& dump, std::string_view name) {
  for (const ThreadStack& thread : every_thread_of(dump)) {
    if (thread.name == name) return thread;
  }
  throw std::out_of_range("no such thread");
}

std::set<std::set<std::string>> deadlocked_names(const ThreadDump& dump) {
  std::map<std::int64_t, std::string> names;
  for (const ThreadStack& thread : every_thread_of(dump)) names[thread.java_id] = thread.name;
  std::set<std::set<std::string>> cycles;
  for (const auto& cycle : dump.deadlocks) {
    std::set<std::string> members;
    for (const std::int64_t id : cycle) members.insert(names.at(id));
    cycles.insert(members);
  }
  return cycles;
}

class RecordedDump : public testing::TestWithParam<std::string_view> {};
INSTANTIATE_TEST_SUITE_P(Each, RecordedDump, testing::ValuesIn(kRecordedJvms));

TEST_P(RecordedDump, EqualsTheJvmsOwn) {
  const Replay replay(GetParam());
  const ThreadDump dump = replay.dump();
  EXPECT_EQ(dump_listing(dump), replay.image->expected);
  EXPECT_FALSE(dump.heap_unread);
  EXPECT_EQ(dumped_thread(dump, "hot-enter").waits_for->owner, replay.seen("keeper").shown.java_id);
  EXPECT_EQ(dumped_thread(dump, "hot-enter").priority, 5);
}

TEST_P(RecordedDump, HasEachKindOfDeadlock) {
  const ThreadDump dump = Replay(GetParam()).dump();
  std::set<std::set<std::string>> staged{
      {"base", "derived"}, {"lock-0", "lock-1"}, {"monitor-0", "monitor-1"}, {"prices", "taxes"}};
  if (GetParam().starts_with("jdk2")) {
    staged.insert(std::set<std::string>{"v-lock-0", "v-lock-1"});
    staged.insert(std::set<std::string>{"v-monitor-0", "v-monitor-1"});
    EXPECT_EQ((*dump.virtual_threads)->count, 10);
    // Most of its frames lie in the heap.
    EXPECT_GT(dumped_thread(dump, "v-thawed").stack->size(), 200U);
  }
  EXPECT_EQ(deadlocked_names(dump), staged);
  EXPECT_FALSE(dump.deadlocks_unchecked);
}

TEST_P(RecordedDump, SurvivesDamage) {
  DamagedStacks stacks(recording_path(GetParam()));
  std::mt19937 random(1);
  for (int round = 0; round < 100; ++round) {
    std::string script(1 + 8 * 6, '\0');
    for (char& byte : script) byte = static_cast<char>(random());
    ASSERT_NO_THROW(stacks.run(script)) << round;
  }
  EXPECT_GT(stacks.stacks_read, 0U);
  EXPECT_GT(stacks.stacks_refused, 0U);
}

TEST(DumpReader, GivesTheSameDumpInTheSmallestSteps) {
  const Replay replay("jdk27-x86_64");
  DumpReader reader(replay.jvm, *replay.image, DumpDetail::kFull);
  for (int round = 0; round < 2; ++round) {
    std::optional<ThreadDump> dump;
    std::size_t steps = 0;
    for (; !dump; ++steps) dump = reader.step([] { return true; });
    EXPECT_GT(steps, dump->threads.size());
    EXPECT_EQ(dump_listing(*dump), replay.image->expected);
    EXPECT_EQ((*dump->virtual_threads)->count, 10);
  }
}

TEST(DumpReader, KeepsEqualStacksOnceAndEachThreadsOwnLocks) {
  const ThreadDump dump = Replay().dump();
  const ThreadStack one = dumped_thread(dump, "monitor-0");
  const ThreadStack other = dumped_thread(dump, "monitor-1");
  EXPECT_EQ(one.stack->data(), other.stack->data());
  EXPECT_EQ(one.held_monitors.at(0).lock.type, "Waits$Cart");
  EXPECT_EQ(other.held_monitors.at(0).lock.type, "Waits$Stock");
}

TEST(DumpReader, ReadsNoLocksForFramesOnly) {
  const ThreadDump dump = Replay().dump(DumpDetail::kFramesOnly);
  const ThreadStack thread = dumped_thread(dump, "hot-enter");
  EXPECT_FALSE(thread.waits_for);
  EXPECT_THAT(frames_listing(thread), testing::ContainsRegex("Waits.inner:[0-9]+\n  Waits.outer:[0-9]+\n"));
  EXPECT_TRUE(dump.deadlocks.empty());
}

TEST(DumpReader, LeavesOutAStackThatChangesBetweenItsTwoCopies) {
  const Replay replay;
  const ThreadProbe probe = replay.seen("cold-lock").probe;
  replay.image->before_read = [&](const Extent& extent) {
    if (extent.address == probe.last_frame - sizeof(Address)) ++*replay.image->byte_at(probe.stack_base - 1);
  };
  const ThreadDump dump = replay.dump();
  EXPECT_TRUE(dumped_thread(dump, "cold-lock").stack.failed_with(Reason::kThreadRuns));
  EXPECT_FALSE(dumped_thread(dump, "cold-lock").waits_for);
  EXPECT_TRUE(dumped_thread(dump, "cold-latch").stack);
}

TEST(DumpReader, CallsNoCycleADeadlockThatComesApart) {
  const Replay replay;
  const SeenThread thread = replay.seen("monitor-0");
  const Address awaited = thread.native + replay.field({"Thread::_current_pending_monitor"});
  DumpReader reader(replay.jvm, *replay.image, DumpDetail::kFull);
  for (int rests = 0; rests < DumpReader::kConfirmations; ++rests)
    ASSERT_FALSE(reader.step([] { return false; }));
  replay.image->write_word(awaited, 0);
  const auto cycles = deadlocked_names(read_whole_dump(reader));
  EXPECT_EQ(cycles.size(), 3U);
  EXPECT_THAT(cycles, Not(testing::Contains(ElementsAre("monitor-0", "monitor-1"))));
}

TEST(DumpReader, GivesStacksWithoutTheHeapWhenAPauseDoesNotEnd) {
  const Replay replay;
  const int tid = replay.seen("hot-enter").shown.tid;
  replay.image->write(replay.pointer(replay.field({"Universe::_collectedHeap"})) +
                          replay.field({"CollectedHeap::_is_gc_active"}),
                      "\1");
  const ThreadDump dump = replay.dump();
  EXPECT_EQ(dump.heap_unread.value().reason, Reason::kObjectsMoving);
  EXPECT_TRUE(dump.deadlocks_unchecked);
  const ThreadStack& thread = *std::ranges::find(dump.threads, tid, &ThreadStack::tid);
  EXPECT_EQ(thread.name, "kernel's name");
  EXPECT_EQ(thread.state, JavaState::kUnknown);
  EXPECT_THAT(frames_listing(thread), testing::ContainsRegex("Waits.inner:[0-9]+\n  Waits.outer:[0-9]+\n"));
}

TEST(KnownCode, NamesNoFrameInCodeThatWasFreed) {
  const Replay replay;
  const Blob blob = replay.blob_of_outer(replay.seen("hot-sleep"));
  const Address block = blob.identity.address - replay.jvm->tables().size_of({"HeapBlock"});
  *replay.image->byte_at(block + replay.field({"HeapBlock::Header::_used"})) = 0;
  const ThreadDump dump = replay.dump();
  EXPECT_TRUE(dumped_thread(dump, "hot-sleep").stack.failed_with(Reason::kStackUnverified));
  EXPECT_TRUE(dumped_thread(dump, "cold-sleep").stack);
}

TEST(KnownCode, DecodesOtherCodeAtTheSameAddressAnew) {
  const Replay replay;
  const Blob blob = replay.blob_of_outer(replay.seen("hot-sleep"));
  replay.respell("outer", "other");
  EXPECT_THAT(frames_listing(dumped_thread(replay.dump(), "hot-sleep")), HasSubstr("Waits.outer"));
  ++*replay.image->byte_at(blob.identity.address + replay.field({"nmethod::_compile_id"}));
  EXPECT_THAT(frames_listing(dumped_thread(replay.dump(), "hot-sleep")), HasSubstr("Waits.other"));
}

TEST(KnownCode, NamesAnotherClassAtTheSameAddressAnew) {
  const Replay replay;
  EXPECT_THAT(frames_listing(dumped_thread(replay.dump(), "cold-sleep")), HasSubstr("Waits.cold"));
  replay.respell("Waits", "Gaits");
  const ThreadStack thread = dumped_thread(replay.dump(), "cold-sleep");
  EXPECT_THAT(frames_listing(thread), HasSubstr("Gaits.cold"));
  EXPECT_EQ(thread.held_monitors.at(0).lock.type, "Gaits$Stock");
}

TEST(KnownCode, ForgetsAllBeyondItsLimit) {
  KnownCode known;
  const auto large =
      std::make_shared<const Method>(Method{.source_bytes = std::string(KnownCode::kMostBytes / 5, 'x')});
  known.add(8, large);
  known.add(16, large);
  EXPECT_TRUE(known.find_method(8));
  known.add(24, large);
  EXPECT_FALSE(known.find_method(8));
  EXPECT_TRUE(known.find_method(24));
}

TEST(FrameWalker, RefusesAnEntryFrameThatLeadsBackToItself) {
  const Replay replay;
  MemoryReader memory(*replay.image);
  CodeMap code(memory, *replay.jvm);
  FrameWalker walker(memory, *replay.jvm, code);
  constexpr Address kLow = 0x10000;
  const Frame entry{replay.pointer(replay.field({"StubRoutines::_call_stub_return_address"})), kLow,
                    kLow + 64};
  const Address wrapper = kLow + 128;
  const Address anchor = wrapper + replay.field({"JavaCallWrapper::_anchor"});
  RecordedJvm stack;
  stack.regions[kLow] = std::string(256, '\0');
  stack.write_word(entry.fp - 48, wrapper);
  const auto walk = [&](std::size_t size) {
    Frame frame = entry;
    JavaStack frames;
    return walker.walk({kLow, std::string_view(stack.regions[kLow]).substr(0, size)}, frame, frames);
  };
  EXPECT_EQ(walk(256), WalkEnd::kRoot);
  EXPECT_THROW(walk(128), BeyondCopy);
  stack.write_word(anchor + replay.field({"JavaFrameAnchor::_last_Java_pc"}), entry.pc);
  stack.write_word(anchor + replay.field({"JavaFrameAnchor::_last_Java_sp"}), entry.sp);
  stack.write_word(anchor + replay.field({"JavaFrameAnchor::_last_Java_fp"}), entry.fp);
  EXPECT_THROW(walk(256), Misread);
}

}  // namespace
}  // namespace jvmpulse::hotspot
