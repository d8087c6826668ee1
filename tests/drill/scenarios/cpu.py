"""A JVM that is short of CPU."""

import os
from pathlib import Path

from scenario import EACH_JDK, scenario


@scenario(expect=["cpu_throttled"], alerts=["JvmCpuThrottled"], pace=60, quick=True)
def bursts_under_a_quota(stage):
    container = stage.container()
    stage.java("Workload", "pool=burst:1:0.08:1000", container=container)
    container.set_cores(0.2)
    stage.watch(25)


@scenario(expect=["thread_pinned"], on=EACH_JDK, cores=1.1)
def one_spinning_thread(stage):
    jvm = stage.java("Workload", "pool=event-loop:1:1", "pool=idle:4:0")
    stage.watch(25, until=stage.found)
    stage.check_said("thread_pinned", "remedy", f"jvmpulse profile {jvm.pid}")


@scenario(expect=["thread_pinned"], cores=1.1)
def one_spinning_thread_that_is_interrupted(stage):
    container = stage.container()
    on_one_cpu = ["taskset", "--cpu-list", min(os.sched_getaffinity(0))]
    stage.java("Workload", "pool=neighbour:1:0.2", container=container, prefix=on_one_cpu)
    jvm = stage.java("Workload", "pool=event-loop:1:1", container=container)
    for comm in Path(f"/proc/{jvm.pid}/task").glob("*/comm"):
        if comm.read_text().startswith("event-loop"):
            os.sched_setaffinity(int(comm.parent.name), {on_one_cpu[-1]})
    page = stage.watch(25, until=stage.found)
    duty = page.value("thread_duty_cycle_ratio", pool="event-loop", stat="max")
    stage.note(f"on a CPU {duty:.0%} of the time")
