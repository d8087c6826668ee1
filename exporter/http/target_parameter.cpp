#include "exporter/http/target_parameter.h"

#include <string>
#include <vector>

namespace jvmpulse {

TargetIdentity requested_target(const Snapshot& snapshot, const HttpRequest& request) {
  const std::string wanted = request.parameter("target").value_or("");
  std::vector<TargetIdentity> candidates;
  for (const TargetSnapshot& target : snapshot.targets) {
    if (target.identity.pid || target.identity.name == wanted) candidates.push_back(target.identity);
  }
  return choose_target(candidates, wanted);
}

HttpResponse target_refusal(const TargetChoiceError& error) {
  return plain_refusal(error.fits_several ? 400 : 404, std::string(kTargetRefusalLead) + error.what());
}

}  // namespace jvmpulse
