"""Findings that must name the guilty method, and healthy loads that look like them. outages.py has more."""

from jdks import class_path_of
from real_servers import NETTY, SOURCES, RealServer
from scenario import EACH_JDK, OUTAGES, runtimes, scenario

BY_STACKS = ["event_loop_blocked", "connection_pool_exhausted", "virtual_threads_stuck", "thread_runaway"]
HEALTHY = {"healthy": True, "forbid": [*OUTAGES, *BY_STACKS, "pool_saturated"]}
TWO_CARRIERS = ["-Djdk.virtualThreadScheduler.parallelism=2"]
MANY_FILES = ["prlimit", "--nofile=8192"]


def begin(stage, trouble, cores=None, **how):
    container = stage.container() if cores else None
    stage.java("Places", trouble, container=container, **how)
    if cores:
        container.set_cores(cores)
    stage.watch(3)
    stage.jvm.tell("begin")
    stage.begin()


def check_subject(stage, finding, method, seconds=60):
    """It is found, and for as long as it is watched its subject is one line of that method."""
    stage.watch(seconds, until=stage.found)
    stage.watch(12)
    subjects = {labels.get("subject", "") for moment in stage.moments
                for labels, _ in moment.page.series("finding_info", finding=finding)}
    stage.check([subject.partition(":")[0] for subject in subjects] == [f"Places.{method}"],
                f"the subjects of {finding} were {sorted(subjects)}")


@scenario(expect=["pool_saturated"], forbid=["deadlock"], on=EACH_JDK)
def starved_fork_join_pool(stage):
    begin(stage, "starvedForkJoin", options=["-XX:ActiveProcessorCount=4"])
    check_subject(stage, "pool_saturated", "fetchPrice")


@scenario(expect=["virtual_threads_stuck"], forbid=["deadlock"], alerts=["JvmStuck"], on=runtimes("21-G1"))
def pinned_virtual_threads(stage):
    begin(stage, "pinned", options=TWO_CARRIERS)
    check_subject(stage, "virtual_threads_stuck", "lookUpStock")
    stage.watch(5)


@scenario(expect=["virtual_threads_stuck"], forbid=["deadlock"], on=runtimes("25-G1", "21-G1"))
def virtual_threads_pile_up_on_a_backend(stage):
    begin(stage, "piledUp", options=["-Xmx256m", *TWO_CARRIERS], prefix=MANY_FILES)
    check_subject(stage, "virtual_threads_stuck", "askWarehouse")
    stage.check_said("virtual_threads_stuck", "evidence", "127.0.0.1:")
    stage.check(not stage.watch(15).series("finding", finding="heap_growing"), "they were called a heap leak")


@scenario(expect=["thread_runaway"], on=EACH_JDK, cores=1.1)
def runaway_regex(stage):
    begin(stage, "runawayRegex")
    check_subject(stage, "thread_runaway", "isValidAddress")


@scenario(expect=["thread_runaway", "cpu_throttled"], cores=0.3)
def runaway_regex_under_a_quota(stage):
    begin(stage, "runawayRegex", cores=0.2)
    check_subject(stage, "thread_runaway", "isValidAddress")
    stage.check_said("cpu_throttled", "remedy", "endless loop")


@scenario(**HEALTHY, on=runtimes("25-G1", "21-G1"), cores=0.2)
def many_virtual_threads_idle_or_briefly_blocked(stage):
    begin(stage, "manyVirtualThreads", options=TWO_CARRIERS, prefix=MANY_FILES)
    page = stage.watch(60)
    stage.check((page.value("virtual_threads", state="parked") or 0) > 4500, "they were not counted")


@scenario(healthy=True, may_warn=True, forbid=["deadlock"], on=runtimes("21-G1"))
def briefly_pinned_virtual_threads(stage):
    begin(stage, "pinnedBriefly", options=TWO_CARRIERS)
    stage.watch(50)


@scenario(healthy=True, may_warn=True, forbid=["deadlock"], cores=0.3)
def batch_that_computes_while_it_holds_a_connection(stage):
    libraries = class_path_of("com.zaxxer:HikariCP:6.3.3", "com.h2database:h2:2.3.232")
    container = stage.container()
    stage.java(SOURCES / "Batch.java", container=container, class_path=libraries)
    container.set_cores(0.2)
    stage.watch(50)
    evidence = stage.said_of("connection_pool_exhausted").get("evidence", "")
    stage.check(evidence and "have leaked" not in evidence, f"it said: {evidence}")


@scenario(**HEALTHY, may_warn=True, cores=0.4)
def busy_fork_join_pool(stage):
    """It uses up its quota in one method."""
    begin(stage, "busyForkJoin", cores=0.3, options=["-XX:ActiveProcessorCount=4"])
    stage.watch(60)
    stage.check_said("cpu_throttled", "evidence", "Places.integrate")


@scenario(**HEALTHY, may_warn=True, cores=0.6)
def busy_event_loops(stage):
    server = RealServer(stage, NETTY)
    server.clients.rate = 200
    page = stage.watch(60)
    stage.check(server.clients.outcomes["answered"] > 2000, f"it was not busy: {server.clients.outcomes}")
    stage.check(page.series("thread_activities", activity="idle"), "no stacks were read")
