#include "sources/jvm/launch/jvm_options.h"

#include <gtest/gtest.h>

#include "sources/jvm/launch/launch_options.h"
#include "tests/support/fake_jvm.h"

namespace jvmpulse {
namespace {

using OptionWords = std::vector<std::string>;
using namespace std::string_literals;

TEST(JvmOptions, ComeFromVariablesFilesAndTheCommandLineInTheJvmsOrder) {
  const FileTree tree{{"root/app/args", "# tuning\r\n-Xmx1g -XX:VMOptionsFile=/etc/more\r\n"},
                      {"root/etc/more", "-Xss1m"}};
  const FakeJvm jvm(tree, 40, {"/opt/bin/java", "-cp", "a.jar", "@args", "-ea", "Main", "-Xlog:gc", "@args"});
  jvm.start_now();
  jvm.write_proc("environ", "_JAVA_OPTIONS=-Dlast\0HOME=/\0JAVA_TOOL_OPTIONS=-Dfirst='a b'\0"s);
  EXPECT_EQ(read_jvm_options(*jvm.process),
            (OptionWords{"-Dfirst=a b", "-cp", "-Xmx1g", "-Xss1m", "-ea", "-Dlast"}));
}

TEST(JvmOptions, Jdk8IgnoresTheLaunchersVariable) {
  const FileTree tree;
  const FakeJvm jvm(tree, 40, {"java", "Main"});
  jvm.write_proc("environ", "JDK_JAVA_OPTIONS=-ea");
  jvm.write_proc("maps", "7f00-7f10 r-xp 0 08:01 1 /usr/lib/jvm/8/jre/lib/amd64/server/libjvm.so\n");
  EXPECT_EQ(read_jvm_options(*jvm.process), OptionWords{});
  jvm.write_proc("maps", "7f00-7f10 r-xp 0 08:01 1 /usr/lib/jvm/lib/server/libjvm.so\n");
  EXPECT_EQ(read_jvm_options(*jvm.process), OptionWords{"-ea"});
}

TEST(JvmOptions, AFileThatNamesItselfEnds) {
  const FileTree tree{{"root/app/args", "-ea @args"}};
  EXPECT_EQ(read_jvm_options(*FakeJvm(tree, 40, {"java", "@args"}).process), (OptionWords{"-ea", "-ea"}));
}

TEST(JvmOptions, EndAtAnArgumentFileThatHasChangedSinceTheStart) {
  const FileTree tree{{"root/app/emptied", ""}};
  const FakeJvm jvm(tree, 40, {"java", "-ea", "@emptied", "-Xloggc:Hunter2"});
  EXPECT_EQ(read_jvm_options(*jvm.process), OptionWords{"-ea"});
}

TEST(JvmOptions, AQuoteEndsWithItsLine) {
  EXPECT_EQ(split_options("-Downer=O'Brien\r\n-cp lib\nNap"),
            (OptionWords{"-Downer=OBrien", "-cp", "lib", "Nap"}));
}

TEST(JvmOptions, OtherLaunchersMayPutThemAnywhere) {
  const FileTree tree;
  const FakeJvm jvm(tree, 40, {"jsvc", "-user", "tomcat", "-Xmx1g", "-J-verbose:gc"});
  EXPECT_EQ(read_jvm_options(*jvm.process), (OptionWords{"-Xmx1g", "-verbose:gc"}));
}

TEST(JvmOptions, QuotesJoinWordsAndLines) {
  EXPECT_EQ(split_options("-Da=\"x \\\n   y\"\t-Db=#1 # no\n'' \"open"),
            (OptionWords{"-Da=x y", "-Db=#1", "", "open"}));
}

TEST(JvmOptions, TheLastSizeWins) {
  const FileTree tree;
  const FakeJvm jvm(tree, 40,
                    {"java", "-Xmx1g", "-XX:MaxMetaspaceSize=64M", "-XX:MaxHeapSize=512m", "Main", "-Xmx2g"});
  const auto options = LaunchOptionsSource(jvm.process).read();
  EXPECT_EQ(options->max_heap, 512 << 20);
  EXPECT_EQ(options->max_metaspace, 64 << 20);
}

TEST(JvmOptions, GiveSwitchesAndTheCountOfProcessors) {
  const FileTree tree;
  const FakeJvm jvm(tree, 40,
                    {"java", "-XX:+UseZGC", "-XX:+UsePerfData", "-XX:-UsePerfData",
                     "-XX:ActiveProcessorCount=16", "Main", "-XX:+DisableExplicitGC"});
  const auto options = LaunchOptionsSource(jvm.process).read();
  EXPECT_EQ(options->active_processors, 16);
  EXPECT_TRUE(options->is_switched_on("UseZGC"));
  EXPECT_FALSE(options->is_switched_on("UsePerfData", true));
  EXPECT_FALSE(options->is_switched_on("DisableExplicitGC"));
}

TEST(JvmOptions, TheLastSwitchWins) {
  EXPECT_FALSE(
      is_switched_on({"-XX:+UsePerfData", "-XX:-UsePerfData", "-XX:+UsePerfDataToo"}, "UsePerfData", true));
  EXPECT_TRUE(is_switched_on({"-XX:-Other"}, "UsePerfData", true));
}

}  // namespace
}  // namespace jvmpulse
