#include <gtest/gtest.h>

#include <random>

#include "tests/sources/hotspot/damaged_jvm.h"

namespace jvmpulse::hotspot {
namespace {

using namespace std::chrono_literals;

TEST(HostileJvm, ListsThatLoopEndInAProblem) {
  FakeHotSpot jvm(Style::kOld);
  const auto thread = jvm.start("loop");
  jvm.set(thread, "_next", thread.native);
  const Address klass = jvm.heap.add_class("Loop", "java/lang/Object", {});
  jvm.library.set(klass, "Klass::_next_sibling", klass);
  const auto reader = jvm.open(5000);
  const HotSpotReading reading = (*reader)->read(1s);
  EXPECT_FALSE(reading.threads);
  EXPECT_TRUE(reading.buffers.failed_with(Reason::kTooLarge));
  jvm.image.reads = 0;
  (*reader)->read(2s);
  EXPECT_LT(jvm.image.reads, 100) << "a walk that was too long is not tried again at once";
}

TEST(HostileJvm, AThreadThatIsAnotherAtEveryReadCostsLittle) {
  FakeHotSpot jvm(Style::kNew);
  const auto thread = jvm.start("restless");
  const Address tid = jvm.image.word_at(thread.native + jvm.library.fields.at("JavaThread::_osthread"));
  const auto reader = jvm.open();
  jvm.image.reads = 0;
  jvm.image.before_read = [&](const Extent&) { jvm.image.put(tid, 1000 + jvm.image.reads); };
  EXPECT_TRUE((*reader)->read(1s).threads);
  EXPECT_LT(jvm.image.reads, 1000);
}

TEST(HostileJvm, RandomDamageThrowsNothing) {
  std::mt19937 random(1);
  for (int round = 0; round < 150; ++round) {
    std::string script(1 + 8 * 40, '\0');
    for (char& byte : script) byte = static_cast<char>(random());
    script[1] = static_cast<char>(round % 2);  // half are read once before any damage
    ASSERT_NO_THROW(read_damaged_jvm(script)) << round;
  }
}

}  // namespace
}  // namespace jvmpulse::hotspot
