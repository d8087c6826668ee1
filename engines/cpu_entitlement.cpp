#include "cpu_entitlement.h"

#include <algorithm>
#include <cmath>

namespace jvmpulse {
namespace {

bool applies(const std::optional<double>& term) { return term && *term > 0; }

int whole_cpus(double cores) { return static_cast<int>(std::clamp(std::floor(cores + 0.5), 1.0, 1e9)); }

}  // namespace

Entitlement compute_entitlement(const EntitlementTerms& terms) {
  Entitlement entitlement{.cores = static_cast<double>(std::max(1, terms.affinity_cpus))};
  if (applies(terms.override_cores)) {
    entitlement = {.cores = *terms.override_cores, .binding = BindingTerm::kOverride};
  } else if (applies(terms.quota_cores) && *terms.quota_cores <= entitlement.cores) {
    entitlement = {.cores = *terms.quota_cores, .binding = BindingTerm::kQuota};
  }
  entitlement.target_cpus = whole_cpus(entitlement.cores);
  if (applies(terms.guest_cores) && *terms.guest_cores < entitlement.cores) {
    entitlement.cores = *terms.guest_cores;
    entitlement.binding = BindingTerm::kGuest;
  }
  return entitlement;
}

}  // namespace jvmpulse
