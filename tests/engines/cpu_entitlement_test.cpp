#include "engines/cpu_entitlement.h"

#include "tests/support/vectors.h"

namespace jvmpulse {
namespace {

TEST(CpuEntitlement, MatchesTheVectors) {
  check_vectors("cpu_entitlement", [](const Json& /*config*/) {
    return [](const Json& step) {
      const auto term = [&](const char* field) {
        return step[field].is_null() ? std::nullopt : std::optional(step[field].get<double>());
      };
      EntitlementTerms terms{.affinity_cpus = step["affinity_cpus"],
                             .override_cores = term("override_cpus"),
                             .guest_cores = term("guest_cores")};
      if (term("quota_us")) terms.quota_cores = *term("quota_us") / *term("period_us");
      const Entitlement entitlement = compute_entitlement(terms);
      return Json{{"target_cpus", entitlement.target_cpus}, {"entitled_cores", entitlement.cores}};
    };
  });
}

TEST(CpuEntitlement, NamesTheTermThatBinds) {
  EXPECT_EQ(compute_entitlement({.affinity_cpus = 2, .quota_cores = 3}).binding, BindingTerm::kAffinity);
  EXPECT_EQ(compute_entitlement({.affinity_cpus = 2, .quota_cores = 0.5}).binding, BindingTerm::kQuota);
  EXPECT_EQ(compute_entitlement({.affinity_cpus = 2, .override_cores = 3}).binding, BindingTerm::kOverride);
  EXPECT_EQ(compute_entitlement({.affinity_cpus = 2, .guest_cores = 1}).binding, BindingTerm::kGuest);
}

}  // namespace
}  // namespace jvmpulse
