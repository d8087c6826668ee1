#include "sources/hotspot/trace/trace_run.h"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <random>

#include "tests/sources/hotspot/trace/damaged_heap.h"

namespace jvmpulse::hotspot::trace {
namespace {

using namespace std::chrono_literals;

class HeapTraces : public testing::Test {
 protected:
  HeapTraces() {
    jvm.add_class("shop/Carts", {}, {"open", "other"});
    jvm.add_class("shop/Cart", {"items", "next", "previous"});
    jvm.image.before_read = [this](const Extent& extent) { ASSERT_FALSE(jvm.is_above_a_top(extent)); };
  }

  std::vector<Address> carts(std::size_t count, FakeG1::Tag tag = FakeG1::kOld) {
    std::vector<Address> made(count);
    for (Address& cart : made) cart = jvm.make("shop/Cart", {{"items", jvm.bytes(64, tag)}}, tag);
    return made;
  }
  void chain(const std::vector<Address>& members, const std::string& field) {
    for (std::size_t index = 1; index < members.size(); ++index)
      jvm.set("shop/Cart", members[index - 1], field, members[index]);
  }
  ReachableHeap traced(const std::function<std::chrono::nanoseconds(int)>& before_step = {}) {
    const Result<HeapTrace> result = jvm.trace(before_step);
    EXPECT_TRUE(result) << result.problem().detail;
    trace = *result;
    return *trace.reachable;
  }
  // Once it has begun, the trace has so little time left that its quota is about 1,000.
  static std::chrono::nanoseconds hurried(int step) { return step < 4 ? 0ms : 1750ms; }
  static std::string path_of(const HeapHolder& holder) {
    return fmt::format("{}", fmt::join(holder.path, " > "));
  }

