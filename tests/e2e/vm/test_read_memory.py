"""What the JVM's memory gives, against the JVM's own management beans and jcmd.

JVMPULSE_RUNTIMES=all runs every JDK under every collector; a list such as "17-G1 25-Z" runs those.
"""

import collections
import json
import os
import re
import signal
import subprocess

import pytest

from harness import wait_for
from jdks import tool_of
from namespaces import as_first_process
from programs import Program, compile_programs, eventually, runtimes
from tomcat import WORKERS, Tomcat

STATES = ("runnable", "blocked", "waiting", "timed_waiting")
CODE_SEGMENTS = {
    "Code Cache": "all",
    "CodeCache": "all",
    "CodeHeap 'non-nmethods'": "non_nmethods",
    "CodeHeap 'profiled nmethods'": "profiled",
    "CodeHeap 'non-profiled nmethods'": "non_profiled",
}
# Each of the staged threads is a pool of its own, under its whole name.
EACH_THREAD_A_POOL = "threads: {max-pools: 200, rules: [{match: '^(.*)$', pool: '\\1'}]}"


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    return compile_programs(tmp_path_factory.mktemp("programs"), ["Staged"])


@pytest.fixture
def watch(start_exporter, tmp_path):
    def start(pid, config="{}"):
        (tmp_path / "jvmpulse.yml").write_text(config)
        return start_exporter("--read-memory", f"--target.pid={pid}", "--sample.interval=250ms",
                              f"--config.file={tmp_path}/jvmpulse.yml")
    return start


def evidence_of(exporter, name):
    (target,) = json.loads(exporter.get("/api/v1/status"))["targets"]
    return "".join(finding["evidence"] for finding in target["findings"] if finding["name"] == name)


def is_hidden_by_zgc(page, runtime, collector):
    return runtime.startswith("11-Z") and page.reason(collector) == "objects_moving"


def check_threads(jvm, exporter):
    threads = [row for row in jvm.report()["thread"] if row[0] != "main"]  # it runs while it reports
    page = exporter.scrape()
    for name, state, allocated in threads:
        states = {each: page.value("thread_states", pool=name, state=each) for each in STATES}
        assert states == {each: int(each == state.lower()) for each in STATES}, name
        if int(allocated) > 1 << 20:
            assert page.value("thread_allocated_bytes_total", pool=name) == pytest.approx(
                int(allocated), rel=0.02
            )


def check_deadlocks(jvm, exporter):
    holders = dict(jvm.report()["deadlocked"])
    assert len(holders) == 6
    assert exporter.scrape().value("deadlocked_threads") == len(holders)
    told = re.findall(
        r'"([^"]+)"(?=,? (?:which )?waits for [^"]* held by "([^"]+)")', evidence_of(exporter, "deadlock")
    )
    assert dict(told) == holders


def check_contended_lock(exporter):
    page = exporter.scrape()
    assert page.series("contended_lock_waiters") == [
        ({"target": "Staged", "class": "Staged$Ledger", "holder": "ledger-nightly-closing"}, 5)]
    assert page.value("thread_blocked_seconds_total", pool="ledger-booking-clerk-1")
    assert page.value("thread_blocked_seconds_total", pool="ledger-nightly-closing") == 0


def check_memory(jvm, exporter, runtime):
    report = jvm.report()
    page = exporter.scrape()
    for name, used, committed, most in report["memory"]:
        if segment := CODE_SEGMENTS.get(name):
            assert page.value("code_cache_used_bytes", segment=segment) == pytest.approx(int(used), rel=0.02)
            assert page.value("code_cache_committed_bytes", segment=segment) == int(committed)
            assert page.value("code_cache_max_bytes", segment=segment) == int(most)
    if is_hidden_by_zgc(page, runtime, "vm"):
        assert not page.series("buffer_pool_used_bytes")
        return
    for name, count, used in report["buffers"]:
        if name in ("direct", "mapped"):
            assert page.value("buffer_pool_buffers", pool=name) == int(count) > 0
            assert page.value("buffer_pool_used_bytes", pool=name) == int(used)
    assert page.value("buffer_pool_max_bytes", pool="direct") == 48 << 20


