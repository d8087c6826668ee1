"""The usual leaks inside Spring Boot under load. Each must have its holder as the subject before a third of
its time is gone, keep it to the end, and have it named in the exit."""

import re

from real_servers import RealServer, leaky_spring
from scenario import OUTAGES, runtimes, scenario

SPRING_JDKS = runtimes("17-G1", "8-Parallel", "25-G1")


def start_shop(stage, *options):
    server = RealServer(stage, leaky_spring(stage.runtime.jdk),
                        options=["-Xmx128m", "-XX:+ExitOnOutOfMemoryError", *options])
    server.clients.rate = 15
    stage.watch(8)
    return server


def subject_in(page, finding):
    return "".join(labels.get("subject", "") for labels, _ in page.series("finding_info", finding=finding))


def check_holder(stage, finding, holder):
    run = stage.failed - stage.began
    subjects = [((moment.time - stage.began) / run, subject_in(moment.page, finding))
                for moment in stage.moments if moment.time >= stage.began]
    named_at = next((share for share, subject in subjects if holder in subject), 1)
    # Direct memory is judged by its own trend, which needs 29% of the time.
    in_time = 1 / 2 if finding == "direct_memory_running_out" else 1 / 3
    stage.check(named_at < in_time, f"{holder} was the subject only at {named_at:.0%} of the run")
    others = {subject for share, subject in subjects if named_at < share < 0.9 and holder not in subject}
    stage.check(not others, f"later the subject was {others}")
    stage.note(f"named at {named_at:.0%} of {run:.0f} s")


def leak_of(kind, pieces_a_second, holder, resource="heap", options=(), on=SPRING_JDKS):
    finding = "heap_growing" if resource == "heap" else f"{resource}_running_out"

    def play(stage):
        server = start_shop(stage, *options)
        stage.begin()
        server.begin(f"{kind} {pieces_a_second}")
        stage.watch_until_failure(300)
        if not stage.failed:
            return
        check_holder(stage, finding, holder)
        if resource == "direct_memory":  # the JVM outlives that error
            stage.watch(30, until=lambda page: page.series("finding", finding="out_of_memory"))
            stage.check_said("out_of_memory", "subject", holder)
        else:
            stage.jvm.process.wait()
            said = stage.exporter.wait_for_log(r"ended after .*")[0]
            stage.check(re.search(f"held by .*{re.escape(holder)}", said),
                        f"the exit does not name the holder: {said}")

    play.__name__ = kind
    return scenario(expect=[finding], runs_out=resource, on=on, cores=0.14)(play)


STATIC_MAP = leak_of("map", 400, "static shop.Carts.open", on=SPRING_JDKS + runtimes("25-Serial"))
THREAD_LOCAL = leak_of("thread_local", 400, "shop.Audit.trail")
EXECUTORS_QUEUE = leak_of("queue", 400, "shop.Mailer.outbox")
LISTENERS = leak_of("listeners", 400, "shop.PriceFeed.listeners")
HTTP_SESSIONS = leak_of("sessions", 400, "org.apache.catalina.session.ManagerBase.sessions")
CLASS_LOADERS = leak_of("loaders", 6, "static shop.Plugins.loaded", "metaspace", ["-XX:MaxMetaspaceSize=96m"])
DIRECT_BUFFERS = leak_of("buffers", 14, "static shop.Uploads.pending", "direct_memory",
                         ["-XX:MaxDirectMemorySize=64m"], on=SPRING_JDKS[:1])


@scenario(healthy=True, forbid=[*OUTAGES, "heap_growing"], on=runtimes("17-G1", "8-Parallel", "25-Serial"),
          cores=0.14)
def none(stage):
    """With so small a young generation, its cached pages fill the old one."""
    start_shop(stage, "-Xmx64m", "-Xms64m", "-Xmn8m").clients.rate = 30
    stage.note(f"{stage.watch(130).value('heap_traces_total')} traces")
