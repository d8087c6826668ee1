#pragma once

#include "collectors/plugin.h"

namespace jvmpulse {

inline constexpr Metric kMutatorCpuCores{.name = "jvmpulse_mutator_cpu_cores",
                                         .help =
                                             "The process's CPU use between pauses, smoothed, as of the last "
                                             "pause. An estimate: the CPU sampled at "
                                             "each tick, less the wall and CPU time of the pauses."};
inline constexpr Metric kMutatorProcessRatio{
    .name = "jvmpulse_mutator_process_cpu_ratio",
    .help = "The estimate jvmpulse_mutator_cpu_cores as a share of the machine's CPUs."};
inline constexpr Metric kMutatorMachineRatio{.name = "jvmpulse_mutator_machine_cpu_ratio",
                                             .help =
                                                 "The machine's CPU use between this target's pauses, "
                                                 "smoothed. An estimate, which takes other processes "
                                                 "to run as much in pauses as between them."};

Plugin mutator_cpu_plugin();

}  // namespace jvmpulse