def check_flags(jvm, exporter):
    listing = subprocess.run(
        [tool_of(jvm.version, "jcmd"), "-J-XX:TieredStopAtLevel=1", str(jvm.pid), "VM.flags", "-all"],
        check=True,
        text=True,
        capture_output=True,
    ).stdout
    theirs = dict(re.findall(r"^\s*\w+ (\w+)\s+:?= (\S+)", listing, re.MULTILINE))
    page = exporter.scrape()
    ours = {labels["flag"]: value for labels, value in page.series("jvm_flag")}
    assert {"MaxHeapSize", "UseG1GC", "ParallelGCThreads", "ConcGCThreads", "CICompilerCount"} <= ours.keys()
    for flag, value in ours.items():
        assert value == float({"true": 1, "false": 0}.get(theirs[flag], theirs[flag])), flag
    assert page.value("jvm_processors") == int(jvm.report()["processors"][0][0])


@pytest.mark.parametrize("runtime", runtimes("8-Parallel", "17-Z", "25-G1", "27-G1"))
def test_threads_locks_buffers_and_flags_equal_the_jvms_own(cleanup, programs, watch, runtime):
    # Or else jcmd leaves out the diagnostic flags.
    options = ["-XX:MaxDirectMemorySize=48m", "-XX:+UnlockDiagnosticVMOptions"]
    jvm = cleanup(Program(programs, runtime, "Staged", options=options))
    jvm.ask("gc")  # everything has moved before the first read
    exporter = watch(jvm.pid, EACH_THREAD_A_POOL)
    exporter.wait_for(lambda page: page.series("thread_states"), "the threads' states")
    assert not exporter.scrape().value("deadlocked_threads")
    for command in ("allocate", "rename", "gc", "deadlock"):
        jvm.ask(command)

    eventually(lambda: check_deadlocks(jvm, exporter))
    eventually(lambda: check_threads(jvm, exporter))
    eventually(lambda: check_contended_lock(exporter))
    eventually(lambda: check_memory(jvm, exporter, runtime))
    check_flags(jvm, exporter)


@pytest.mark.parametrize("runtime", runtimes("21-G1"))
def test_whole_names_make_pools_and_executors_show_their_load(cleanup, programs, watch, runtime):
    jvm = cleanup(Program(programs, runtime, "Staged"))
    jvm.ask("gc")
    exporter = watch(jvm.pid)

    def check():
        page = exporter.scrape()
        pools = {labels["pool"]: count for labels, count in page.series("threads")}
        assert sorted(count for pool, count in pools.items() if pool.startswith("elasticsearch")) == [2, 3]
        assert page.value("threads", role="vm", pool="Signal Dispatcher") == 1
        assert page.value("thread_pool_saturation_ratio", pool="ledger-booking-clerk")
        if is_hidden_by_zgc(page, runtime, "executors"):
            assert not page.series("executor_busy_workers")
            return
        load = collections.defaultdict(list)
        for metric in ("busy_workers", "max_workers", "queued_tasks"):
            for labels, value in page.series("executor_" + metric):
                load[labels["pool"]].append(value)
        assert load == {"overloaded-executor": [4, 4, 7], "half-busy-executor": [2, 4, 0]}
        assert page.value("thread_pool_saturation_ratio", pool="overloaded-executor")
        assert page.value("thread_pool_saturation_ratio", pool="half-busy-executor") == 0
    eventually(check)


def test_a_stopped_jvm_in_a_pid_namespace_of_its_own_still_shows_its_deadlocks(cleanup, programs, watch):
    jvm = cleanup(Program(programs, "17-G1", "Staged", prefix=as_first_process()))
    with open(f"/proc/{jvm.pid}/task/{jvm.pid}/children") as children:
        pid = int(children.read())
    jvm.ask("deadlock")
    wait_for(lambda: len(jvm.report()["deadlocked"]) == 6, "the deadlocks")
    os.kill(pid, signal.SIGSTOP)
    watch(pid).wait_for(lambda page: page.value("deadlocked_threads") == 6
                        and page.value("thread_states", pool="ledger-booking-clerk", state="blocked") == 5,
                        "the deadlocks and the blocked clerks")