  FakeG1 jvm;
  HeapTrace trace;
};

TEST_F(HeapTraces, CountWhatIsReachableAndNameItsHolder) {
  jvm.set_static("shop/Carts", "open", jvm.list(carts(1000)));
  const double live = jvm.allocated;
  jvm.list(carts(500));
  const ReachableHeap heap = traced();
  EXPECT_EQ(heap.bytes, live);
  EXPECT_FALSE(trace.is_thinned);
  EXPECT_EQ(path_of(heap.holders.at(0)), "static shop.Carts.open > ArrayList > shop.Cart.items > byte[]");
  EXPECT_EQ(heap.holders[0].elements.name, "shop.Cart");
  EXPECT_EQ(heap.holders[0].elements.objects, 1000);
  EXPECT_EQ(trace.classes.at(0).name, "byte[]");
  EXPECT_EQ(trace.classes[0].bytes, 1000 * 88);
}

TEST_F(HeapTraces, NameABeansFieldRatherThanTheFrameworkThatHoldsTheBean) {
  jvm.add_class("org/springframework/Hook", {}, {"context"});
  jvm.add_class("org/springframework/Factory", {"singletons"});
  jvm.add_class("org/apache/Manager", {"sessions"});
  jvm.add_class("org/apache/Session", {"cart"});
  jvm.add_class("shop/Bus", {"listeners", "cache"});
  jvm.add_class("com/google/common/LocalCache", {"entries"});
  std::vector<Address> sessions = carts(800);
  for (Address& each : sessions) each = jvm.make("org/apache/Session", {{"cart", each}});
  const Address cache = jvm.make("com/google/common/LocalCache", {{"entries", jvm.list(carts(500))}});
  const Address beans =
      jvm.list({jvm.make("shop/Bus", {{"listeners", jvm.list(carts(2000))}, {"cache", cache}}),
                jvm.make("org/apache/Manager", {{"sessions", jvm.list(sessions)}})});
  jvm.set_static("org/springframework/Hook", "context",
                 jvm.make("org/springframework/Factory", {{"singletons", beans}}));
  const ReachableHeap heap = traced();
  EXPECT_EQ(path_of(heap.holders.at(0)), "shop.Bus.listeners > ArrayList > shop.Cart.items > byte[]");
  EXPECT_EQ(path_of(heap.holders.at(1)),
            "org.apache.Manager.sessions > ArrayList > Session.cart > shop.Cart.items > byte[]");
  EXPECT_EQ(heap.holders.at(2).name, "shop.Bus.cache");
}

TEST_F(HeapTraces, NameALocalVariableByTheClassThatItHolds) {
  jvm.add_local_variable(jvm.list(carts(1000)));
  EXPECT_EQ(traced().holders.at(0).name, "local variables (shop.Cart)");
}

TEST_F(HeapTraces, LeaveOutTheOutgrownArrayInAStaleWordOfAStack) {
  jvm.add_class("shop/Builder", {"value"});
  const Address outgrown = jvm.bytes(100'000), current = jvm.bytes(200'000), other = jvm.bytes(100'000);
  for (const Address array : {outgrown, current}) jvm.image.write(array + 24, "Dear Sir");
  for (const Address local : {outgrown, other, jvm.make("shop/Builder", {{"value", current}})})
    jvm.add_local_variable(local);
  EXPECT_EQ(traced().bytes, jvm.allocated - 100'024);
}

TEST(LargeHeapTraces, FindALeakUnderOneElementOrSayThatTheyAreThinned) {
  FakeG1 jvm(36, 22);
  jvm.add_class("shop/Customers", {}, {"all"});
  jvm.add_class("shop/Customer", {"history"});
  std::vector<Address> customers(80'000), history(100);
  for (Address& customer : customers) customer = jvm.make("shop/Customer");
  for (Address& note : history) note = jvm.bytes(1 << 20);
  const auto is_never_drawn = [](Address customer) { return scatter(customer) % 2 != 0; };
  const Address leaking = *std::ranges::find_if(customers, is_never_drawn);
  jvm.set("shop/Customer", leaking, "history", jvm.list(history));
  jvm.set_static("shop/Customers", "all", jvm.list(customers));
  const Result<HeapTrace> whole = jvm.trace();
  EXPECT_EQ(whole->reachable->bytes, jvm.allocated);
  EXPECT_FALSE(whole->is_thinned);
  // With no time for a second pass.
  const Result<HeapTrace> thinned = jvm.trace([](int step) { return step < 4 ? 0ms : 2200ms; });
  EXPECT_TRUE(thinned->is_thinned);
}

TEST_F(HeapTraces, ThinALargeHolderAndKeepASmallOneWhole) {
  jvm.set_static("shop/Carts", "open", jvm.list(carts(30'000)));
  jvm.set_static("shop/Carts", "other", jvm.list(carts(400)));
  const ReachableHeap heap = traced(hurried);
  EXPECT_TRUE(trace.is_thinned);
  EXPECT_LT(trace.coverage, 0.2);
  EXPECT_NEAR(heap.bytes, jvm.allocated, 0.05 * jvm.allocated);
  EXPECT_EQ(heap.holders.at(1).elements.objects, 400);
}

TEST_F(HeapTraces, DoNotMultiplyWhatSamplesShare) {
  const std::vector<Address> all = carts(30'000);
  const Address shared = jvm.bytes(200'000);
  for (const Address cart : all) jvm.set("shop/Cart", cart, "next", shared);
  jvm.set_static("shop/Carts", "open", jvm.list(all));
  const ReachableHeap heap = traced(hurried);
  EXPECT_NEAR(heap.bytes, jvm.allocated, 0.05 * jvm.allocated);
  EXPECT_TRUE(trace.is_thinned);
  EXPECT_FALSE(heap.may_count_garbage);
}

TEST_F(HeapTraces, DoNotFollowASampleAlongTheListThatLinksAllEntries) {
  std::vector<Address> all = carts(30'000);
  chain(all, "next");
  std::ranges::reverse(all);
  chain(all, "previous");
  jvm.set_static("shop/Carts", "open", jvm.list(all));
  const double live = jvm.allocated;
  carts(30'000);
  EXPECT_NEAR(traced(hurried).bytes, live, 0.05 * live);
  EXPECT_TRUE(trace.is_thinned);
}

TEST_F(HeapTraces, EstimateTheRestOfAListThatWasCut) {
  const std::vector<Address> all = carts(30'000);
  chain(all, "next");
  jvm.set_static("shop/Carts", "open", all.front());
  const double live = jvm.allocated;
  carts(10'000);
  const ReachableHeap heap = traced([](int step) { return step < 700 ? 0ms : 2200ms; });
  EXPECT_LT(trace.coverage, 0.5);
  EXPECT_TRUE(heap.may_count_garbage);
  EXPECT_NEAR(heap.bytes, live, 0.05 * live);
}

TEST_F(HeapTraces, FindOldObjectsBehindYoungOnesThatKeepMoving) {
  std::vector<Address> lists(200);
  for (Address& list : lists)
    list = jvm.make("shop/Cart", {{"next", jvm.list(carts(20), FakeG1::kEden)}}, FakeG1::kEden);
  jvm.set_static("shop/Carts", "open", jvm.list(lists));
  int collections = 0;
  const ReachableHeap heap = traced([&](int step) {
    if (step % 7 == 6) {
      jvm.collect_young();
      ++collections;
    }
    return 0ms;
  });
  EXPECT_GT(collections, 5);
  EXPECT_EQ(heap.bytes, jvm.allocated);
}

TEST_F(HeapTraces, BeginAgainAfterOldObjectsHaveMoved) {
  jvm.set_static("shop/Carts", "open", jvm.list(carts(5000)));
  for (const bool is_full : {true, false}) {
    const ReachableHeap heap = traced([&](int step) {
      if (step == 20) jvm.evacuate([](std::size_t /*index*/, FakeG1::Tag /*tag*/) { return true; }, is_full);
      return 0ms;
    });
    EXPECT_EQ(heap.bytes, jvm.allocated);
  }
}

TEST_F(HeapTraces, GiveAProblemRatherThanASmallerHeap) {
  jvm.set_static("shop/Carts", "open", jvm.list(carts(5000)));
  const auto collect_often = [&](int step) {
    if (step % 10 == 9) jvm.evacuate([](std::size_t /*index*/, FakeG1::Tag /*tag*/) { return true; }, true);
    return 0ms;
  };
  EXPECT_TRUE(jvm.trace(collect_often).failed_with(Reason::kObjectsMoving));
  EXPECT_TRUE(jvm.trace([](int step) { return step * 300ms; }).failed_with(Reason::kTraceOverBudget));
}

TEST_F(HeapTraces, NeverReadAPageThatIsSwappedOut) {
  carts(100);
  const Address list = jvm.list(carts(1000));
  jvm.set_static("shop/Carts", "open", list);
  const auto page_size = static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE));
  const std::uint64_t page = list / page_size, swapped = std::uint64_t{1} << 62;
  Descriptor pagemap(::memfd_create("pagemap", MFD_CLOEXEC));
  ASSERT_EQ(::pwrite(pagemap.number(), &swapped, 8, static_cast<off_t>(page * 8)), 8);
  ASSERT_EQ(::ftruncate(pagemap.number(), static_cast<off_t>(page * 16)), 0);
  jvm.image.before_read = [&](const Extent& extent) {
    ASSERT_TRUE(extent.address / page_size > page || (extent.address + extent.size - 1) / page_size < page);
  };
  EXPECT_TRUE(jvm.trace({}, File(std::move(pagemap), "pagemap")).failed_with(Reason::kHeapSwapped));
}

TEST(DamagedHeaps, GiveATraceOrAProblem) {
  ASSERT_TRUE(trace_damaged_heap(""));
  std::mt19937 random(1);
  int traces = 0;
  for (int round = 0; round < 60; ++round) {
    std::string script(1 + 8 * (random() % 100), '\0');
    for (char& byte : script) byte = static_cast<char>(random());
    script[0] = static_cast<char>(random() % 64);
    traces += trace_damaged_heap(script) ? 1 : 0;
  }
  EXPECT_GT(traces, 0);
  EXPECT_LT(traces, 60);
}

TEST(SourceNames, AreAsInJavaAndTheSameForEachGeneratedClass) {
  EXPECT_EQ(source_name_of("[[J"), "long[][]");
  EXPECT_EQ(source_name_of("[Lshop/Cart;"), "shop.Cart[]");
  EXPECT_EQ(source_name_of("shop/Bus$$Lambda$14+0x0000000800c03000"), "shop.Bus$$Lambda");
  EXPECT_EQ(source_name_of("com/sun/proxy/$Proxy71"), "com.sun.proxy.$Proxy");
  EXPECT_EQ(source_name_of("shop/Bus$ProxyFactory"), "shop.Bus$ProxyFactory");
  EXPECT_EQ(source_name_of("shop/A\nB"), "shop.A?B");
}

}  // namespace
}  // namespace jvmpulse::hotspot::trace
