"""Steady leaks, each until something really runs out. None of these JVMs has a GC log unless it says so."""

import math
import re
from pathlib import Path

from harness import Exporter
from scenario import EACH_COLLECTOR, EACH_JDK, runtimes, scenario

MIB = 1 << 20
FIXED_HEAP = ["-Xms128m"]
RUNNING_OUT = {f"{resource}_running_out" for resource in (
    "container_memory", "machine_memory", "metaspace", "class_space", "direct_memory", "threads",
    "file_descriptors", "mappings")}
HEAP_LEAK = {"expect": ["heap_growing"], "forbid": sorted(RUNNING_OUT), "runs_out": "heap", "cores": 0.08}
WITH_SHENANDOAH = EACH_COLLECTOR + runtimes("17-Shenandoah", "25-Shenandoah")


def leak_of(resource, **fields):
    finding = f"{resource}_running_out"
    return scenario(expect=[finding], forbid=["heap_growing", *sorted(RUNNING_OUT - {finding})],
                    alerts=["JvmResourceRunningOut"], runs_out=resource, cores=0.04, **fields)


def leak_heap(stage, *options):
    stage.java("Growth", "garbage=15", "heap=leak:1.3", options=["-XX:+ExitOnOutOfMemoryError", *options])
    stage.watch_until_failure(240)


@scenario(on=WITH_SHENANDOAH, **HEAP_LEAK)
def fixed_heap(stage):
    leak_heap(stage, *FIXED_HEAP)


@scenario(on=WITH_SHENANDOAH, **HEAP_LEAK)
def growing_heap(stage):
    leak_heap(stage, "-Xms16m")


@scenario(on=runtimes("17-G1", "25-Parallel", "25-Z", "17-Shenandoah"), **HEAP_LEAK)
def fixed_heap_with_a_log(stage):
    leak_heap(stage, *FIXED_HEAP, "-Xlog:gc:gc.log")


@scenario(**HEAP_LEAK)
def fixed_heap_across_restarts(stage):
    """jvmpulse restarts before it warns, and again while it does."""
    stage.java("Growth", "garbage=15", "heap=leak:0.9", options=["-XX:+ExitOnOutOfMemoryError", *FIXED_HEAP])
    target = f"--target.pid={stage.jvm.pid}"

    def restart():
        stage.exporter.stop()
        stage.exporter = stage.enter_context(
            Exporter(stage.new_file("jvmpulse"), target, prefix=stage.first_in_line(),
                     state=stage.exporter.state))
        return stage.exporter.wait_for(lambda page: page.value("heap_max_bytes"), "the JVM")
    stage.start_exporter(target)
    stage.watch(25)
    restart()
    stage.watch(90, until=stage.found)
    stage.watch(5)
    stage.check(restart().value("heap_exhaustion_seconds"), "the forecast did not outlast the restart")
    stage.watch_until_failure(240)


@scenario(on=runtimes("25-Z", "21-Z"), **HEAP_LEAK)
def heap_whose_collector_lacks_cpu(stage):
    """Its cycles last so long that the counters are mostly read in the middle of one."""
    container = stage.container()
    options = ["-XX:+ExitOnOutOfMemoryError", "-XX:ActiveProcessorCount=2", *FIXED_HEAP]
    generational = ["-XX:+ZGenerational"] if stage.runtime.jdk == 21 else []
    stage.java("Growth", "garbage=15", "heap=leak:1.3", container=container, options=options + generational)
    container.set_cores(0.04)
    stage.watch_until_failure(240)


@scenario(expect=["heap_growing"], on=runtimes("17-G1", "25-Parallel"), cores=0.08)
def heap_without_traces(stage):
    """The first collection of old objects comes after half-way."""
    stage.java("Growth", "garbage=15", "heap=leak:1.3", options=["-XX:+ExitOnOutOfMemoryError", *FIXED_HEAP])
    stage.start_exporter(f"--target.pid={stage.jvm.pid}", "--no-read-memory")
    stage.watch_until_failure(240)


@scenario(on=runtimes("17-Serial"), **HEAP_LEAK)
def heap_with_a_fixed_old_generation(stage):
    leak_heap(stage, "-Xms8m")

    def first_critical(finding):
        return next((moment.time for moment in stage.moments
                     if moment.page.series("finding_info", finding=finding, severity="critical")), math.inf)
    lead = first_critical("heap_full") - first_critical("heap_growing")
    stage.check(lead > 0, "the growth was not critical before the heap was full")
    stage.note(f"critical {lead:.0f} s before heap_full")


