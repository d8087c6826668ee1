"""Each advised size is applied to a second JVM with the same load, which must do as well as the first."""

import os
import re
import statistics

from scenario import runtimes, scenario
from stage import findings

MEBIBYTE = 1 << 20
REQUESTS = "requests=50:1000"


def latencies(jvm):
    return [float(time) for time in re.findall(r"^served (\S+)\n", jvm.output(), re.MULTILINE)]


def advice_for(stage, *load):
    """The page with the advice, and the median latency with room to spare."""
    jvm = stage.java("Incident", *load, options=["-Xmx1g"], container=stage.container(memory=2048 * MEBIBYTE))
    stage.start_exporter(f"--target.pid={jvm.pid}", "--sizing.min-window=20s")
    page = stage.watch(60, until=lambda page: page.value("advised_memory_bytes", setting="limit"))
    jvm.kill()
    return page, statistics.median(latencies(jvm))


def serve_under(stage, container, load, heap, unlimited_median):
    options = [f"-Xmx{heap}m", "-XX:+ExitOnOutOfMemoryError"]
    jvm = stage.java("Incident", *load, options=options, container=container)
    stage.start_exporter(f"--target.pid={jvm.pid}")
    page = stage.watch(30)
    median = statistics.median(latencies(jvm))
    stage.check(not jvm.ended(), "the JVM died")
    stage.check(median < 1.5 * unlimited_median, "its latency rose")
    stage.note(f"median {unlimited_median:.0f} -> {median:.0f} ms")
    return page


def apply_all_sizes(stage, *load):
    page, median = advice_for(stage, *load)
    cores = page.value("advised_cpu_cores", setting="limit")
    heap, memory = (round(page.value("advised_memory_bytes", setting=name)) for name in ("heap", "limit"))
    stage.note(f"{cores} cores, heap {heap // MEBIBYTE} MiB in {memory // MEBIBYTE}")
    page = serve_under(stage, stage.container(cores=cores, memory=memory), load, heap // MEBIBYTE, median)
    trouble = findings(page) & {"cpu_throttled", "gc_overhead", "heap_full", "allocation_stalls",
                                "heap_exceeds_limit", "container_memory_running_out"}
    stage.check(not trouble, f"it now has {trouble}")


@scenario(cores=0.15)
def one_short_request_a_second(stage):
    apply_all_sizes(stage, REQUESTS)


@scenario(on=runtimes("17-G1", "8-Parallel", "25-G1", "25-Parallel", "17-Z", "25-Z"), cores=0.3)
def requests_beside_a_cache(stage):
    apply_all_sizes(stage, "live=40", "rotate=1", "garbage=30", REQUESTS)


@scenario(cores=0.15)
def the_covering_limit_itself(stage):
    page, median = advice_for(stage, REQUESTS)
    cores = page.value("process_cpu_covering_limit_cores", bound="exact")
    stage.note(f"{cores:.2f} cores")
    serve_under(stage, stage.container(cores=cores), [REQUESTS], 128, median)


@scenario(cores=1.5)
def the_request_on_a_full_cpu(stage):
    """A neighbour that has requested the rest of the CPU uses all that it can get."""
    load = "requests=20:100"
    request = advice_for(stage, load)[0].value("advised_cpu_cores", setting="request")
    on_one_cpu = ["taskset", "--cpu-list", max(os.sched_getaffinity(0))]
    jvm = stage.java("Incident", load, container=stage.container(request=request), prefix=on_one_cpu)
    rest = stage.container(request=1 - request)
    stage.java("Workload", "pool=neighbour:1:1", container=rest, prefix=on_one_cpu)
    before = len(latencies(jvm))
    stage.watch(10)
    served = len(latencies(jvm)) - before
    stage.check(served >= 95, "it fell behind")
    stage.note(f"{request} cores served {served} in 10 s, median {statistics.median(latencies(jvm)):.0f} ms")
