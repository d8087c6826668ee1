#include "sources/jvm/gclog/locate/output_log.h"

#include <gmock/gmock.h>

#include <climits>

#include "tests/sources/jvm/gclog/log_source_fixture.h"

namespace jvmpulse {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class OutputLogTest : public LogSourceFixture {
 protected:
  OutputLogTest() { use_own_host(jvm); }

  void redirect(const std::string& text, int descriptor = 1) const {
    tree.write("root/app/out", text);
    jvm.hold_open(descriptor, "root/app/out");
  }

  void run_in_container() const {
    jvm.process->container.container_id = id;
    tree.link("proc/40/fd/1", "pipe:[8469]");
  }

  std::string log_of_container() const {
    return find_container_log(*Directory::open("/"), tree.path("host/var/log"), id).optional().value_or("");
  }

  static std::string chatter(std::size_t bytes) {
    std::string text;
    while (text.size() < bytes)
      text += "12:00:00 INFO [main] Using G1 as planned for the order of a customer\n";
    return text;
  }

  static std::string in_cri_form(std::string_view text) {
    std::string wrapped;
    while (!text.empty())
      wrapped += fmt::format("2026-01-01T10:00:00.123456789Z stdout F {}\n", next_line(text));
    return wrapped;
  }

  const std::string id = std::string(32, 'a') + std::string(32, 'b');
  const std::string pod_log = "/var/log/pods/shop_api-0_4fb0/app/0.log";
  FakeJvm jvm{tree, 40, {"java", "-Xlog:gc", "Main"}};
  GcLogSource source{jvm.process, std::make_shared<LogSlot>()};
};

TEST_F(OutputLogTest, FollowsARedirectThroughCopytruncateButNotToAnotherProcesssFile) {
  redirect(terse_log(1));
  EXPECT_THAT(ids_within(source, 1), ElementsAre(0));
  EXPECT_TRUE(last.on_stdout);
  EXPECT_THAT(last.path, testing::EndsWith("/app/out"));
  tree.write("root/app/out-20260101", terse_log(2));
  tree.write("root/app/out", terse_pauses(2, 1));
  EXPECT_THAT(ids_within(source, 1), ElementsAre(1, 2));
  std::filesystem::rename(tree.path("root/app/out"), tree.path("root/app/out.1"));
  tree.write("root/app/out", terse_log(1));
  tree.append("root/app/out.1", terse_pauses(3, 1));
  EXPECT_THAT(ids_within(source, 2), ElementsAre(3));
}

TEST_F(OutputLogTest, TakesTheStreamThatTheOptionsName) {
  jvm.process->arguments = {"java", "-Xlog:gc:stderr", "Main"};
  redirect(terse_log(1));
  EXPECT_TRUE(read_unaided(jvm).failed_with(Reason::kGcLogOnStdout));
  redirect(terse_log(1), 2);
  EXPECT_THAT(ids_within(source, 1), ElementsAre(0));
}

TEST_F(OutputLogTest, AnEarlierJvmsTextIsLeftOutAtAnyDistanceFromTheEnd) {
  redirect("");
  for (std::size_t distance = 65'200; distance < 65'600; distance += 7) {
    tree.write("root/app/out", terse_log(9) + "[0.003s][info][gc,heap] Heap Max Capacity: 64M\n" +
                                   terse_log(2) + std::string(distance - terse_log(2).size(), 'x') + '\n');
    const GcLogBatch batch = *read_unaided(jvm);
    EXPECT_EQ(batch.pauses.size(), 2U) << distance;
    EXPECT_EQ(batch.info.max_heap_bytes, 64 << 20) << "the header begins before it names the collector";
  }
}

TEST_F(OutputLogTest, AFileThatThisJvmHasNotWrittenToIsReadFromItsEnd) {
  redirect(terse_log(3));
  age("root/app/out", 10);
  jvm.start_now();
  jvm.process->started -= std::chrono::seconds(5);
  EXPECT_THAT(ids_within(source, 1), IsEmpty());
  tree.write("root/app/out", terse_log(1));
  EXPECT_THAT(ids_within(source, 1), ElementsAre(0)) << "a truncation is noticed all the same";
}

TEST_F(OutputLogTest, MuchApplicationTextNeitherDelaysNorFails) {
  redirect(chatter(std::size_t{40} << 20) + std::string(100'000, 'x') + '\n');
  EXPECT_THAT(ids_within(source, 3), IsEmpty());
  EXPECT_TRUE(last.on_stdout && last.caught_up);
  EXPECT_TRUE(source.read());
  EXPECT_EQ(losses.overlong_lines, 0U);
  tree.append("root/app/out", terse_pauses(7, 1));
  EXPECT_THAT(ids_within(source, 1), ElementsAre(7));
}

TEST_F(OutputLogTest, FollowsTheKubeletsLogUnderAMount) {
  run_in_container();
  EXPECT_THAT(read_unaided(jvm).problem().remedy, HasSubstr("--path.logs"));
  tree.link("host/var/log/containers/api-0_shop_app-" + id + ".log", pod_log);
  tree.write("host" + pod_log + ".20260101-100000", in_cri_form(terse_log(2)));
  tree.write("host" + pod_log, in_cri_form(terse_pauses(2, 1)));
  EXPECT_THAT(ids_within(source, 1), ElementsAre(0, 1, 2));
  EXPECT_TRUE(last.on_stdout);
  std::filesystem::rename(tree.path("host" + pod_log), tree.path("host" + pod_log + ".20260101-100010"));
  tree.write("host" + pod_log, in_cri_form(terse_pauses(3, 1)));
  EXPECT_THAT(ids_within(source, 1), ElementsAre(3));

  const LogClaimant claimant{
      jvm.process, false, {tree.path("host/var/log/pods/*/*/*.log")}, std::make_shared<LogSlot>()};
  EXPECT_THAT(assigner.assign(claimant.patterns, {claimant}), IsEmpty()) << "it is no second target";
}

TEST_F(OutputLogTest, AJvmWithAPipeOfItsOwnDoesNotGetTheContainersLog) {
  run_in_container();
  tree.link("host/var/log/containers/api-0_shop_app-" + id + ".log", pod_log);
  tree.write("host" + pod_log, in_cri_form(terse_log(1)));
  tree.link("root/proc/1/fd/1", "pipe:[8469]");
  EXPECT_TRUE(read_unaided(jvm));
  tree.remove("root/proc/1");
  tree.link("root/proc/1/fd/1", "pipe:[77]");
  EXPECT_TRUE(read_unaided(jvm).failed_with(Reason::kGcLogOnStdout));
  tree.write("root/proc/1/cgroup", "0::/../pause\n");
  EXPECT_TRUE(read_unaided(jvm)) << "the first process of another container says nothing of this one";
}

TEST_F(OutputLogTest, FindsDockersLogBesideTheNodesOrThroughTheKubeletsLinks) {
  const std::string beside = fmt::format("host/var/lib/docker/containers/{0}/{0}-json.log", id);
  tree.write(beside, "");
  EXPECT_EQ(log_of_container(), tree.path(beside));
  tree.write("host/data/docker/json.log", "");
  tree.link("host/var/log/containers/api-0_shop_app-" + id + ".log", pod_log);
  tree.link("host" + pod_log, "/data/docker/json.log");
  EXPECT_EQ(log_of_container(), tree.path("host/data/docker/json.log"));
}

TEST_F(OutputLogTest, KnowsALinkWhoseNameIsCut) {
  tree.link("host/var/log/containers/short-" + id.substr(0, 20) + ".log", pod_log);
  EXPECT_EQ(log_of_container(), "");
  const std::string name = (std::string(220, 'p') + "_shop_app-" + id).substr(0, NAME_MAX - 4) + ".log";
  tree.link("host/var/log/containers/" + name, pod_log);
  EXPECT_EQ(log_of_container(), tree.path("host" + pod_log));
}

}  // namespace
}  // namespace jvmpulse
