"""What only --read-memory can see."""

from scenario import runtimes, scenario
from scenarios.servers import start_tomcat


def watch_memory(stage, seconds):
    stage.start_exporter("--read-memory", f"--target.pid={stage.jvm.pid}")
    return stage.watch(seconds)


def begin_trouble(stage, kind):
    stage.java("Stuck", kind)
    watch_memory(stage, 15)
    stage.jvm.tell("begin")
    stage.begin()


@scenario(expect=["deadlock"], alerts=["JvmDeadlock"], on=runtimes("17-G1", "8-Parallel", "25-Z"))
def deadlock_among_2000_idle_threads(stage):
    begin_trouble(stage, "deadlock")
    stage.check(stage.found(stage.watch(10, until=stage.found)), "the deadlock was not named within 10 s")
    stage.watch(8)


@scenario(expect=["pool_saturated"], forbid=["deadlock"], on=runtimes("17-G1", "25-G1"))
def workers_queue_behind_one_lock(stage):
    begin_trouble(stage, "convoy")
    page = stage.watch(30, until=stage.found)
    stage.check(page.value("contended_lock_waiters") in (14, 15, 16), "the lock's waiters were miscounted")


@scenario(expect=["pool_saturated"], forbid=["deadlock"], alerts=["JvmThreadPoolSaturated"],
          cores=0.3)
def tomcat_on_a_slow_backend(stage):
    tomcat = start_tomcat(stage)
    watch_memory(stage, 3)
    tomcat.get_stuck()
    stage.begin()
    stage.watch(40)


@scenario(healthy=True, forbid=["pool_saturated", "deadlock"], cores=0.3)
def tomcat_idle_after_a_rush(stage):
    tomcat = start_tomcat(stage)
    tomcat.get_stuck()
    tomcat.release()
    watch_memory(stage, 40)
