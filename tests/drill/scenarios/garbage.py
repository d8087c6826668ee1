"""Garbage collection that hurts, each time for another reason. No JVM writes a log, unless it says so."""

from scenario import EACH_COLLECTOR, EACH_JDK, runtimes, scenario

OWN_REMEDIES = ["explicit_gc", "metaspace_gc", "humongous_allocation", "gc_locker"]


def all_but(finding):
    return [other for other in [*OWN_REMEDIES, "gc_overhead", "heap_full"] if other != finding]


@scenario(expect=["heap_full"], forbid=OWN_REMEDIES, alerts=["JvmHeapFull"], on=EACH_COLLECTOR,
          cores=0.3, quick=True)
def survived_out_of_memory(stage):
    stage.java("Workload", "leak=8", options=["-Xmx96m"])
    stage.watch_until_failure(60)
    stage.watch(20)  # ZGC's counters take 11 s to show it, and the alert waits too
    stage.check(stage.found(stage.page), "the heap is still full, but the finding has gone")
    # Under ZGC only the class is known.
    stage.check_said("heap_full", "remedy", "byte[]" if stage.runtime.collector == "Z" else "Workload.leaked")


@scenario(expect=["explicit_gc"], forbid=all_but("explicit_gc"), on=EACH_COLLECTOR, cores=0.4, quick=True)
def system_gc_in_a_loop(stage):
    stage.java("Incident", "live=10", "explicit=200", options=["-Xmx2g"])
    stage.watch(30, until=stage.found)
    stage.watch(3)


@scenario(expect=["explicit_gc"], forbid=all_but("explicit_gc"), on=runtimes("17-Parallel"))
def system_gc_twice_a_minute(stage):
    stage.java("Incident", "live=200", "explicit=30000", options=["-Xms1g", "-Xmx1g"])
    stage.watch(110, until=stage.found)


@scenario(expect=["full_gc_recurring"], forbid=[*OWN_REMEDIES, "heap_full"],
          on=runtimes("17-Parallel", "8-Parallel", "25-Parallel"))
def full_collection_twice_a_minute(stage):
    stage.java("Incident", "live=200", "rotate=3", options=["-Xms320m", "-Xmx320m", "-Xmn24m"])
    stage.watch(150, until=stage.found)
    stage.watch(20)
    stage.check(stage.found(stage.page), "the finding did not last from one collection to the next")


@scenario(expect=["metaspace_gc"], forbid=all_but("metaspace_gc"), on=EACH_JDK, cores=0.5)
def classes_loaded_and_dropped(stage):
    # By default the threshold outgrows the load on a slow machine, and the incident ends by itself.
    tight = ["-XX:MinMetaspaceFreeRatio=10", "-XX:MaxMetaspaceFreeRatio=20"]
    stage.java("Incident", "live=20", "classes=4000", options=["-Xms512m", "-Xmx512m", *tight])
    stage.watch(40, until=stage.found)


@scenario(expect=["humongous_allocation"], forbid=all_but("humongous_allocation"),
          on=runtimes("17-G1", "8-G1", "25-G1"), cores=0.4)
def large_arrays(stage):
    stage.java("Incident", "humongous=40", options=["-Xmx64m"])
    stage.watch(30, until=stage.found)


# From JDK 22 G1 pins regions, and has no GCLocker.
@scenario(expect=["gc_locker"], forbid=all_but("gc_locker"), on=runtimes("17-G1", "8-Parallel"), cores=1.1)
def compressing_while_others_allocate(stage):
    stage.java("Incident", "critical=1", "garbage=100", options=["-Xmx64m"])
    stage.watch(30, until=stage.found)


@scenario(expect=["gc_overhead"], forbid=OWN_REMEDIES, on=runtimes("17-G1", "8-Parallel"), cores=0.8)
def heap_too_small(stage):
    stage.java("Incident", "live=40", "rotate=60", options=["-Xmx80m"])
    stage.watch(30, until=stage.found)
    stage.check_said("gc_overhead", "remedy", "-Xmx")


FALLS_BEHIND = {"expect": ["allocation_stalls"], "forbid": OWN_REMEDIES, "cores": 1.5}


@scenario(**FALLS_BEHIND, on=runtimes("17-Z", "25-Z"))  # only a log tells of Shenandoah's pacing
def collector_falls_behind(stage):
    stage.java("Incident", "live=25", "garbage=0", "garbage=0", options=["-Xmx64m"])
    stage.watch(25, until=stage.found)


@scenario(**FALLS_BEHIND, on=runtimes("17-Z", "25-Z", "17-Shenandoah"))
def collector_falls_behind_with_a_log(stage):
    log = f"-Xlog:gc*:file={stage.folder}/gc.log"
    stage.java("Incident", "live=25", "garbage=0", "garbage=0", options=["-Xmx64m", log])
    page = stage.watch(25, until=stage.found)
    stage.check(page.value("gc_stall_seconds_total"), "no stall was timed")
