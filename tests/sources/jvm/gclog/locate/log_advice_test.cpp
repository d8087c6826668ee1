#include "sources/jvm/gclog/locate/log_advice.h"

#include <gmock/gmock.h>

#include "tests/sources/jvm/gclog/log_source_fixture.h"

namespace jvmpulse {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class LogAdviceTest : public LogSourceFixture {
 protected:
  LogAdviceTest() {
    tree.write("root/tmp/.keep", "");
    permit("root/app", 0555);
    permit("root/tmp", 0777);
  }
  ~LogAdviceTest() override {
    for (const char* folder : {"root/app", "root/tmp"}) permit(folder, 0755);
  }

  void permit(const std::string& folder, mode_t mode) const { ::chmod(tree.path(folder).c_str(), mode); }

  void run_from(const std::string& library, const std::string& version) const {
    jvm.write_proc("maps", "7f00-7f01 r-xp 00000000 08:01 12 /jdk/" + library + "/server/libjvm.so\n");
    tree.write("root/jdk/release", "IMPLEMENTOR=\"x\"\nJAVA_VERSION=\"" + version + "\"\n");
  }

  std::string advice() const { return read_unaided(jvm).problem().remedy; }

  FakeJvm jvm{tree, 40, {"java", "Main"}};
};

TEST_F(LogAdviceTest, SuitsTheReleaseThatTheJdksFilesTell) {
  EXPECT_EQ(advice(), "") << "the reason's general advice stands";
  run_from("jre/lib/amd64", "1.8.0_472");
  EXPECT_THAT(advice(), HasSubstr("Start it with -Xloggc:/tmp/gc-uid1000-40.log -XX:+PrintGCDetails"));
  run_from("lib", "11.0.30");
  EXPECT_THAT(advice(), AllOf(HasSubstr("-Xlog:gc*"), Not(HasSubstr("refine"))));
  run_from("lib", "26-ea");
  EXPECT_THAT(advice(), HasSubstr("gc+refine+stats=debug"));
  jvm.process->vm = Vm::kOpenJ9;
  EXPECT_THAT(advice(), HasSubstr("-Xverbosegclog:/tmp/gc-uid1000-40.%seq.log,5,1000"));
}

TEST_F(LogAdviceTest, NamesAFolderThatTheJvmCanWrite) {
  run_from("lib", "21");
  permit("root/tmp", 0555);
  EXPECT_THAT(advice(), HasSubstr("Give the JVM a writable /tmp"));
  permit("root/app", 0777);
  EXPECT_THAT(advice(), HasSubstr(":file=/app/gc-"));
}

TEST_F(LogAdviceTest, ComesWithATerseLogAndKeepsToItsFolder) {
  run_from("lib", "21");
  tree.write("root/logs/gc.log", terse_log(1));
  permit("root/logs", 0777);
  jvm.process->arguments = {"java", "-Xlog:gc:/logs/gc.log", "Main"};
  EXPECT_THAT(read_unaided(jvm)->detail_remedy, HasSubstr("gc+phases=debug:file=/logs/gc-"));
}

}  // namespace
}  // namespace jvmpulse
