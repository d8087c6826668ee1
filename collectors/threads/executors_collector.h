#pragma once

#include "collectors/plugin.h"

namespace jvmpulse {

inline constexpr Metric kExecutorBusyWorkers{
    .name = "jvmpulse_executor_busy_workers",
    .help = "Workers of a ThreadPoolExecutor, the JDK's or Tomcat's, that are in a task.",
    .labels = {"role", "pool"}};
inline constexpr Metric kExecutorMaxWorkers{
    .name = "jvmpulse_executor_max_workers",
    .help = "The most workers that an executor may have, if it has a limit.",
    .labels = {"role", "pool"}};
inline constexpr Metric kExecutorQueuedTasks{
    .name = "jvmpulse_executor_queued_tasks",
    .help = "Tasks that wait for a worker, if the queue keeps a count.",
    .labels = {"role", "pool"}};
inline constexpr Metric kPoolSaturation{
    .name = "jvmpulse_thread_pool_saturation_ratio",
    .help =
        "Share of the last 10 s in which a pool had no thread to spare: all of an executor's workers were in "
        "a task, all of its threads waited for a lock, or thread dumps showed no free worker in a pool of "
        "Jetty, "
        "Netty, JBoss or ForkJoin. Absent for a pool that is no executor, unless above 0.",
    .labels = {"role", "pool"},
    .lean = true};

Plugin executors_plugin();

}  // namespace jvmpulse
