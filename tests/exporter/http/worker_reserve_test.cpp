#include "exporter/http/worker_reserve.h"

#include <gtest/gtest.h>

#include <atomic>
#include <thread>
#include <vector>

namespace jvmpulse {
namespace {

TEST(WorkerReserveConcurrent, LetsAWorkerGoOnlyForAConnectionThatLeavesTooFewIdle) {
  WorkerReserve reserve;
  std::atomic<int> at_work = 0;
  const auto await = [&](int workers) {
    while (at_work < workers) std::this_thread::yield();
    return at_work.load();
  };
  std::vector<std::jthread> workers(10);
  for (std::jthread& worker : workers) {
    worker = std::jthread([&] {
      reserve.wait_until_needed();
      ++at_work;
    });
  }
  constexpr int kIdle = WorkerReserve::kIdleWorkers;
  EXPECT_EQ(await(kIdle), kIdle);
  for (int scrapes = 0; scrapes < 100; ++scrapes) {
    reserve.note_connection();
    EXPECT_EQ(await(kIdle + 1), kIdle + 1);
    reserve.note_end_of_connection();
  }
  for (int connections = 0; connections < 5; ++connections) reserve.note_connection();
  EXPECT_EQ(await(kIdle + 5), kIdle + 5);
  reserve.release_all();
}

}  // namespace
}  // namespace jvmpulse
