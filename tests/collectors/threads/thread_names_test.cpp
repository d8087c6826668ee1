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

TEST(ThreadNames, AsJdk26ShortensThemTheJvmsThreadsKeepTheirPools) {
  for (const auto& [shortened, cut] :
       std::vector<std::pair<const char*, const char*>>{{"C2 Comp..hread0", "C2 CompilerThre"},
                                                        {"C2 Comp..read11", "C2 CompilerThre"},
                                                        {"VM Peri..Thread", "VM Periodic Tas"},
                                                        {"Signal ..atcher", "Signal Dispatch"},
                                                        {"Referen..andler", "Reference Handl"},
                                                        {"Monitor..Thread", "Monitor Deflati"},
                                                        {"Notific..Thread", "Notification Th"},
                                                        {"JFR Per.. Tasks", "JFR Periodic Ta"},
                                                        {"StringD..Thread", "StringDedupThre"},
                                                        {"Shenand..eads#0", "Shenandoah GC T"},
                                                        {"Shenand..Thread", "Shenandoah Cont"},
                                                        {"Runtime..ker#12", "RuntimeWorker#1"},
                                                        {"pool-1-..ead-10", "pool-1-thread-9"},
                                                        {"pool-12..read-1", "pool-1-thread-9"}}) {
    EXPECT_EQ(pool_of_thread(shortened, {}), pool_of_thread(cut, {})) << shortened;
  }
  EXPECT_EQ(pool_of_thread("G1 Refi..kers#0", {}).role, Role::kGc);
  EXPECT_EQ(pool_of_thread("JFR Sam..Thread", {}).role, Role::kVm);
}

TEST(ThreadNames, AShortenedPoolDoesNotSplitByItsNumberOfDigits) {
  for (const char* name : {"http-ni..exec-7", "http-ni..xec-17", "http-ni..c-1017"}) {
    EXPECT_EQ(pool_of_thread(name, {}), (PoolId{Role::kApp, "http-ni.."})) << name;
  }
  EXPECT_EQ(pool_of_thread("elastic..[T#12]", {}), pool_of_thread("elastic..][T#2]", {}));
  EXPECT_EQ(pool_of_thread("http-ni..Poller", {}).name, "http-ni..Poller");
}

TEST(ThreadNames, MayBeWhole) {
  const auto pool = [](std::string_view name) { return pool_of_thread(name, {}); };
  for (const char* name :
       {"Reference Handler", "Signal Dispatcher", "Monitor Deflation Thread", "JFR Periodic Tasks"}) {
    EXPECT_EQ(pool(name), (PoolId{Role::kVm, name}));
  }
  EXPECT_EQ(pool("C2 CompilerThread0"), (PoolId{Role::kJit, "C2 CompilerThread"}));
  EXPECT_EQ(pool("Surrogate Locker Thread (Concurrent GC)").role, Role::kGc);
  EXPECT_EQ(pool("https-jsse-nio-8443-exec-17").name, "https-jsse-nio-8443-exec");
  EXPECT_EQ(pool("http-nio-127.0.0.1-8080-exec-17").name, "http-nio-127.0.0.1-8080-exec");
  EXPECT_EQ(pool("elasticsearch[n1][search][T#12]"), pool("elasticsearch[n1][search][T#3]"));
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
