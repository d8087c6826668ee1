"""CPU, entitlement and threads of live processes."""

import re
import subprocess
import uuid
from pathlib import Path

import pytest

from harness import Child, wait_for
from vm.programs import eventually

POOLS = ["pool=http-worker:3:0.05", "pool=batch:1:0.25", "pool=db-pool:8:0.01"]
THROTTLED = "cgroup_cpu_throttled_seconds_total"


def test_prometheus_reads_each_pools_cpu_across_a_restart(start_jvm, start_exporter, start_prometheus):
    mark = f"-Dtest={uuid.uuid4().hex}"
    prometheus = start_prometheus(start_exporter(f"--target.match={mark}"))

    def when_prometheus_has(expression):
        return wait_for(lambda: prometheus.query(expression), expression)

    def assert_same_seconds_as(jvm):
        answer = prometheus.query('sum by (pool) (jvmpulse_thread_cpu_seconds_total{target="Workload"})')
        exported = {labels["pool"]: seconds for labels, seconds in answer}
        for pool, seconds in jvm.report()["cpu_seconds"].items():
            assert exported.get(pool) == pytest.approx(seconds, rel=0.05), pool
        assert len(prometheus.query("jvmpulse_target_info")) == 1  # none after a scrape that timed out

    for _ in range(2):
        jvm = start_jvm(*POOLS, options=[mark])
        when_prometheus_has(f'jvmpulse_target_info{{target="Workload", pid="{jvm.pid}", vm="hotspot"}}')
        when_prometheus_has('0.1 < jvmpulse_process_cpu_forecast_cores'
                            '{target="Workload", horizon="5s", estimate="expected"} < 1')
        jvm.rest()
        eventually(lambda: assert_same_seconds_as(jvm))
        jvm.kill()
        when_prometheus_has(
            'absent({target="Workload", __name__!~"jvmpulse_target_(exits_total|last_exit_.*|service_info)"})'
            ' and on() up == 1'
        )


@pytest.mark.quiet
def test_a_quota_binds_and_throttles(cleanup, make_cgroup, start_exporter):
    cgroup = make_cgroup(0.5)
    # At a high priority the quota is what limits it, even on a busy machine.
    (cgroup.path / ("cpu.weight" if cgroup.v2 else "cpu.shares")).write_text("10000")
    busy = cleanup(Child([*cgroup.prefix, "sha256sum", "/dev/zero"]))
    exporter = start_exporter(f"--target.pid={busy.pid}")

    first = exporter.wait_for(lambda page: page.value(THROTTLED), "throttling")
    page = exporter.wait_for(lambda page: (page.value("process_cpu_entitled_seconds_total") or 0) > 2
                             and (page.value("process_cpu_utilization_ratio") or 0) > 0.9
                             and (page.value(THROTTLED) or 0) > first.value(THROTTLED),
                             "4 s, a utilisation over 90%, and more throttling")
    assert page.value("process_cpu_entitlement_cores") == 0.5
    assert page.value("process_cpu_entitlement_info", limit="quota") == 1

    cgroup.set_quota(0.25)
    exporter.wait_for(lambda page: page.value("process_cpu_entitlement_cores") == 0.25, "the new quota")


def test_pools_add_up_to_the_process_while_threads_come_and_go(start_jvm, watch_named):
    jvm = start_jvm("pool=batch:1:0.1", "churn=100")
    a_pool_for_each = {"rules": [{"match": "^(job-.*)$", "pool": r"\1"}]}
    exporter = watch_named({"shop": jvm.pid}, "--sample.interval=200ms", threads=a_pool_for_each)
    page = exporter.wait_for(lambda page: (page.value("thread_sweeps_total") or 0) > 15
                             and page.value("thread_cpu_seconds_total", pool="other"), "too many pools")

    assert len(page.series("thread_cpu_seconds_total")) <= 64 + 4  # `other` of each role
    subprocess.run(["promtool", "check", "metrics"], input=page.text, text=True, check=True)

    # A tick that is held up reads the threads later than the process. Time that is lost would stay lost.
    def add_up():
        page = exporter.scrape()
        of_process = page.value("process_cpu_seconds_total")
        assert of_process and page.value("thread_cpu_seconds_total") == pytest.approx(of_process, abs=0.1)
    eventually(add_up)


@pytest.mark.quiet
def test_with_no_flags_it_finds_a_jvm_that_a_shell_execs_later(cleanup, classes, start_exporter):
    exporter = start_exporter("--sample.interval=50ms")
    script = f"read go; exec java -Dpassword=hunter2 -cp {classes} Workload pool=idle:1:0"
    shell = cleanup(Child(["sh", "-c", script], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL))
    assert not exporter.scrape().series("target_info", pid=str(shell.pid))

    print("go", file=shell.process.stdin, flush=True)
    page = exporter.wait_for(lambda page: page.series("target_info", pid=str(shell.pid)), "the JVM")
    (labels, _), = page.series("target_info", pid=str(shell.pid))
    assert re.fullmatch(r"Workload(-\d+)?", labels["target"])
    assert "hunter2" not in page.text + exporter.log()


def test_threads_are_all_counted_with_few_descriptors(start_jvm, start_exporter):
    jvm = start_jvm("pool=worker:400:0.0005:200")
    exporter = start_exporter(f"--target.pid={jvm.pid}", "--sample.interval=200ms",
                              prefix=["prlimit", "--nofile=256"])
    exporter.wait_for(lambda page: (page.value("thread_cpu_seconds_total", pool="worker") or 0) > 0.5,
                      "some work")
    jvm.rest()

    def agrees(page):
        own = jvm.report()["cpu_seconds"]["worker"]
        return page.value("thread_cpu_seconds_total", pool="worker") == pytest.approx(own, rel=0.01)
    page = exporter.wait_for(agrees, "the JVM's own figure")
    assert page.value("threads", pool="worker") == 400
    assert "failing" not in exporter.log()


def test_the_modes_of_a_process_with_many_threads_add_up_to_the_kernels(start_jvm, start_exporter):
    jvm = start_jvm("pool=idle:1000:0", "pool=worker:2:0.2")
    exporter = start_exporter(f"--target.pid={jvm.pid}", "--sample.interval=100ms")
    exporter.wait_for(lambda page: (page.value("thread_cpu_seconds_total", pool="worker") or 0) > 1,
                      "some work")
    jvm.rest()

    def agrees(page):
        ticks = Path(f"/proc/{jvm.pid}/stat").read_text().split()[13:15]
        modes = [page.value("process_cpu_seconds_total", mode=mode) for mode in ("user", "system")]
        return modes == pytest.approx([int(count) / 100 for count in ticks], abs=0.1)
    page = exporter.wait_for(agrees, "the kernel's own figures")
    assert page.value("process_resident_memory_bytes") > 10e6
    jvm.kill()
    exporter.wait_for(lambda page: not page.series("target_info"), "the target to go")


def test_more_targets_than_descriptors_are_refused_with_a_reason(cleanup, start_exporter):
    sleepers = [cleanup(Child(["sleep", "600"])) for _ in range(60)]
    exporter = start_exporter(*(f"--target.pid={sleeper.pid}" for sleeper in sleepers),
                              prefix=["prlimit", "--nofile=256"])
    exporter.wait_for(lambda page: len(page.series("process_cpu_usage_cores")) == 7
                      and page.reason("discovery") == "too_large", "seven targets, and the reason")
