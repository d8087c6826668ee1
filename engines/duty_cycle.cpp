#include "duty_cycle.h"

#include <algorithm>

namespace jvmpulse {
namespace {

// Up to 10% more CPU than wall time is accounting noise.
bool plausible(const DutyInterval& interval) {
  return interval.wall > Nanos::zero() && interval.cpu >= Nanos::zero() &&
         interval.cpu - interval.wall <= interval.wall / 10;
}

}  // namespace

double DutyInterval::duty() const { return std::min(1.0, ratio_of(cpu, wall)); }

bool DutyCycle::read(Nanos at, Nanos cpu) {
  if (!baseline_) {
    baseline_ = Baseline{at, cpu};
    return false;
  }
  const DutyInterval interval{.cpu = cpu - baseline_->cpu, .wall = at - baseline_->at};
  if (interval.wall >= Nanos::zero() && interval.wall < period_) return false;
  previous_ = last_;
  last_ = plausible(interval) ? std::optional(interval) : std::nullopt;
  baseline_ = Baseline{at, cpu};
  return true;
}

void DutyCycle::fail() {
  baseline_.reset();
  last_.reset();
  previous_.reset();
}

Status DutyCycle::status() const {
  if (!baseline_) return Status::kFailed;
  return last_ ? Status::kOk : Status::kWarmingUp;
}

std::optional<double> DutyCycle::windowed(Nanos now, Nanos window) const {
  if (!last_) return std::nullopt;
  const Nanos start = baseline_->at - last_->wall;
  if (start < now - window) return std::nullopt;
  DutyInterval total = *last_;
  if (const Nanos silence = now - baseline_->at; silence > period_) total.wall += silence;
  if (previous_ && start - previous_->wall >= now - window) {
    total.cpu += previous_->cpu;
    total.wall += previous_->wall;
  }
  return total.duty();
}

}  // namespace jvmpulse
