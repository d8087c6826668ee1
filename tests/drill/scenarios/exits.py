"""A JVM that ends, in each way that jvmpulse tells apart."""

import errno
import signal
import threading
import uuid

from harness import Exporter
from scenario import EACH_JDK, ONE_JDK, runtimes, scenario
from seccomp import refusing

NO_CORE_FILE = ["prlimit", "--core=0"]
# A JVM that starts removes the files of dead ones, which would spoil the evidence of a scenario beside it.
OWN_TMP = [
    "unshare",
    "--mount",
    "sh",
    "-c",
    'mkdir -p /tmp/hsperfdata_root && mount -t tmpfs -o mode=755 tmpfs /tmp/hsperfdata_root && exec "$@"',
    "sh",
]


def exits(page):
    return {labels["reason"]: count for labels, count in page.series("target_exits_total") if count}


def end_it(stage, end):
    """`end` is a signal or a line for Ending.java. The status is fetched at once, as a runtime does."""
    before = exits(stage.watch(30, until=lambda page: page.value("process_start_time_seconds")))
    stage.watch(2)
    threading.Thread(target=stage.jvm.process.wait, daemon=True).start()
    if isinstance(end, str):
        stage.jvm.tell(end)
    else:
        stage.jvm.process.send_signal(end)
    return exits(stage.watch(60, until=lambda page: exits(page) != before))


def ending(name, end, reason, options=(), memory=None, on=EACH_JDK, with_status=True, alerts=()):
    def play(stage):
        container = stage.container(memory=memory)
        stage.java(
            "Ending", options=["-Xmx32m", *options], container=container, prefix=NO_CORE_FILE + OWN_TMP
        )
        if not with_status:
            stage.exporter = stage.enter_context(Exporter(
                stage.folder / "jvmpulse.log", f"--target.pid={stage.jvm.pid}",
                prefix=refusing("pidfd_open", errno.ENOSYS)))
        counted = end_it(stage, end)
        stage.check(counted == {reason: 1}, f"counted {counted}, not one {reason}")
        line = stage.exporter.wait_for_log(r"ended after .*?\. (?=Last findings)")[0]
        stage.note(line.partition("). ")[2])
        stage.watch(3 if alerts else 0)

    play.__name__ = name if with_status else name + "_on_an_old_kernel"
    return scenario(on=on, alerts=alerts)(play)


for with_status in (True, False):
    for each in (
        dict(name="returns", end="return", reason="orderly"),
        dict(name="asked_to_stop", end=signal.SIGTERM, reason="orderly"),
        dict(name="killed", end=signal.SIGKILL, reason="killed", options=["-XX:+ExitOnOutOfMemoryError"]),
        dict(name="segfault", end="segv", reason="crash", alerts=["JvmDied"]),
        dict(name="oom_killed", end="native", reason="oom_kill", options=["-XX:MaxDirectMemorySize=1g"],
             memory=128 << 20, on=ONE_JDK, alerts=["JvmOomKilled"]),
        dict(name="uncaught_error", end="heap", reason="out_of_memory_error",
             on=EACH_JDK + runtimes("25-Z")),
        dict(name="exits_on_error", end="heap", reason="out_of_memory_error",
             options=["-XX:+ExitOnOutOfMemoryError"]),
        dict(name="crashes_on_error", end="heap", reason="out_of_memory_error",
             options=["-XX:+CrashOnOutOfMemoryError"], on=ONE_JDK),
        dict(name="kills_itself_on_error", end="heap", reason="out_of_memory_error", on=ONE_JDK,
             options=["-XX:+HeapDumpOnOutOfMemoryError", "-XX:OnOutOfMemoryError=kill -9 %p"]),
    ):
        globals()[f"{each['name']}_{with_status}"] = ending(**each, with_status=with_status)


def restart(stage, end, times):
    """Leaves the last JVM running, and gives the count of the exits."""
    tag = f"-Ddrill={uuid.uuid4().hex}"
    stage.start_exporter(f"--target.match=^\\S*java .*{tag}")
    options = ["-Xmx32m", "-XX:+ExitOnOutOfMemoryError", tag]
    for _ in range(times):
        stage.java("Ending", options=options)
        counted = end_it(stage, end)
    stage.java("Ending", options=options)
    stage.watch(8)
    return counted


@scenario(alerts=["JvmRestartLoop", "JvmDied"])
def out_of_memory_with_restarts(stage):
    counted = restart(stage, "heap", times=3)
    stage.check(counted == {"out_of_memory_error": 3}, f"counted {counted}")


@scenario(healthy=True, forbid=["restart_loop"])
def two_deployments(stage):
    restart(stage, signal.SIGTERM, times=2)
