#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/snapshot.h"

namespace jvmpulse {

// Worst first.
enum class Standing : std::uint8_t { kFailing, kDied, kTroubled, kUnsure, kCalm, kEnded };

// As the page's style sheets name it.
std::string_view name_of(Standing standing);

// A target to be shown, running or not. It points into a snapshot.
struct ShownTarget {
  const TargetIdentity* identity = nullptr;
  const Figures* figures = nullptr;
  const Collected* collected = nullptr;   // null once it has ended
  const EndedTarget* last_end = nullptr;  // its own, or that of the JVM that had its name before
  Nanos now{};                            // since the Unix epoch

  bool has_ended() const { return collected == nullptr; }
  Standing standing() const;
  // Its service, and its target name where that tells more.
  std::string title() const;
  // Its state in a few words.
  std::string headline() const;
  bool has_finding_on(Topic topic) const;
  bool has_finding_on(Resource resource) const;
};

// One for each name, worst first.
std::vector<ShownTarget> shown_targets(const Snapshot& snapshot);

}  // namespace jvmpulse
