#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <string_view>

#include "collectors/plugin.h"
#include "sources/jvm/gclog/gc_log_reader.h"
#include "tests/support/lone_collector.h"
#include "tests/support/samples.h"

namespace jvmpulse {

// The line that ends a pause in a unified log.
inline std::string pause_line(int id, double end_uptime, std::string_view title, double milliseconds) {
  return fmt::format("[{:.3f}s] GC({}) Pause {} {:.3f}ms\n", end_uptime, id, title, milliseconds);
}

// Runs one collector over a log that grows from tick to tick.
template <Plugin (*kPlugin)()>
class LogCollectorTest : public testing::Test {
 protected:
  static constexpr double kAbsent = -1;

  // One second passes, in which `text` is written and read.
  Reason tick(std::string_view text = "", bool caught_up = true) {
    reader_.feed(text);
    reader_.settle();
    GcLogBatch batch = reader_.take();
    batch.caught_up = caught_up;
    facts_.now += std::chrono::seconds(1);
    facts_.gc_log = std::move(batch);
    return collector_.collect(facts_, settings_, figures_, report_).reason;
  }

  double value(const Metric& metric, LabelValues labels = {}) const {
    return value_in(report_, metric, labels).value_or(kAbsent);
  }

  GcLogReader reader_;
  LoneCollector collector_{kPlugin().name};
  Facts facts_;
  Settings settings_;
  Figures figures_;
  Report report_;
};

}  // namespace jvmpulse
