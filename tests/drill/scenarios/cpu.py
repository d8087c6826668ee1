"""A JVM that is short of CPU."""

from scenario import scenario


@scenario(expect=["cpu_throttled"], alerts=["JvmCpuThrottled"], pace=60, quick=True)
def bursts_under_a_quota(stage):
    container = stage.container()
    stage.java("Workload", "pool=burst:1:0.08:1000", container=container)
    container.set_cores(0.2)
    stage.watch(25)
