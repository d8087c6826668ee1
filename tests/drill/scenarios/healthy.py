"""Loads that do no harm, under limits close enough that a careless forecast would cry wolf."""

from scenario import EACH_JDK, OUTAGES, runtimes, scenario
from stage import findings

MIB = 1 << 20
HEALTHY = {"healthy": True, "on": EACH_JDK + runtimes("25-Z"), "cores": 0.04}
OFF_HEAP_LEAKS = ["metaspace_running_out", "class_space_running_out", "threads_running_out",
                  "file_descriptors_running_out", "native_memory_growing", "malloc_holds_free_memory"]
ALARMS = [*OUTAGES, *OFF_HEAP_LEAKS, "heap_growing", "heap_exceeds_limit", "container_memory_running_out"]


def run(stage, *load, seconds=70):
    stage.java("Growth", *load, options=["-Xms128m", "-XX:MaxMetaspaceSize=64m"],
               container=stage.container(memory=300 * MIB, pids=200), prefix=["prlimit", "--nofile=400"])
    stage.watch(seconds)


@scenario(forbid=ALARMS, **{**HEALTHY, "on": HEALTHY["on"] + runtimes("25-Parallel", "25-Shenandoah")})
def steady(stage):
    """So little garbage that the heap is touched for the first time during much of the run."""
    run(stage, "garbage=2", "heap=hold:10", "files=hold:100", "threads=hold:50")


@scenario(forbid=ALARMS, **HEALTHY)
def bursty(stage):
    run(stage, "garbage=10", "heap=burst:30:15", "native=burst:40:15", "files=burst:250:15",
        "threads=burst:100:15")


@scenario(forbid=ALARMS, **HEALTHY)
def warming_up(stage):
    run(stage, "garbage=10", "heap=warm:40:10", "classes=warm:4500:8", "native=warm:30:10",
        "threads=warm:80:10")


@scenario(forbid=OUTAGES + OFF_HEAP_LEAKS, **HEALTHY)
def cache_that_levels_off(stage):
    run(stage, "garbage=10", "heap=fill:50:0:40", seconds=90)
    shown = sum("heap_growing" in findings(moment.page) for moment in stage.moments)
    stage.note(f"heap_growing showed for {shown} s")


def promote_garbage(stage, *flags):
    """The old generation fills with it more than once, before and after jvmpulse restarts."""
    stage.java("Growth", "garbage=8", "heap=hold:10", "promoted=1.5", options=["-Xms128m", "-Xmn12m"])
    for _ in range(2):
        exporter = stage.start_exporter(f"--target.pid={stage.jvm.pid}", *flags)
        page = stage.watch(75)
        exporter.stop()
    stage.check(not any(moment.page.series("resource_exhaustion_seconds", resource="heap")
                        for moment in stage.moments), "the heap had a time to exhaustion")
    used = [moment.page.value("resource_utilization_ratio", resource="heap") or 0 for moment in stage.moments]
    stage.check(max(used) > 0.4, "the old generation did not fill")
    return page


PROMOTES = {**HEALTHY, "forbid": ALARMS}


@scenario(**{**PROMOTES, "on": runtimes("17-G1", "8-G1", "8-Parallel", "25-Parallel", "17-Serial")})
def promoted_garbage(stage):
    stage.note(f"{promote_garbage(stage).value('heap_traces_total')} traces in the second 75 s")


@scenario(**{**PROMOTES, "on": runtimes("25-G1", "17-Parallel", "25-Serial")})
def promoted_garbage_without_traces(stage):
    promote_garbage(stage, "--no-read-memory")


@scenario(forbid=ALARMS, **HEALTHY)
def pool_that_grows_once(stage):
    run(stage, "garbage=10", "threads=fill:120:25:35", "files=fill:240:25:35", "native=fill:50:25:35")


@scenario(forbid=ALARMS, **{**HEALTHY, "on": runtimes("17-G1", "8-Parallel")})
def heavy_file_io(stage):
    run(stage, "garbage=5", "io=6")
    cache = stage.page.value("cgroup_memory_page_cache_bytes") or 0
    stage.check(cache > 100 * MIB, "the page cache did not fill the container")
