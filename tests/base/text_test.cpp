#include "base/text.h"

#include <gtest/gtest.h>

namespace jvmpulse {
namespace {

TEST(Printable, KeepsValidText) { EXPECT_EQ(printable("Größe \"池\" <b>"), "Größe \"池\" <b>"); }

TEST(Printable, DropsACharacterCutAtTheEnd) {
  EXPECT_EQ(printable("pool-\xE6\xB1"), "pool-");
  EXPECT_EQ(printable("pool-\xE6"), "pool-");
}

TEST(Printable, ReplacesControlCharactersAndInvalidBytes) {
  EXPECT_EQ(printable("a\nb\x1B[0m\xFF\xED\xA0\x80z"), "a?b?[0m????z");
}

TEST(Printable, LetsNoMarkTurnOrBreakTheLine) {
  EXPECT_EQ(printable("a\u202Eb\u2066c\u2028d\u200Be\u200Df"), "a?b?c?d?e\u200Df");
}

}  // namespace
}  // namespace jvmpulse
