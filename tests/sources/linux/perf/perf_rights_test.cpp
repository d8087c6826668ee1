#include "sources/linux/perf/perf_rights.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cerrno>

namespace jvmpulse {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST(PerfRights, AContainerWithoutTheCapabilityIsToldToAddIt) {
  const Problem problem = PerfRights{.paranoid = 2, .has_seccomp_filter = true}.explain(EPERM);
  EXPECT_EQ(problem.reason, Reason::kPerfForbidden);
  EXPECT_THAT(problem.detail, HasSubstr("seccomp"));
  EXPECT_THAT(problem.remedy, AllOf(HasSubstr("PERFMON"), Not(HasSubstr("SYS_ADMIN"))));
}

TEST(PerfRights, OneThatHasItIsToldOfItsProfile) {
  for (const int error : {EPERM, ENOSYS}) {
    const Problem problem =
        PerfRights{.paranoid = 2, .has_perfmon = true, .has_seccomp_filter = true}.explain(error);
    EXPECT_THAT(problem.remedy, AllOf(HasSubstr("seccomp profile"), Not(HasSubstr("PERFMON"))));
  }
}

TEST(PerfRights, DebiansLevelTakesMoreThanPerfmon) {
  const Problem problem =
      PerfRights{.paranoid = 3, .has_perfmon = true, .has_seccomp_filter = true}.explain(EACCES);
  EXPECT_THAT(problem.detail, AllOf(HasSubstr("perf_event_paranoid is 3"), Not(HasSubstr("seccomp"))));
  EXPECT_THAT(problem.remedy, HasSubstr("SYS_ADMIN"));
}

TEST(PerfRights, AllThatIsMissingIsNamedAtOnce) {
  EXPECT_THAT((PerfRights{.paranoid = 4, .has_seccomp_filter = true}.explain(EPERM).detail),
              AllOf(HasSubstr("seccomp"), HasSubstr("perf_event_paranoid is 4")));
}

TEST(PerfRights, ARefusalThatNoRightExplainsIsASecurityModules) {
  EXPECT_THAT((PerfRights{.paranoid = 4, .has_sys_admin = true}.explain(EACCES).remedy),
              HasSubstr("SELinux"));
}

TEST(PerfRights, OtherErrorsAreNoMatterOfRights) {
  EXPECT_EQ(PerfRights{.has_seccomp_filter = true}.explain(ENOSYS).reason, Reason::kPerfUnsupported);
  EXPECT_EQ(PerfRights{.paranoid = 2}.explain(ESRCH).reason, Reason::kProcessGone);
  EXPECT_THAT(PerfRights{.paranoid = 2}.explain(EMFILE).remedy, HasSubstr("ulimit -n"));
}

}  // namespace
}  // namespace jvmpulse
