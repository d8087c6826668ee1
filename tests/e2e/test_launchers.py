"""JVMs that were not started by `java`: through JNI, as jpackage and jsvc do it, and the JDK's own tools."""

import os
import subprocess
from pathlib import Path

import pytest

from harness import Child, wait_for
from jdks import java_of, tool_of
from namespaces import as_first_process, beside


@pytest.fixture(scope="module")
def launcher(tmp_path_factory):
    home = Path(java_of(17)).resolve().parents[1]
    program = tmp_path_factory.mktemp("launcher") / "till"
    subprocess.run(["cc", Path(__file__).with_name("jni_launcher.c"), "-o", program, f"-I{home}/include",
                    f"-I{home}/include/linux", f"-L{home}/lib/server", f"-Wl,-rpath,{home}/lib/server",
                    "-ljvm", "-lpthread"], check=True)
    return program


@pytest.fixture
def launch(cleanup, launcher):
    def start(*options):
        jvm = cleanup(Child([launcher, "-Dspring.application.name=Hunter2"], stdin=subprocess.PIPE,
                            stdout=subprocess.PIPE,
                            env={**os.environ, "OPTIONS": "\n".join(["-Xmx32m", "-XX:+UseG1GC", *options])}))
        assert jvm.process.stdout.readline() == "ready\n"
        return jvm
    return start


def end_first_thread(jvm):
    print(file=jvm.process.stdin, flush=True)
    wait_for(lambda: "zombie" in Path(f"/proc/{jvm.pid}/status").read_text(), "the first thread to end")


def test_options_given_through_jni_count_and_stay_secret(launch, start_exporter):
    jvm = launch("-Dpassword=my Hunter2", "-Dspring.application.name=check out", "-XX:MaxMetaspaceSize=40m")
    exporter = start_exporter(f"--target.pid={jvm.pid}", "--sample.interval=200ms")
    page = exporter.wait_for(lambda page: page.value("resource_utilization_ratio", resource="metaspace")
                             and page.value("target_service_info", target="till", service="check out") == 1,
                             "the metaspace's limit and the service's name")
    assert "Hunter2" not in page.text + exporter.log() + exporter.get("/api/v1/status")


@pytest.mark.parametrize("when", ["before", "while"])
def test_a_jvm_whose_first_thread_has_ended_is_read_in_full(launch, start_exporter, when):
    def states(page):
        return {labels["collector"]: labels["reason"]
                for labels, _ in page.series("collector_state", target="till")}

    def watch():
        return start_exporter(f"--target.pid={jvm.pid}", "--sample.interval=200ms", "--read-memory")

    def is_read_in_full(page):
        return all(page.value(name) for name in ("heap_max_bytes", "process_resident_memory_bytes")) and (
            page.value("deadlocked_threads") == 0 and page.series("accept_queue_connections"))

    jvm = launch()
    exporter = watch()
    usual = states(exporter.wait_for(is_read_in_full, "the whole JVM"))
    end_first_thread(jvm)
    if when == "before":
        exporter = watch()
    else:
        exporter.wait_for_log(r"(?s)watching pid.*watching pid")
    page = exporter.wait_for(is_read_in_full, "the JVM without its first thread")
    assert page.value("heap_max_bytes") == 32 << 20 and page.value("target_exits_total") == 0
    working = {collector for collector, reason in usual.items() if reason == "none"}
    exporter.wait_for(lambda page: all(states(page).get(name) == "none" for name in working),
                      "each collector")
    jvm.process.kill()
    exporter.wait_for(lambda page: page.value("target_exits_total", reason="killed") == 1, "its end")


@pytest.fixture
def own_pids(cleanup):
    """A prefix for commands that see only each other."""
    first = cleanup(Child([*as_first_process(), "sh", "-c", "echo ready && exec cat"], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE))
    assert first.process.stdout.readline() == "ready\n"
    return beside(first)


def test_tools_and_excluded_jvms_are_no_targets(own_pids, cleanup, start_jvm, start_exporter):
    def targets(*flags):
        exporter = start_exporter(*flags, prefix=own_pids)
        page = exporter.wait_for(lambda page: page.series("target_info"), "a target")
        return {labels["target"]: labels["pid"] for labels, _ in page.series("target_info")}

    start_jvm("pool=idle:1:0", prefix=own_pids)
    start_jvm("pool=idle:1:0", options=["-Dsite=private"], prefix=own_pids)
    pid = targets("--target.exclude=site=priv")["Workload"]
    jstat = cleanup(Child([*own_pids, tool_of(17, "jstat"), "-gc", pid, "1s"], stdout=subprocess.PIPE))
    assert "S0C" in jstat.process.stdout.readline()
    assert targets("--target.exclude=site=priv") == {"Workload": pid}
    asked_for = targets("--target.match=^jstat$|^java$", "--target.exclude=site=priv")
    assert asked_for.keys() == {"Workload", "jstat"}
