"""Loads that do no harm, under limits close enough that a careless forecast would cry wolf."""

from scenario import EACH_JDK, OUTAGES, runtimes, scenario
from stage import findings

MIB = 1 << 20
HEALTHY = {"healthy": True, "on": EACH_JDK + runtimes("25-Z"), "cores": 0.04}
OFF_HEAP_LEAKS = ["metaspace_running_out", "class_space_running_out", "threads_running_out",
                  "file_descriptors_running_out"]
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


@scenario(forbid=ALARMS, **HEALTHY)
def pool_that_grows_once(stage):
    run(stage, "garbage=10", "threads=fill:120:25:35", "files=fill:240:25:35", "native=fill:50:25:35")


@scenario(forbid=ALARMS, **{**HEALTHY, "on": runtimes("17-G1", "8-Parallel")})
def heavy_file_io(stage):
    run(stage, "garbage=5", "io=6")
    cache = stage.page.value("cgroup_memory_page_cache_bytes") or 0
    stage.check(cache > 100 * MIB, "the page cache did not fill the container")
