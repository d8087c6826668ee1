#include "collectors/threads/thread_names.h"

#include <gtest/gtest.h>
#include <re2/re2.h>

namespace jvmpulse {
namespace {

TEST(ThreadNames, LoseTheirNumbering) {
  EXPECT_EQ(fold_numbering("db-pool-12"), "db-pool");
  EXPECT_EQ(fold_numbering("GC Thread#3"), "GC Thread");
  EXPECT_EQ(fold_numbering("pool-3-thread-1"), "pool-thread");
  EXPECT_EQ(fold_numbering("pool-13-thread-"), "pool-thread");
  EXPECT_EQ(fold_numbering("qtp1234567-23"), "qtp");
  EXPECT_EQ(fold_numbering("worker7"), "worker");
  EXPECT_EQ(fold_numbering("42"), "unnamed");
  EXPECT_EQ(fold_numbering(""), "unnamed");
}

TEST(ThreadNames, KeepDigitsThatCountNothing) {
  EXPECT_EQ(fold_numbering("C2 CompilerThre"), "C2 CompilerThre");
  EXPECT_EQ(fold_numbering("Log4j2-TF-1-Asy"), "Log4j2-TF-Asy");
  EXPECT_EQ(fold_numbering("http-nio-8080-e"), "http-nio-8080-e");
}

TEST(ThreadNames, GiveTheRolesOfHotSpotAndOpenJ9) {
  const auto role = [](std::string_view name) { return name_of(pool_of_thread(name, {}).role); };
  for (const char* name : {"GC Thread#0", "ParGC Thread#1", "G1 Conc#0", "ZWorkerYoung#1", "XDirector",
                           "Shenandoah GC T", "GC Worker", "GC Slave", "Concurrent Mark"}) {
    EXPECT_EQ(role(name), "gc") << name;
  }
  for (const char* name : {"C1 CompilerThre", "Sweeper thread", "JIT Compilation"}) {
    EXPECT_EQ(role(name), "jit") << name;
  }
  for (const char* name : {"VM Thread", "Finalizer", "Finalizer main"}) EXPECT_EQ(role(name), "vm") << name;
  for (const char* name : {"java", "GC Daemon", "ZooKeeper-1", "XNIO-1 task-2"}) {
    EXPECT_EQ(role(name), "app") << name;
  }
}

TEST(ThreadNames, FollowTheFirstRuleThatMatches) {
  const std::vector<ThreadRule> rules{
      {.match = std::make_shared<RE2>("^pool-(\\d+)-"), .pool = "executor-\\1"},
      {.match = std::make_shared<RE2>("pool"), .role = Role::kVm}};
  EXPECT_EQ(pool_of_thread("pool-3-thread-1", rules), (PoolId{Role::kApp, "executor-3"}));
  EXPECT_EQ(pool_of_thread("db-pool-1", rules), (PoolId{Role::kVm, "db-pool"}));
}

}  // namespace
}  // namespace jvmpulse
