#include "exporter/views/memory/memory_text.h"

#include <gmock/gmock.h>

#include <memory>

#include "exporter/views/memory/memory_json.h"

namespace jvmpulse {
namespace {

// A shop that has that many thousand carts, after as many seconds.
std::shared_ptr<const HeapTrace> trace_of_carts(int thousands,
                                                const std::string& holder = "static shop.Carts.open") {
  const double carts = 1000.0 * thousands;
  const HeapHolder open{
      holder, {holder, "ConcurrentHashMap", "byte[]"}, 1024 * carts, {"shop.Cart", carts, 24 * carts}};
  return std::make_shared<const HeapTrace>(
      HeapTrace{.at = std::chrono::seconds(thousands),
                .is_thinned = true,
                .coverage = 0.25,
                .reachable = ReachableHeap{.bytes = 1280 * carts, .objects = 3 * carts, .holders = {open}},
                .classes = {{"byte[]", carts, 1000 * carts}}});
}

TEST(MemoryText, ShowsHoldersWhatGrewAndWhatIsMissing) {
  const MemoryReport report{.target = {.name = "shop", .pid = 7},
                            .now = std::chrono::seconds(50),
                            .resident = Problem{.reason = Reason::kProcessGone},
                            .trace = trace_of_carts(50),
                            .earlier_trace = trace_of_carts(20)};
  EXPECT_EQ(memory_text(memory_json(report)), R"(shop (pid 7): memory at 1970-01-01 00:00:00 UTC

Live heap: about 61 MiB in 150,000 objects

    SIZE  SHARE  HELD BY
  49 MiB    80%  static shop.Carts.open (50,000 shop.Cart)
                   > ConcurrentHashMap > byte[]

    SIZE  OBJECTS  CLASS
  48 MiB   50,000  byte[]

What grew in the heap in 30 s (live heap: about +37 MiB)

     SIZE  SHARE  HELD BY
  +29 MiB   100%  static shop.Carts.open (+30,000 shop.Cart)
                    > ConcurrentHashMap > byte[]

     SIZE  OBJECTS  CLASS
  +29 MiB  +30,000  byte[]

The resident memory cannot be split. The process has ended.
The heap's figures are estimates: the trace read 25% of its objects.
)");
}

TEST(MemoryText, AnAbsentPartIsNoZeroAndItsBytesAreNoGrowthOfAnother) {
  NativeMemory earlier;
  earlier.parts.fill(1 << 20);
  NativeMemory later = earlier;
  later.at = std::chrono::seconds(5);
  later[ResidentPart::kStacks].reset();
  later[ResidentPart::kOther] = 2 << 20;
  later.why_absent.fill({.reason = Reason::kReadError});
  const StatusJson json = memory_json({.resident = std::make_shared<const NativeMemory>(later),
                                       .trace = std::shared_ptr<const HeapTrace>(),
                                       .earlier_resident = std::make_shared<const NativeMemory>(earlier)});
  EXPECT_EQ(json["resident"]["parts"][3].dump(),
            R"({"part":"stacks","title":"thread stacks","bytes":null,"reason":"read_error"})");
  EXPECT_EQ(json["heap_reason"], "first_sample");
  EXPECT_THAT(memory_text(json), testing::AllOf(testing::ContainsRegex("other +2.0 MiB +- +22%"),
                                                testing::HasSubstr("No figure for thread stacks.")));
}

TEST(MemoryText, NamesCannotControlATerminal) {
  const StatusJson json =
      memory_json({.target = {.name = "a\x1b[2J"}, .trace = trace_of_carts(9, "b\x1b[2J\n")});
  EXPECT_THAT(memory_text(json),
              testing::AllOf(testing::HasSubstr("b?[2J?"), testing::Not(testing::HasSubstr("\x1b"))));
}

}  // namespace
}  // namespace jvmpulse
