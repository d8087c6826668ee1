#include "exporter/config/yaml_file.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace jvmpulse {
namespace {

using testing::HasSubstr;

std::string yaml_refusal(const std::string& text) {
  try {
    parse_yaml(text, "a.yml");
  } catch (const ConfigError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(YamlFile, ReadsAByteOrderMarkAndCrlf) {
  const YamlValue root = parse_yaml("\xEF\xBB\xBF# note\r\n\r\nkey: value\r\n", "a.yml");
  ASSERT_EQ(root.entries().size(), 1U);
  EXPECT_EQ(root.entries()[0].key, "key");
  EXPECT_EQ(root.entries()[0].text(), "value");
  EXPECT_EQ(root.entries()[0].line, 3);
}

TEST(YamlFile, NamesThePlaceOfAMistake) {
  EXPECT_EQ(yaml_refusal("a:\n\tb: 1\n"), "a.yml:2: indented with a tab; YAML needs spaces");
  EXPECT_EQ(yaml_refusal("a: 1\na: 2\n"), "a.yml:2: a: given twice");
  EXPECT_THAT(yaml_refusal("a: 1\nb: c: d\n"), HasSubstr("a.yml:2: not YAML"));
}

TEST(YamlFile, RefusesACommaOutsideAnyValue) {
  EXPECT_EQ(yaml_refusal(","), "a.yml:1: not YAML: a stray comma or other punctuation");
  EXPECT_EQ(yaml_refusal("{\n  a: 1\n},\n"), "a.yml:3: not YAML: a stray comma or other punctuation");
  EXPECT_EQ(yaml_refusal("---\n---\na: 1,5\n...\n---\n"), "accepted");
}

TEST(YamlFile, RefusesWhatIsPastItsLimits) {
  EXPECT_THAT(yaml_refusal(std::string(300'000, '#')), HasSubstr("larger than the limit"));
  EXPECT_THAT(yaml_refusal(std::string(40, '[') + std::string(40, ']')), HasSubstr("nested deeper"));
  EXPECT_THAT(yaml_refusal(std::string(5000, '[')), HasSubstr("nested deeper"));
  EXPECT_THAT(yaml_refusal("a: &loop [*loop]"), HasSubstr("nested deeper"));

  std::string laughs = "l0: &l0 [ha]\n";
  for (int level = 1; level < 20; ++level) {
    laughs += fmt::format("l{0}: &l{0} [*l{1}, *l{1}, *l{1}, *l{1}, *l{1}]\n", level, level - 1);
  }
  EXPECT_THAT(yaml_refusal(laughs), HasSubstr("aliases expand"));
}

}  // namespace
}  // namespace jvmpulse
