#include "sources/jvm/gclog/locate/log_options.h"

#include <gtest/gtest.h>

#include "sources/jvm/gclog/tail/log_names.h"

namespace jvmpulse {
namespace {

TEST(LogOptions, NameTheFileInEachSyntax) {
  for (const char* option :
       {"-Xlog:gc:gc.log", "-Xlog:GC*=info,safepoint:file=gc.log:time:filecount=5", "-Xlog::gc.log",
        "-Xlog:all=debug:file=\"gc.log\"", "-Xloggc:gc.log", "-Xverbosegclog:gc.log,5,100"}) {
    EXPECT_EQ(parse_log_options({option}).file, "gc.log") << option;
  }
}

TEST(LogOptions, AFileWithoutPauseLinesIsNoGcLog) {
  for (const char* option : {"-Xlog:safepoint:s.log", "-Xlog:gc+heap:h.log", "-Xlog:all=warning:w.log",
                             "-Xlog:gc*,gc=off:x.log", "-Xlog:async"}) {
    const LogOptions options = parse_log_options({option});
    EXPECT_FALSE(options.file || options.on_standard_stream) << option;
  }
  EXPECT_FALSE(parse_log_options({"-Xlog:gc:gc.log", "-Xlog:disable"}).file);
}

TEST(LogOptions, TheMostDetailedFileWins) {
  EXPECT_EQ(parse_log_options({"-Xlog:gc:a", "-Xlog:gc*:b", "-Xlog:gc*:c", "-Xlog:gc+phases=debug:b"}).file,
            "b");
}

TEST(LogOptions, KnowTheStandardStreams) {
  for (const char* option : {"-Xlog:gc*", "-Xlog:gc:stderr", "-verbose:gc", "-XX:+PrintGCDetails",
                             "-Xloggc:/dev/stdout", "-Xlog:gc:file=/proc/1/fd/1"}) {
    const LogOptions options = parse_log_options({option});
    EXPECT_TRUE(options.on_standard_stream && !options.file) << option;
  }
}

TEST(LogOptions, KnowOpenJ9sRingAndTrace) {
  const LogOptions options =
      parse_log_options({"-Xverbosegclog:v.%seq.log,10,1024", "-Xtgc:parallel,file=tgc.txt"});
  EXPECT_TRUE(options.ring);
  EXPECT_EQ(options.trace_file, "tgc.txt");
}

TEST(LogNames, TokensMatchWhatTheJvmMakesOfThem) {
  const std::string glob = glob_of_tokens("gc-%p-%t.log", "7");
  EXPECT_TRUE(names_log_file(glob, "gc-7-2026-01-02_03-04-05.log.2.current"));
  EXPECT_FALSE(names_log_file(glob, "gc-17-2026-01-02_03-04-05.log"));
  EXPECT_TRUE(
      names_log_file(glob_of_tokens("verbosegc.%Y%m%d.%pid.%seq.txt", "7"), "verbosegc.20260102.7.003.txt"));
}

TEST(LogNames, APidIsNoPlaceInARing) {
  EXPECT_EQ(LogNames::of_hotspot_file("gc.log.4711").live, "gc.log.4711");
  EXPECT_EQ(LogNames::of_openj9_file("v.123.002.456.log", false).prefix, "v.123.");
  EXPECT_EQ(LogNames::of_openj9_file("v.123.log", false).live, "v.123.log");
}

TEST(LogNames, AStemSurvivesRestarts) {
  EXPECT_EQ(stem_of_log("gc-pid4711-2026-01-02_03-04-05.log"), "gc");
  EXPECT_EQ(stem_of_log("verbosegc.001.log"), "verbosegc");
  EXPECT_EQ(stem_of_log("broker2-gc.log"), "broker2-gc");
  EXPECT_EQ(stem_of_log("gc-%p.log"), "gc");
  EXPECT_EQ(stem_of_log("*.log"), "gc");
}

}  // namespace
}  // namespace jvmpulse
