#include <gtest/gtest.h>

#include <atomic>
#include <thread>
#include <vector>

#include "engines/copy_scan.h"

namespace jvmpulse {
namespace {

CopyScanBatch sum_of(const std::vector<CopyScanRecord>& history) {
  CopyScanBatch sum;
  for (const CopyScanRecord& record : history) sum += record.sum;
  return sum;
}

TEST(CopyScanConcurrent, AccountsForEveryReportWhileOthersRead) {
  constexpr std::int64_t kWorkers = 4;
  constexpr std::int64_t kFullReports = 5001;
  CopyScanEngine engine(
      {.waiting = [] { return 1; }, .load = [] { return CopyScanLoad{.threads = kWorkers}; }});
  engine.begin_cycle();
  {
    const std::jthread reader([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        EXPECT_EQ(engine.factor().value_or(0.375), 0.375);
        EXPECT_LE(engine.history().size(), CopyScanHistory::kMaxRecords);
        EXPECT_LT(engine.progress().open.reports, CopyScanHistory::kReportsPerBatch);
      }
    });
    std::vector<std::jthread> team(kWorkers);
    for (std::jthread& thread : team) {
      thread = std::jthread([&] {
        CopyScanWorker worker(engine);
        // Four steps make a report; the last step is left for `drain`.
        for (std::int64_t step = 0; step <= 4 * kFullReports; ++step) worker.work(128, 64);
        worker.drain();
      });
    }
  }
  engine.flush();

  const std::int64_t reports = kWorkers * (kFullReports + 1);
  const std::int64_t scanned = kWorkers * (kFullReports * 512 + 128);
  EXPECT_EQ(sum_of(engine.history()), (CopyScanBatch{reports, scanned, scanned / 2, reports}));
  EXPECT_EQ(engine.progress().published, (reports + 31) / 32);
  EXPECT_EQ(engine.progress().discarded, 0);
}

TEST(CopyScanConcurrent, AWorkerNeverWaitsForTheLockWithFewReportsAndLosesNone) {
  std::atomic<bool> locked = false;
  std::atomic<bool> released = false;
  CopyScanEngine engine({.waiting = [] { return 0; },
                         .load =
                             [&] {
                               locked = true;
                               locked.notify_all();
                               released.wait(false);
                               return CopyScanLoad{.threads = 1};
                             }});
  CopyScanWorker worker(engine);
  {
    const std::jthread holder([&] { engine.begin_cycle(); });
    locked.wait(false);
    for (int report = 0; report < 31; ++report) worker.work(512, 1);
    released = true;
    released.notify_all();
  }
  EXPECT_EQ(engine.progress().open.reports, 0);

  worker.work(512, 1);
  EXPECT_EQ(sum_of(engine.history()), (CopyScanBatch{.reports = 32, .scanned = 16384, .copied = 32}));
}

}  // namespace
}  // namespace jvmpulse
