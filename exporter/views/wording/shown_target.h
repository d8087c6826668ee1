#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/snapshot.h"

namespace jvmpulse {

// Worst first. A JVM that has died stays kDied for an hour, even if another has taken its place.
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
  // The worst first, and of those the one whose resource runs out soonest.
  std::vector<Finding> findings() const;
  // Of the worst finding that is about it.
  std::optional<Severity> severity_on(Topic topic) const;
  std::optional<Severity> severity_on(Resource resource) const;
  // Its own end; for one that runs, that of the JVM that had its name before.
  std::optional<LifeFigures::EarlierExit> latest_exit() const;
  // Whether that end went wrong, in the last hour.
  bool has_died_lately() const;

  const char* in_tense(const char* present, const char* past) const { return has_ended() ? past : present; }
};

// The verdict on a JVM that has no findings, in a few words.
std::string_view checkup_title(const Figures& figures);

// One for each name, worst first. Among equals, the one that runs out of something soonest leads.
std::vector<ShownTarget> shown_targets(const Snapshot& snapshot);

}  // namespace jvmpulse
