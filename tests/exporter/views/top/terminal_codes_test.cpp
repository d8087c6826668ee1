#include "exporter/views/top/terminal_codes.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

namespace jvmpulse {
namespace {

// Of bytes that come one at a time, as over a slow line.
std::vector<Key> keys_typed_as(std::string_view bytes) {
  std::vector<Key> keys;
  std::string input;
  for (const char byte : bytes) {
    input += byte;
    while (const auto key = take_key(input)) keys.push_back(*key);
  }
  if (!input.empty()) keys.push_back(take_unfinished_key(input));
  return keys;
}

TEST(TerminalCodes, ReadTheKeysOfEachCursorMode) {
  const std::vector arrows{Key::kUp, Key::kDown, Key::kOpen, Key::kBack};
  EXPECT_EQ(keys_typed_as("\033[A\033[B\033[C\033[D"), arrows);
  EXPECT_EQ(keys_typed_as("\033OA\033OB\033OC\033OD"), arrows);
  EXPECT_EQ(keys_typed_as("\033[1;5Aj\r\177"), arrows);
  EXPECT_THAT(keys_typed_as("\033[5~\033[6~sq"),
              testing::ElementsAre(Key::kPageUp, Key::kPageDown, Key::kStacks, Key::kQuit));
}

TEST(TerminalCodes, TellEscapeFromTheStartOfASequence) {
  EXPECT_THAT(keys_typed_as("\033"), testing::ElementsAre(Key::kBack));
  EXPECT_THAT(keys_typed_as("\033\033[A"), testing::ElementsAre(Key::kBack, Key::kUp));
  EXPECT_THAT(keys_typed_as("\033[1;"), testing::ElementsAre(Key::kNone));
}

TEST(TerminalCodes, SkipOtherKeysWhole) {
  // F5, F1 of the Linux console, and the keypad's 1.
  EXPECT_THAT(keys_typed_as("\033[15~\033[[A\033Oq"),
              testing::ElementsAre(Key::kNone, Key::kNone, Key::kNone));
  std::string endless = "\033[" + std::string(100, '1');
  EXPECT_EQ(take_key(endless), Key::kNone);
  EXPECT_EQ(endless, "");
}

TEST(TerminalCodes, DrawEachRowWithinItsCells) {
  const Frame frame{
      .header = "head", .body = {{"注文注文", Tone::kAlarm}}, .chosen_line = 0, .footer = "footer"};
  EXPECT_THAT(
      encode_rows(frame, {5, 4}, true),
      testing::ElementsAre("\033[1;1H\033[K\033[0;7mhead \033[m", "\033[2;1H\033[K\033[0;1;7;31m注文 \033[m",
                           "\033[3;1H\033[K\033[0m\033[m", "\033[4;1H\033[K\033[0;7mfoote\033[m"));
  EXPECT_THAT(encode_rows(frame, {5, 4}, false).at(1), testing::HasSubstr("\033[0;1;7m"));
  EXPECT_EQ(encode_rows(frame, {1, 1}, true).size(), 1U);
  EXPECT_EQ(encode_rows(frame, {1, 2}, true).size(), 2U);
}

}  // namespace
}  // namespace jvmpulse
