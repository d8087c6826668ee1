"""Steady leaks, each until something really runs out. None of these JVMs has a GC log unless it says so."""

from scenario import EACH_COLLECTOR, EACH_JDK, runtimes, scenario

MIB = 1 << 20
FIXED_HEAP = ["-Xms128m"]
RUNNING_OUT = {f"{resource}_running_out" for resource in (
    "container_memory", "metaspace", "class_space", "direct_memory", "threads", "file_descriptors")}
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


@leak_of("container_memory", on=EACH_JDK + runtimes("25-Serial", "25-Z"))
def native_memory(stage):
    container = stage.container(memory=320 * MIB)
    stage.java("Growth", "garbage=8", "native=leak:2.5", options=FIXED_HEAP, container=container)
    stage.watch_until_failure(180)

    def counted(page):
        return page.value("target_exits_total", reason="oom_kill")
    stage.check(counted(stage.watch(10, until=counted)) == 1, "the exit was not counted as oom_kill")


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


@leak_of("threads", on=EACH_JDK)
def threads(stage):
    stage.java("Growth", "threads=leak:4", container=stage.container(pids=260))
    stage.watch_until_failure(120)


@leak_of("metaspace", on=EACH_JDK)
def metaspace(stage):
    stage.java("Growth", "garbage=8", "classes=leak:100", options=["-XX:MaxMetaspaceSize=64m"])
    stage.watch_until_failure(180)


@leak_of("class_space")
def class_space(stage):
    stage.java("Growth", "garbage=8", "classes=leak:250", options=["-XX:CompressedClassSpaceSize=16m"])
    stage.watch_until_failure(180)


@leak_of("direct_memory")
def direct_memory(stage):
    stage.java("Growth", "garbage=15", "direct=leak:0.8", options=["-XX:MaxDirectMemorySize=64m"])
    stage.start_exporter(f"--target.pid={stage.jvm.pid}", "--read-memory")
    stage.watch_until_failure(180)
