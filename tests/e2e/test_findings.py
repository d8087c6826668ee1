"""Findings and early warnings, provoked on live JVMs."""

import os
import subprocess

import pytest

from harness import BINARY, JAVA, SHARED, Page

RECORDED = SHARED / "corpus" / "recorded"
CPUS = sorted(os.sched_getaffinity(0))


@pytest.fixture
def first_in_line(make_cgroup):
    """A prefix that puts a JVM before all else on the machine, where that is allowed."""
    try:
        cgroup = make_cgroup(2 * os.cpu_count())
    except pytest.skip.Exception:
        return ()
    cgroup.go_first()
    return cgroup.prefix


@pytest.fixture
def start_under_quota(make_cgroup, start_jvm):
    """Starts a JVM that only its quota holds up."""
    def start(cores, *arguments, **options):
        cgroup = make_cgroup(2)
        jvm = start_jvm(*arguments, prefix=cgroup.prefix, **options)
        cgroup.set_quota(cores)
        cgroup.go_first()  # only now, or it would starve every other test
        return jvm
    return start


@pytest.fixture
def watch(start_exporter):
    return lambda jvm: start_exporter(f"--target.pid={jvm.pid}", "--sample.interval=250ms")


@pytest.fixture
def gc_log(tmp_path):
    return f"-Xlog:gc*:file={tmp_path}/gc.log"


def findings(page):
    return {labels["finding"] for labels, _ in page.series("finding")}


def wait_for_findings(exporter, *names):
    return exporter.wait_for(lambda page: findings(page) >= set(names), " and ".join(names))


@pytest.mark.quiet
def test_a_healthy_jvm_has_none(first_in_line, start_jvm, watch, gc_log):
    exporter = watch(start_jvm(options=[gc_log], prefix=first_in_line))
    seen = set()

    def watched_long_enough(page):
        seen.update(findings(page))
        has_verdict = page.series("all_clear") and page.series("gc_next_collection_seconds")
        return has_verdict and (page.value("process_cpu_entitled_seconds_total") or 0) > 7 * len(CPUS)
    page = exporter.wait_for(watched_long_enough, "seven seconds of samples, and a verdict")

    assert seen == set()
    assert page.value("all_clear") == 1
    assert page.value("heap_exhaustion_seconds") is None
    assert 0 <= page.value("gc_next_collection_seconds") < 10
    covering = page.value("process_cpu_covering_limit_cores", bound="exact")
    assert 0.9 * page.value("process_cpu_usage_cores") <= covering <= len(CPUS)


def test_bursts_are_throttled_although_the_mean_is_low(start_under_quota, watch):
    jvm = start_under_quota(0.2, "pool=burst:1:0.08:1000", options=["-XX:+UseSerialGC"])

    # A slow start may leave the compilers enough work for jit_warmup, which passes.
    page = watch(jvm).wait_for(lambda page: "cpu_throttled" in findings(page)
                               and "jit_warmup" not in findings(page)
                               and (page.value("process_cpu_utilization_ratio") or 1) < 0.7,
                               "cpu_throttled at a low mean")

    assert findings(page) == {"cpu_throttled"}
    assert page.value("process_cpu_covering_limit_cores", bound="lower") > 0


def test_gc_workers_under_a_tight_quota(start_under_quota, watch, gc_log):
    jvm = start_under_quota(0.1, "garbage=500", options=[gc_log, "-XX:ParallelGCThreads=4"])

    wait_for_findings(watch(jvm), "gc_pauses_throttled", "gc_workers_exceed_cores", "cpu_throttled")


@pytest.mark.quiet
def test_neighbours_on_its_cpu(start_jvm, watch):
    on_one_cpu = ["taskset", "--cpu-list", CPUS[0]]
    jvm = start_jvm("pool=worker:1:1", options=["-XX:+UseSerialGC"], prefix=on_one_cpu)
    start_jvm("pool=neighbour:2:1", prefix=on_one_cpu)

    assert findings(wait_for_findings(watch(jvm), "cpu_contended")) == {"cpu_contended"}


@pytest.mark.skipif(len(CPUS) < 2, reason="needs a free core")
@pytest.mark.quiet
def test_a_pinned_thread_is_named_by_its_pool(first_in_line, start_jvm, watch):
    jvm = start_jvm("pool=event-loop:1:1", "pool=idle:4:0", prefix=first_in_line)
    exporter = watch(jvm)

    checked = subprocess.check_output([BINARY, "check", f"--target.pid={jvm.pid}"], text=True)

    # Its loop never leaves one method, so in time it is also a runaway.
    assert findings(wait_for_findings(exporter, "thread_pinned")) - {"thread_runaway"} == {"thread_pinned"}
    assert '"event-loop"' in checked and f"jvmpulse profile {jvm.pid}" in " ".join(checked.split())


@pytest.mark.quiet
def test_a_heap_too_small_for_its_load(first_in_line, start_jvm, watch, gc_log):
    jvm = start_jvm("garbage=600", options=[gc_log, "-Xmx14m", "-XX:+UseSerialGC"], prefix=first_in_line)

    watch(jvm).wait_for(lambda page: "gc_overhead" in findings(page)
                        and (page.value("gc_pause_time_ratio", window="long") or 0) > 0.1,
                        "gc_overhead, with a tenth of the time in pauses")


def test_no_all_clear_while_the_counters_are_hidden(start_jvm, start_exporter):
    jvm = start_jvm("pool=idle:1:0", options=["-XX:+PerfDisableSharedMem"])
    exporter = start_exporter(f"--target.pid={jvm.pid}", "--no-read-memory")

    page = exporter.wait_for(lambda page: page.value("unchecked", reason="hsperfdata_not_shared"), "a reason")

    assert page.value("all_clear") == 0
    assert {"gc_pauses", "heap"} <= {labels["check"] for labels, _ in page.series("unchecked")}


def test_a_log_alone_shows_a_full_heap(classes, tmp_path, gc_log):
    command = [JAVA, "-Xmx32m", "-XX:+UseG1GC", "-XX:+ExitOnOutOfMemoryError", gc_log, "-cp", classes]
    subprocess.run([*command, "Workload", "leak=30"], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)

    log = tmp_path / "gc.log"
    replayed = subprocess.check_output([BINARY, "replay", "--format=prometheus", log], text=True)

    assert "heap_full" in findings(Page(replayed))


@pytest.mark.skipif(not RECORDED.exists(), reason="needs the corpus of recorded logs")
def test_of_the_recorded_logs_only_the_leak_ends_with_a_warning():
    def ends_with_a_warning(log):
        page = Page(subprocess.check_output([BINARY, "replay", "--format=prometheus", log], text=True))
        assert page.value("gc_next_collection_seconds") is not None, log
        return page.value("heap_exhaustion_seconds") is not None

    warned = [log.name for log in RECORDED.glob("*/*.log.gz") if ends_with_a_warning(log)]
    assert warned == ["g1-ramp-detail.log.gz"]
