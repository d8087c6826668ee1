#include "sources/hotspot/memory/jvm_memory.h"

#include <gmock/gmock.h>

namespace jvmpulse::hotspot {
namespace {

TEST(RefusedMemory, NamesYamaWhereItIsOnAndElseTheRightToTrace) {
  const Problem denied{Reason::kPermissionDenied, "/proc/7/mem: Permission denied"};
  EXPECT_EQ(explain_trace_refusal(denied, 0).reason, Reason::kTraceRefused);
  EXPECT_EQ(explain_trace_refusal({Reason::kOtherUid}, 0).reason, Reason::kOtherUid);

  const Problem restricted = explain_trace_refusal(denied, 1);
  EXPECT_EQ(restricted.reason, Reason::kYamaForbids);
  EXPECT_THAT(restricted.detail, testing::HasSubstr("ptrace_scope is 1"));
  EXPECT_EQ(restricted.remedy, "");
  EXPECT_THAT(explain_trace_refusal({Reason::kOtherUid}, 1).remedy, testing::HasSubstr("DAC_READ_SEARCH"));
  EXPECT_THAT(explain_trace_refusal(denied, 3).remedy, testing::HasSubstr("No capability helps"));
}

}  // namespace
}  // namespace jvmpulse::hotspot
