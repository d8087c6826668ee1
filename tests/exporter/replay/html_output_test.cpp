#include <gmock/gmock.h>

#include "exporter/views/status/page.h"
#include "tests/exporter/replay/replayed.h"
#include "tests/support/files.h"
#include "tests/support/log_collector_fixture.h"

namespace jvmpulse {
namespace {

constexpr const char* kYoungInReport = "Young (Normal) (G1 Evacuation Pause) 30M->10M(64M)";

// The data that follows the page in the report of one log.
nlohmann::json report_data_of(const std::string& log) {
  const FileTree files;
  files.write("gc.log", log);
  const std::string report = Replayed({files.path("gc.log")}, "html").output;
  EXPECT_TRUE(report.starts_with(status_page_html()));
  const std::size_t start = report.find('{', status_page_html().size());
  return nlohmann::json::parse(report.substr(start, report.rfind("</script>") - start));
}

TEST(HtmlReport, ALongLogIsThinnedButKeepsItsCountAndItsLongestPause) {
  std::string log;
  for (int id = 0; id < 5000; ++id) log += pause_line(id, id + 1, kYoungInReport, id == 1234 ? 500 : 2);

  const nlohmann::json data = report_data_of(log);
  const auto seconds = data.at("history").at("pauses").at("seconds").get<std::vector<double>>();
  EXPECT_THAT(seconds, testing::SizeIs(testing::AllOf(testing::Ge(500U), testing::Le(1000U))));
  EXPECT_THAT(seconds, testing::Contains(0.5));
  EXPECT_EQ(data.at("log").at("pauses"), 5000);
}

TEST(HtmlReport, UptimeCarriesOnAcrossARestart) {
  const std::string run = "[0.001s][info][gc] Using G1\n" + pause_line(0, 10, kYoungInReport, 1) +
                          pause_line(1, 30, kYoungInReport, 1);

  const nlohmann::json data = report_data_of(run + run);
  EXPECT_EQ(data.at("log").at("clock"), "uptime");
  EXPECT_EQ(data.at("history").at("pauses").at("time"), nlohmann::json({10, 30, 40, 60}));
}

TEST(HtmlReport, CarriesTheLicenceOfDygraphs) {
  EXPECT_THAT(std::string(status_page_html()), testing::HasSubstr("Permission is hereby granted"));
}

}  // namespace
}  // namespace jvmpulse
