#include "collectors/threads/thread_names.h"

#include <gtest/gtest.h>
#include <re2/re2.h>

#include <random>

#include "collectors/threads/steady_name.h"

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
  for (const char* name :
       {"GC Thread#0", "ParGC Thread#1", "G1 Conc#0", "ZWorkerYoung#1", "XDirector", "Shenandoah GC T",
        "ShenWorker#0", "ShenControl", "GC Worker", "GC Slave", "Concurrent Mark"}) {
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
  EXPECT_EQ(pool_of_thread("ledger-..erk-12", {}).name, "ledger..");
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
  EXPECT_EQ(pool("http-nio-127.0.0.1-8080-exec-17").name, "http-nio-8080-exec");
  EXPECT_EQ(pool("elasticsearch[n1][search][T#12]"), pool("elasticsearch[n1][search][T#3]"));
}

using NamePairs = std::vector<std::pair<const char*, const char*>>;

TEST(ThreadNames, OfOrdinaryPoolsStayReadable) {
  for (const auto& [name, pool] :
       NamePairs{{"http-nio-8080-exec-3", "http-nio-8080-exec"},
                 {"http-nio-8080-Acceptor", "http-nio-8080-Acceptor"},
                 {"http-nio-8080-e", "http-nio-8080-e"},
                 {"http-nio-auto-1-exec-3", "http-nio-auto-exec"},
                 {"HikariPool-1 housekeeper", "HikariPool-housekeeper"},
                 {"HikariPool-1:connection-adder", "HikariPool-connection-adder"},
                 {"HikariPool-1 ho", "HikariPool-ho"},
                 {"data-plane-kafka-network-thread-1-ListenerName(PLAINTEXT)-PLAINTEXT-0",
                  "data-plane-kafka-network-thread"},
                 {"data-plane-kafka-request-handler-7", "data-plane-kafka-request-handler"},
                 {"kafka-producer-network-thread | producer-1", "kafka-producer-network-thread"},
                 {"org.springframework.kafka.KafkaListenerEndpointContainer#0-0-C-1",
                  "org.springframework.kafka.KafkaListenerEndpointContainer#C"},
                 {"nioEventLoopGroup-2-1", "nioEventLoopGroup"},
                 {"multiThreadIoEventLoopGroup-2-1", "multiThreadIoEventLoopGroup"},
                 {"ForkJoinPool.commonPool-worker-3", "ForkJoinPool.commonPool-worker"},
                 {"ForkJoinPool-1-worker-3", "ForkJoinPool-worker"},
                 {"vert.x-eventloop-thread-0", "vert.x-eventloop-thread"},
                 {"default-akka.actor.default-dispatcher-5", "default-akka.actor.default-dispatcher"},
                 {"grpc-default-executor-0", "grpc-default-executor"},
                 {"XNIO-1 task-2", "XNIO-task"},
                 {"XNIO-1 I/O-2", "XNIO-IO"},
                 {"Log4j2-TF-1-AsyncLogger[AsyncContext@18b4aac2]-1", "Log4j2-TF-AsyncLogger"},
                 {"qtp1234567-45", "qtp"},
                 {"OkHttp ConnectionPool", "OkHttp ConnectionPool"},
                 {"DestroyJavaVM", "DestroyJavaVM"},
                 {"s3-transfer-manager-worker-2", "s3-transfer-manager-worker"},
                 {"elasticsearch[node-a][search][T#3]", "elasticsearch[node-a][search][T#]"},
                 {"ledger-nightly-closing", "ledger-nightly-closing"},
                 {"Größenprüfung-läuft", "Größenprüfung-läuft"}}) {
    EXPECT_EQ(pool_of_thread(name, {}).name, pool) << name;
  }
}

