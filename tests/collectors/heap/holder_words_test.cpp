#include "collectors/heap/holder_words.h"

#include <gmock/gmock.h>

#include <memory>

#include "collectors/exits/exit_verdict.h"
#include "sources/hotspot/trace/heap_trace.h"
#include "tests/support/rules.h"

namespace jvmpulse {
namespace {

using testing::HasSubstr;

constexpr double kHeldMebibyte = 1 << 20;

HeapHolder holder_named(const std::string& name, double mebibytes = 1) {
  return {.name = name, .path = {name, "ArrayList"}, .bytes = mebibytes * kHeldMebibyte};
}

std::shared_ptr<const HeapTrace> traced_at(int second, HeapTrace trace) {
  trace.at = std::chrono::seconds(second);
  return std::make_shared<const HeapTrace>(std::move(trace));
}

TEST(HolderWords, CountTheElementsInPlainWordsWhereTheirClassMakesANoun) {
  const auto words_for = [](const std::string& name, double count) {
    return path_text({.name = "a.B.c", .elements = {name, count}});
  };
  EXPECT_EQ(words_for("shop.Cart", 410'321), "a.B.c (410,000 carts)");
  EXPECT_EQ(words_for("shop.Audit$LogEntry", 1'234'567), "a.B.c (1,230,000 log entries)");
  EXPECT_EQ(words_for("shop.Batch", 12), "a.B.c (12 batches)");
  EXPECT_EQ(words_for("byte[]", 1000), "a.B.c (1,000 arrays)");
  EXPECT_EQ(words_for("java.net.URL", 999), "a.B.c (999 of java.net.URL)");
  EXPECT_EQ(words_for("shop.Status", 5), "a.B.c (5 of shop.Status)");
  EXPECT_EQ(words_for("", 0), "a.B.c");
}

class NamedShortage : public testing::Test {
 protected:
  NamedShortage() {
    facts_.resources = ResourceReading{};
    facts_.jvm_stats = JvmStats{};
    figures_.heap.max = 100 * kHeldMebibyte;
  }

  void run_out_of(Resource resource) {
    figures_.resources.outlooks = {{resource, 50, 100, Exhaustion{50, 1, 30}}};
  }

  Facts facts_;
  Figures figures_;
};

TEST_F(NamedShortage, TheMetaspaceNamesTheLoadersThatGrewWithItAndNotThoseOfTheStart) {
  const auto loaders = [](double application, double plugins) {
    return HeapTrace{.loaders = {{.name = "AppClassLoader", .loaders = 1, .classes = application},
                                 {.name = "shop.PluginLoader",
                                  .loaders = plugins,
                                  .classes = 2 * plugins,
                                  .holder = holder_named("static shop.Plugins.loaded")}}};
  };
  figures_.leaks.past = {traced_at(10, loaders(1000, 1)), traced_at(80, loaders(9000, 100))};
  figures_.leaks.trace = traced_at(100, loaders(9000, 600));
  run_out_of(Resource::kMetaspace);
  const Diagnosis found = diagnosis_of("metaspace_running_out", figures_, facts_).value();
  EXPECT_EQ(found.subject, "static shop.Plugins.loaded");
  EXPECT_THAT(found.evidence, HasSubstr("600 class loaders of shop.PluginLoader have 1,200 classes. They are "
                                        "held by static shop.Plugins.loaded > ArrayList."));
  EXPECT_THAT(found.remedy, testing::Not(HasSubstr("jcmd")));

  figures_.gc_symptoms.now = {.out_of_memory = OutOfMemoryKind::kMetaspace};
  EXPECT_EQ(diagnosis_of("out_of_memory", figures_, facts_).value().subject, "static shop.Plugins.loaded");
}

TEST_F(NamedShortage, DirectMemoryNamesWhatHoldsTheBuffers) {
  figures_.leaks.trace = traced_at(
      1, {.reachable = ReachableHeap{
              .native_owners = {{"java.util.zip.Inflater", 900, std::nullopt, holder_named("shop.Zips.open")},
                                {"java.nio.DirectByteBuffer", 50, 60 * kHeldMebibyte,
                                 holder_named("shop.Uploads.pending")}}}});
  figures_.gc_symptoms.now = {.out_of_memory = OutOfMemoryKind::kDirectMemory};
  const Diagnosis found = diagnosis_of("out_of_memory", figures_, facts_).value();
  EXPECT_EQ(found.subject, "shop.Uploads.pending");
  EXPECT_THAT(found.evidence, HasSubstr("50 reachable buffers take 60 MiB"));
}

TEST_F(NamedShortage, ATraceFromBeforeTheHeapFilledBlamesNobody) {
  const auto heap_of = [](double mebibytes) {
    return traced_at(
        1, {.reachable = ReachableHeap{.bytes = mebibytes * kHeldMebibyte,
                                       .holders = {holder_named("shop.Catalog.items", mebibytes)}}});
  };
  figures_.findings = {{.name = "heap_full"}};
  figures_.leaks.trace = heap_of(20);
  EXPECT_THAT(judge_exit({}, {}, figures_).evidence, testing::Not(HasSubstr("shop.Catalog")));
  figures_.leaks.trace = heap_of(90);
  EXPECT_THAT(judge_exit({}, {}, figures_).evidence,
              HasSubstr("Its heap was full. 100% of the 90 MiB last traced is held by shop.Catalog.items"));
}

TEST_F(NamedShortage, WithoutHoldersTheApplicationsClassIsTheSubject) {
  const auto sample = [](double carts) {
    return HeapTrace{.reachable = Problem{Reason::kHeapNotTraceable},
                     .classes = {{"byte[]", carts, 2048 * carts}, {"shop.Cart", carts, 24 * carts}}};
  };
  figures_.leaks.past = {traced_at(10, sample(1000))};
  figures_.leaks.trace = traced_at(40, sample(21'480));
  figures_.heap_outlook.growth = LiveGrowth{1e6, 60, 30};
  const Diagnosis found = diagnosis_of("heap_growing", figures_, facts_).value();
  EXPECT_EQ(found.subject, "shop.Cart");
  EXPECT_THAT(found.evidence, HasSubstr("byte[] has grown most (40 MiB), beside 20,500 of shop.Cart"));
}

}  // namespace
}  // namespace jvmpulse