@leak_of("container_memory", on=EACH_JDK + runtimes("25-Serial", "25-Z"))
def native_memory(stage):
    container = stage.container(memory=320 * MIB)
    stage.java("Growth", "garbage=8", "native=leak:2.5", options=FIXED_HEAP, container=container)
    stage.watch_until_failure(180)

    def counted(page):
        return page.value("target_exits_total", reason="oom_kill")
    stage.check(counted(stage.watch(10, until=counted)) == 1, "the exit was not counted as oom_kill")


@scenario(expect=["machine_memory_running_out"], forbid=["heap_growing"], on=runtimes("17-G1", "25-Z"),
          cores=0.04)
def native_memory_without_a_limit(stage):
    """It is stopped long before the machine runs out."""
    stage.java("Growth", "garbage=8", "native=leak:5", options=FIXED_HEAP)
    page = stage.watch(120, until=stage.found)
    kibibytes = re.findall(r"(?:MemAvailable|SwapFree): +(\d+)", Path("/proc/meminfo").read_text())
    left = sum(map(int, kibibytes)) / 1024 / 5
    error = (page.value("resource_exhaustion_seconds", resource="machine_memory") or 0) / left - 1
    stage.check(abs(error) < 0.2, "the forecast is wrong")
    stage.note(f"{error:+.0%} of {left:.0f} s")


@scenario(healthy=True, forbid=["machine_memory_running_out"], cores=0.04,
          on=runtimes("17-G1", "25-Parallel", "25-Shenandoah"))
def large_heap_touched_for_the_first_time(stage):
    stage.java("Growth", "garbage=6", options=["-Xms1g", "-Xmx1g", "-Xmn800m"])
    stage.watch(90)


@scenario(expect=["heap_exceeds_limit", "container_memory_running_out"], runs_out="container_memory",
          on=runtimes("17-Serial"), cores=0.04)
def heap_larger_than_its_container(stage):
    container = stage.container(memory=160 * MIB)
    stage.java("Growth", "garbage=8", "heap=leak:1.5", options=["-Xms512m", "-Xmx512m", "-Xmn16m"],
               container=container)
    stage.watch_until_failure(180)


@leak_of("file_descriptors", on=EACH_JDK, quick=True)
def file_descriptors(stage):
    stage.java("Growth", "files=leak:10", prefix=["prlimit", "--nofile=600"])
    stage.watch_until_failure(120)


@leak_of("mappings")
def mappings(stage):
    limit = int(Path("/proc/sys/vm/max_map_count").read_text())
    stage.java("Growth", f"mappings=leak:{limit / 50}", options=["-Xmx1g"])
    stage.watch_until_failure(120)


@leak_of("threads", on=EACH_JDK)
def threads(stage):
    stage.java("Growth", "threads=leak:4", container=stage.container(pids=260))
    stage.watch_until_failure(120)


@leak_of("metaspace", on=EACH_JDK)
def metaspace(stage):
    stage.java("Growth", "garbage=8", "classes=leak:100", options=["-XX:MaxMetaspaceSize=64m"])
    stage.watch_until_failure(180)


@scenario(forbid=["metaspace_running_out"], on=runtimes("17-Parallel", "25-G1"), cores=0.06)
def metaspace_that_is_emptied_again_and_again(stage):
    stage.java("Growth", "garbage=8", "cached=leak:80", options=["-Xmn16m", "-XX:MaxMetaspaceSize=20m"])

    def share(page):
        return page.value("resource_utilization_ratio", resource="metaspace") or 0

    def watch_one_tooth():
        stage.check(share(stage.watch(90, until=lambda page: share(page) > 0.8)) > 0.8, "it did not fill")
        stage.check(share(stage.watch(90, until=lambda page: share(page) < 0.5)) < 0.5, "it was not emptied")
    watch_one_tooth()
    watch_one_tooth()


@leak_of("class_space")
def class_space(stage):
    stage.java("Growth", "garbage=8", "classes=leak:250", options=["-XX:CompressedClassSpaceSize=16m"])
    stage.watch_until_failure(180)


@leak_of("direct_memory", on=runtimes("17-G1", "25-Z"))
def direct_memory(stage):
    stage.java("Growth", "garbage=15", "direct=leak:0.8", options=["-XX:MaxDirectMemorySize=64m"])
    stage.start_exporter(f"--target.pid={stage.jvm.pid}", "--read-memory")
    stage.watch_until_failure(180)
    shown = [stage.found(moment.page) for moment in stage.moments[:-3]]
    stage.check(shown == sorted(shown), "the finding was withdrawn before the end")