TEST(ThreadNames, LoseWhatARequestWroteIntoThem) {
  for (const auto& [name, shown] :
       NamePairs{{"Handling GET /reset?token=abc from 10.0.0.7", "Handling"},
                 {"Handling GET /r", "Handling"},
                 {"OkHttp https://pay.example/cards/7", "OkHttp"},
                 {"OkHttp https://", "OkHttp"},
                 {"OkHttp api.example.com", "OkHttp"},
                 {"qtp123-45 - /path", "qtp123-45"},
                 {"qtp123-45 - alice", "qtp123-45"},
                 {"shop-exec-3 [alice] GET /cart", "shop-exec-3"},
                 {"http-nio-8080-exec-3-alice", "http-nio-8080-exec-3"},
                 {"pool-1-thread-2_alice", "pool-1-thread-2"},
                 {"alice GET /cart", "unnamed"},
                 {"alice logged in", "unnamed"},
                 {"alice get /cart", "unnamed"},
                 {"john-doe@shop.example", "unnamed"},
                 {"mail-john.doe@shop.example", "mail"},
                 {"worker user=alice", "worker"},
                 {"worker: alice", "worker"},
                 {"worker(alice)", "worker"},
                 {"user-alice", "user"},
                 {"tenant-acme-worker-3", "tenant-worker-3"},
                 {"elasticsearch[acme][search][T#3]", "elasticsearch[search][T#3]"},
                 {"SELECT name FROM users", "unnamed"},
                 {"query select iban from accounts", "query"},
                 {"RMI TCP Connection(3)-127.0.0.1", "RMI TCP Connection"},
                 {"main-SendThread(zookeeper:2181)", "main-SendThread"},
                 {"reader-10.0.0.7", "reader"},
                 {"reader-fe80:0:0:0:1", "reader"},
                 {"reader-billing:5432", "reader"},
                 {"card-4111111111111111", "card"},
                 {"upload-cbefabcd-abcd-4e8c-bfaa-0123456789ab", "upload"},
                 {"upload-cbefabcd-abcd-4e8c-bfaa-0123456789ab-StreamThread-1", "upload-StreamThread-1"},
                 {"upload-9f8e7d6c", "upload"},
                 {"upload-abcdefab", "upload"},
                 {"upload-s3cr3tTok3n", "upload"},
                 {"upload-kqzvxhwpma", "upload"},
                 {"upload-aKdPwQzRtLmX", "upload"},
                 {"Handlin..hunter", "Handlin.."},
                 {"alicesm..xample", "unnamed"},
                 {"alicesm..0.0.17", "unnamed"},
                 {"alice G..?x=abc", "unnamed"}}) {
    EXPECT_EQ(thread_name_of(name).shown.text, shown) << name;
  }
}

TEST(ThreadNames, MostTokensOfLettersAloneAreRecognised) {
  std::mt19937 random(1);
  int shown = 0;
  for (int round = 0; round < 1000; ++round) {
    std::string token(16, ' ');
    for (char& letter : token) letter = static_cast<char>('a' + random() % 26);
    if (thread_name_of("upload-" + token).shown.text != "upload") ++shown;
    ASSERT_EQ(thread_name_of("upload-1-" + token).shown.text, "upload-1");
    ASSERT_EQ(thread_name_of("worker " + token).shown.text, "worker");
  }
  EXPECT_LT(shown, 30);
}

TEST(ThreadNames, ARenamedThreadKeepsItsNameUnlessTheNewOneIsItsProperOne) {
  const auto after = [](const char* first, const char* second) {
    SteadyName name(first);
    name.rename(second);
    return name.shown().text;
  };
  EXPECT_EQ(after("shop-worker-3", "alice"), "shop-worker-3");
  EXPECT_EQ(after("shop-worker-3", "alice-7"), "shop-worker-3");
  EXPECT_EQ(after("Thread-5", "alice"), "Thread-5");
  EXPECT_EQ(after("java", "alice"), "java");
  EXPECT_EQ(after("upload-alice", "upload-bob"), "upload");
  EXPECT_EQ(after("Thread-5", "cache-cleaner"), "cache-cleaner");
  EXPECT_EQ(after("Handling GET /cart", "shop-worker-3"), "shop-worker-3");
  EXPECT_EQ(after("Handling GET /cart", "alice"), "Handling");
  EXPECT_EQ(after("start.sh", "java"), "java");
}

// The pool of the first name, once all have been seen.
std::string pool_among(const std::vector<std::string>& names) {
  VaryingStems stems;
  for (const std::string& name : names) stems.learn(thread_name_of(name).shown);
  SteadyName first(names.front());
  first.shorten_if_varying(stems);
  first.rename("mallory-3");
  return first.pool({}).name;
}

TEST(ThreadNames, NumberedOnesThatVaryInAWordAreOnePool) {
  EXPECT_EQ(pool_among({"export-alice-7", "export-bob-8", "export-carol-9", "export-dave-10",
                        "export-erin-11", "export-frank-12"}),
            "export");
  std::vector<std::string> a_pool_for_each_user;
  for (const std::string head : {"al", "mar", "ros", "lin"}) {
    for (const char* end : {"a", "ina", "ena", "ette"})
      a_pool_for_each_user.push_back("export-" + head + end + "-1");
  }
  EXPECT_EQ(pool_among(a_pool_for_each_user), "export");
}

TEST(ThreadNames, AnApplicationsPoolsWithOnePrefixStayApart) {
  std::vector<std::string> names;
  for (const char* number : {"-2", "-1", "-3"}) {
    for (const std::string work : {"ledger", "billing", "basket", "catalog", "pricing", "stock", "refund"}) {
      names.push_back("shop-" + work + number);
    }
  }
  EXPECT_EQ(pool_among(names), "shop-ledger");
}

TEST(ThreadNames, ARulesGroupCopiesNoRequest) {
  const std::vector<ThreadRule> rules{{.match = std::make_shared<RE2>("/admin"), .pool = "admin"},
                                      {.match = std::make_shared<RE2>("^(.*)$"), .pool = "\\1"}};
  EXPECT_EQ(pool_of_thread("exec-3 GET /admin", rules).name, "admin");
  EXPECT_EQ(pool_of_thread("exec-3 GET /reset?token=abc", rules).name, "exec-3");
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
