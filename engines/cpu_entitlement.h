#pragma once

#include <optional>

namespace jvmpulse {

// What may limit a process. An empty term does not apply, and neither does one that is not positive.
struct EntitlementTerms {
  int affinity_cpus = 0;
  std::optional<double> quota_cores;
  // Replaces affinity and quota.
  std::optional<double> override_cores;
  // The hypervisor's share for the whole guest.
  std::optional<double> guest_cores;
};

enum class BindingTerm { kAffinity, kQuota, kOverride, kGuest };

struct Entitlement {
  // May be a fraction of a core.
  double cores = 0;
  // The whole number of CPUs that a runtime would size its thread pools for.
  int target_cpus = 0;
  BindingTerm binding = BindingTerm::kAffinity;
};

// How many cores a process may use.
Entitlement compute_entitlement(const EntitlementTerms& terms);

}  // namespace jvmpulse
