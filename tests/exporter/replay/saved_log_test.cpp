#include <gmock/gmock.h>
#include <re2/re2.h>

#include <array>

#include "exporter/replay/log_input.h"
#include "tests/exporter/replay/replayed.h"
#include "tests/support/files.h"

namespace jvmpulse {
namespace {

// One way in which a log differs from the JVM's own bytes by the time that it is read.
struct SavedForm {
  const char* name;
  const char* pattern;
  const char* replacement;
};

constexpr auto kSavedForms = std::to_array<SavedForm>({
    {"Crlf", "\n", "\r\n"},
    {"ByteOrderMark", "^", "\xEF\xBB\xBF"},
    {"TrailingSpaces", "\n", "  \n"},
    {"BlankLines", "\n", "\n\n"},
    {"TextAbove", "^", "Attached: [the] GC log\n\n"},
    {"DecimalCommas", R"((\d)\.(\d+(?:ms|s |,)))", R"(\1,\2)"},
    {"ApplicationLines", "\n", "\n12:00:01 INFO [main] Pause requested after 5ms\n"},
    {"KubectlTimestamps", R"((?m)^\[)", "2026-01-01T00:00:00.123456789Z ["},
    {"NoLevelsOrTags", R"(\[(?:info|debug|trace) *\]\[gc[^\]]*\])", ""},
});

class SavedLog : public testing::TestWithParam<SavedForm> {
 protected:
  static std::string example_log() {
    std::string text(std::size_t{1} << 20, '\0');
    text.resize(LogInput::open(source_path("examples/g1.log.gz"))->read(text)->size());
    return text;
  }

  static std::string page_of(const std::string& log) {
    const FileTree files{{"gc.log", log}};
    return Replayed({files.path("gc.log")}, "prometheus").output;
  }
};

TEST_P(SavedLog, GivesTheSameMetricsAsTheCleanOne) {
  std::string text = example_log();
  const std::string clean = page_of(text);
  ASSERT_THAT(clean, testing::HasSubstr("jvmpulse_g1_predicted_card_scan_cost_seconds{"));
  ASSERT_GT(RE2::GlobalReplace(&text, GetParam().pattern, GetParam().replacement), 0);
  EXPECT_EQ(page_of(text), clean);
}

INSTANTIATE_TEST_SUITE_P(Forms, SavedLog, testing::ValuesIn(kSavedForms),
                         [](const auto& form) { return form.param.name; });

}  // namespace
}  // namespace jvmpulse
