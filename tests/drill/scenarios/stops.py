"""A JVM, or a part of it, that does not run."""

import os
import signal

from scenario import EACH_JDK, runtimes, scenario
from stage import findings


@scenario(expect=["frozen"], alerts=["JvmFrozen"], on=EACH_JDK, quick=True)
def sigstop(stage):
    jvm = stage.java("Workload", "pool=worker:2:0.01")
    stage.watch(2)
    stage.begin()
    jvm.process.send_signal(signal.SIGSTOP)
    stage.watch(15, until=stage.found)
    stage.check_said("frozen", "remedy", f"kill -CONT {jvm.pid}")
    stage.watch(5)
    jvm.process.send_signal(signal.SIGCONT)
    stage.check_that_it_clears(5)


@scenario(expect=["frozen"], forbid=["threads_stuck_on_disk"], quick=True)
def frozen_cgroup(stage):
    container = stage.container(freezable=True)
    stage.java("Workload", "pool=worker:2:0.01", container=container)
    stage.watch(2)
    stage.begin()
    with container.frozen():
        stage.watch(10)
    stage.check_that_it_clears(5)


@scenario(expect=["frozen"], on=runtimes("17-G1", "8-Parallel", "25-Parallel"), cores=0.2)
def pause_that_does_not_end(stage):
    container = stage.container()
    stage.java("Incident", "live=100", "explicit=4000", options=["-Xms512m", "-Xmx512m"], container=container)
    container.set_cores(0.01)
    stage.watch(30, until=stage.found)
    stage.check_said("frozen", "evidence", "GC pause")
    container.set_cores(2)


# G1 and ZGC poll in counted loops from JDK 10 on.
@scenario(expect=["slow_safepoints", "frozen"], forbid=["gc_overhead"], cores=0.7,
          on=runtimes("17-Parallel", "8-G1", "25-Parallel"))
def counted_loop(stage):
    stage.java("Incident", "counted=5000:8000")
    page = stage.watch(40, until=lambda page: "slow_safepoints" in findings(page))
    longest = page.value("stopped_max_seconds") or 0
    stage.check(longest > 2, f"the longest stop reads {longest} s")
    stage.note(f"longest stop {longest:.1f} s")


@scenario(expect=["threads_stuck_on_disk"], forbid=["frozen"])
def disk_that_does_not_answer(stage):
    data = stage.folder / "data"
    with open(data, "wb") as file:
        file.write(os.urandom(32 << 20))
        os.fsync(file.fileno())
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    container = stage.container(disk_of=data)
    stage.java("Incident", f"read={data}", container=container)
    with container.slow_disk(bytes_a_second=4096):
        stage.watch(40, until=stage.found)
    data.unlink()
