#include <gmock/gmock.h>
#include <re2/re2.h>

#include "exporter/config/config_origin.h"
#include "exporter/config/options.h"
#include "tests/support/files.h"

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;

Config config_of(const std::string& yaml) {
  Config config;
  apply_config_file(parse_yaml(yaml, "a.yml"), config);
  return config;
}

std::string refusal_of_config(const std::string& yaml) {
  try {
    config_of(yaml);
  } catch (const ConfigError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Config, TheExampleShowsTheDefaultsAndEveryKey) {
  const std::string text = read_text(source_path("jvmpulse.example.yml"));
  const auto values = [](const Config& config) {
    const Settings& settings = config.settings;
    return std::tuple(config.web.listen_addresses, config.telemetry_path, config.procfs, config.sysfs,
                      config.log_level, config.log_format, config.watches_every_jvm(), config.plan().size(),
                      settings.interval, settings.first_sample, settings.max_pools, settings.forecast.alpha,
                      settings.forecast.sigma, settings.forecast.coverage);
  };
  EXPECT_EQ(values(config_of(text)), values(Config()));
  for (const Option& option : all_options()) {
    if (option.form == Option::Form::kSwitch) continue;
    EXPECT_THAT(text, testing::HasSubstr(option.key.substr(option.key.rfind('.') + 1) + ':'));
  }
}

TEST(Config, ReadsAFileHoweverItWasTypedOrSaved) {
  for (const std::string yaml :
       {"sample:\n  interval: 500ms\nentitlement:\n  hypervisor-cores: 1.5\n",
        "\xEF\xBB\xBF# größe\r\n\r\nsample.interval: 0,5s\r\nentitlement.hypervisor_cores: 1,5\r\n",
        "---\nSample: {Interval: 0.5 S}\nENTITLEMENT:\n  Hypervisor_Cores:\t1500m  # capped\nlog:\n"}) {
    const Config config = config_of(yaml);
    EXPECT_EQ(config.settings.interval, 500ms) << yaml;
    EXPECT_EQ(config.settings.hypervisor_cores, 1.5) << yaml;
  }
}

TEST(Config, TheRecordIsASwitchAndASection) {
  EXPECT_EQ(config_of(read_text(source_path("jvmpulse.example.yml"))).storage, RecordSettings());
  EXPECT_FALSE(config_of("storage: false").storage.is_on);
  EXPECT_TRUE(config_of("storage:").storage.is_on);
  EXPECT_EQ(config_of("storage: {path: /a b, max-size: 1Gi, retention: 2w}").storage,
            (RecordSettings{.path = "/a b", .max_bytes = 1 << 30, .retention = 14 * 24h}));
  for (const std::string size : {"1500000", "1.5M", "1,5 mb", "1500kB"})
    EXPECT_EQ(config_of("storage.max-size: " + size).storage.max_bytes, 1'500'000) << size;
  for (const std::string size : {"256", "100KiB", "2 TiB", "-1GB", "1x", "5 iB", "big"})
    EXPECT_THAT(refusal_of_config("storage.max-size: " + size), testing::HasSubstr("a size from 1MB"))
        << size;
  EXPECT_THAT(refusal_of_config("storage.retention: 14"), testing::HasSubstr("with its unit"));
}

TEST(Config, AMistakeIsNamedWithItsFileLineAndCause) {
  const std::map<std::string, std::string> refusals{
      {"\nsample:\n  intervall: 1s",
       "a.yml:3: sample.intervall: unknown key; the nearest valid key is 'sample.interval'"},
      {"forcast:\n  alpha: 0.5",
       "a.yml:2: forcast.alpha: unknown key; the nearest valid key is 'forecast.alpha'"},
      {"collector.thread: off", "the nearest valid key is 'collector.threads'"},
      {"interval: 1s", "the nearest valid key is 'sample.interval'"},
      {"log.level: info\n---\nbogus: 1", "a.yml:3: a second document"},
      {"log:\r  level: info", "a.yml:1: a line ends in a bare CR"},
      {"gc-log: *.log", "in single quotes"},
      {"threads.rules: [{match: (a), pool: $1}]", "not $1"},
      {"sample: 1s", "a.yml:1: sample: expected lines of the form 'key: value'"},
      {"sample.interval: 1", "with its unit (ms, s or m), not '1'"},
      {"sample.interval: [1s]", "expected a single value, not a list"},
      {"sample.interval: 1s\nsample: {interval: 2s}", "a.yml:2: sample.interval: given twice"},
      {"forecast.alpha: 1.5", "expected a number from 0.001 to 1, not '1.5'"},
      {"forecast.sigma: nan", "expected a number"},
      {"entitlement.cores: 1,500", "the comma may mark decimals or thousands"},
      {"target:\n  pid:\n  - 7\n  - seven", "a.yml:4: target.pid: expected a whole number"},
      {"target.match: '('", "not a usable regular expression: missing )"},
      {"target.rules:\n- match: a\n  nmae: b", "a.yml:3: nmae: unknown key; the nearest valid key is 'name'"},
      {"target.rules: [{name: a}]", "a rule needs either 'match' or 'pid'"},
      {"threads.rules: [{match: a, pool: '\\1'}]", "a.yml:1: threads.rules: pool: "},
      {"web.telemetry-path: /-/ready", "another route has this path"}};
  for (const auto& [yaml, message] : refusals)
    EXPECT_THAT(refusal_of_config(yaml), testing::HasSubstr(message));
}

TEST(Config, AFlagBeatsTheFile) {
  const FileTree tree{{"größe.yml", "target.match: [a, b]\nthreads.max-pools: 10"}};
  const YamlValue flag{.shape = YamlValue::Shape::kScalar, .key = "target.match", .scalar = "c"};
  const Config config = ConfigOrigin{tree.path("größe.yml"), {flag}}.load();
  ASSERT_EQ(config.matches.size(), 1);
  EXPECT_EQ(config.matches.front()->pattern(), "c");
  EXPECT_EQ(config.settings.max_pools, 10);
}

}  // namespace
}  // namespace jvmpulse
