#pragma once

#include <optional>
#include <string_view>

#include "collectors/core/report.h"

namespace jvmpulse {

// Figures that take more than one sample of a report.

// Over all the samples of `metric`, or those whose first label is given.
std::optional<double> sum_of(const Report& report, const Metric& metric, std::string_view first_label = {});

// The CPUs that the process may run on at one time, whatever its quota.
std::optional<double> usable_cpus(const Report& report);

// The threads that work in a pause.
std::optional<double> gc_workers(const Report& report);

// How many of them can run at one time; 1 if they are unknown.
double parallel_gc_workers(const Report& report);

}  // namespace jvmpulse