def test_tomcat_is_saturated_on_a_slow_backend_and_not_when_idle(cleanup, watch, tmp_path):
    tomcat = cleanup(Tomcat(tmp_path / "base", connectors=("", ""), options=["-XX:TieredStopAtLevel=1"]))
    exporter = watch(tomcat.pid)
    page = exporter.wait_for(lambda page: (page.value("executor_max_workers") or 0) >= 2 * WORKERS
                             and page.series("thread_pool_saturation_ratio"), "both connectors' executors")
    assert page.value("thread_pool_saturation_ratio") == 0

    tomcat.get_stuck()
    tomcat.send("/slow", 7)
    page = exporter.wait_for(lambda page: page.value("finding", finding="pool_saturated")
                             and page.value("executor_queued_tasks") == 7, "the finding and the queue")
    (pool,) = [labels["pool"] for labels, share in page.series("thread_pool_saturation_ratio") if share > 0]
    assert page.value("executor_busy_workers", pool=pool) == page.value("threads", pool=pool) == WORKERS
    assert page.value("executor_queued_tasks", pool=pool) == 7
    place = r"200 of 200 threads of \S+ read a socket to 127.0.0.1:\d+, at Shop.doGet:\d+"
    wait_for(lambda: re.search(place, evidence_of(exporter, "pool_saturated")), "the place")

    tomcat.release()
    exporter.wait_for(lambda page: page.value("executor_busy_workers", pool=pool) in range(8), "idle workers")


def test_switched_off_or_without_the_right_the_reason_is_given(start_jvm, start_exporter):
    jvm = start_jvm()
    off = start_exporter("--no-read-memory", f"--target.pid={jvm.pid}")
    page = off.wait_for(lambda page: page.reason("java_threads") == page.reason("vm") == "memory_not_read",
                        "the reason")
    assert not page.series("deadlocked_threads")
    if os.geteuid() != 0:
        pytest.skip("needs root, to run jvmpulse as another user")
    other = start_exporter("--read-memory", f"--target.pid={jvm.pid}",
                           prefix=["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"])
    other.wait_for(lambda page: page.reason("java_threads") in ("other_uid", "yama_forbids"), "the reason")


@pytest.mark.parametrize("runtime", runtimes("11-G1"))
def test_counters_that_are_not_shared_equal_those_of_a_twin_that_shares_them(
    cleanup, programs, watch, runtime
):
    pages = []
    for switch in "-+":
        # With more compilers, each twin would start as many threads as it happens to need.
        options = [f"-XX:{switch}PerfDisableSharedMem", "-Xms128m", "-XX:CICompilerCount=2"]
        jvm = cleanup(Program(programs, runtime, "Staged", options=options))
        jvm.ask("gc")
        pages.append(watch(jvm.pid).wait_for(lambda page: page.value("metaspace_used_bytes"), "the counters"))
    shared, private = pages
    for metric in ("heap_max_bytes", "java_threads_started_total"):
        assert private.series(metric) == shared.series(metric), metric
    if "-Z" in runtime:  # it also collects when it sees fit, so twins differ
        assert private.value("gc_collections_total") >= 3
    else:
        assert private.series("gc_collections_total") == shared.series("gc_collections_total")
    for metric in ("classes_loaded_total", "metaspace_used_bytes"):
        assert private.value(metric) == pytest.approx(shared.value(metric), rel=0.1), metric


def test_a_uid_with_no_passwd_entry_has_counters_too(start_jvm, start_exporter, watch):
    if os.geteuid() != 0:
        pytest.skip("needs root, to run the JVM as another user")
    jvm = start_jvm(prefix=["setpriv", "--reuid=54321", "--regid=54321", "--clear-groups"])
    start_exporter("--no-read-memory", f"--target.pid={jvm.pid}").wait_for(
        lambda page: page.reason("hsperfdata") == "no_passwd_entry", "the reason"
    )
    watch(jvm.pid).wait_for(lambda page: page.value("heap_max_bytes") == 128 << 20, "the heap")
