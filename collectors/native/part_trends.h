#pragma once

#include <array>
#include <chrono>
#include <memory>
#include <optional>
#include <vector>

#include "collectors/state_archive.h"
#include "model/native_figures.h"
#include "predictors/growth_trend.h"
#include "sources/hotspot/native/native_memory.h"

namespace jvmpulse {

// How each part of the resident memory has gone, from one reading to the next.
class PartTrends {
 public:
  void add(const NativeMemory& reading);
  // Fills all but `latest` and `is_outdated`.
  void describe(NativeFigures& figures, double now) const;
  void keep(StateArchive& archive);

 private:
  struct Past {
    void keep(StateArchive& archive) { archive(at, parts); }

    std::chrono::nanoseconds at{};
    std::array<std::optional<double>, kResidentPartCount> parts;
  };
  struct Followed {
    void keep(StateArchive& archive) { archive(trend, is_leak); }

    GrowthTrend trend;
    bool is_leak = false;  // for as long as it goes on growing
  };

  void remember(const NativeMemory& reading);
  // The newest from before that time, or else the oldest.
  const Past& past_at(double time) const;
  // What a line's rise is of the rise that makes a leak; 0 if the heap's growth explains it.
  double share_of_a_leak(ResidentPart part, const GrowthTrend::Line& line) const;
  std::shared_ptr<const NativeMemory> earlier_reading() const;

  std::array<Followed, kResidentPartCount> followed_;
  std::vector<Past> past_;  // oldest first, and the sparser the older
  std::optional<double> hoarding_since_;
  std::shared_ptr<const NativeMemory> earlier_;
};

}  // namespace jvmpulse
