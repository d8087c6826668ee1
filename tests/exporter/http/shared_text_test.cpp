#include "exporter/http/shared_text.h"

#include <gtest/gtest.h>

namespace jvmpulse {
namespace {

class SharedTextTest : public testing::Test {
 protected:
  int writes = 0;
  TextMaker write = [this](const TextSink& sink) {
    ++writes;
    sink("one ");
    sink("two");
  };
};

TEST_F(SharedTextTest, IsNotKeptPlainUnlessThatIsAskedFor) {
  const SharedText text(write);
  text.prepare();
  text.gzipped();
  EXPECT_EQ(writes, 1);
  EXPECT_EQ(text.plain_bytes_asked_for(), 0);
  EXPECT_EQ(*text.plain(), "one two");
  EXPECT_EQ(writes, 2);
  EXPECT_EQ(text.plain_bytes_asked_for(), 7);
}

TEST_F(SharedTextTest, AfterOneThatWasAskedForPlainBothFormsComeOfOneWriting) {
  const SharedText text(write, 7);
  text.prepare();
  EXPECT_EQ(*text.plain(), "one two");
  EXPECT_EQ(writes, 1);
  EXPECT_EQ(*text.gzipped().bytes(), *SharedText(write).gzipped().bytes());
}

}  // namespace
}  // namespace jvmpulse
