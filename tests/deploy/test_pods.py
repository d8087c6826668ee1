"""The exporter as the chart runs it, beside a JVM that has mounts, pids and a cgroup of its own."""
import gzip

import pytest

from harness import LOOPBACK
from pod import APP_CORES, MEMORY_LIMIT, NOBODY
from tools import eventually

NAMES = {"service": "shop", "namespace": "sales", "pod": "shop-7d9c6b5f4-x2k8p"}
CPU_AND_THREADS = ["process_cpu_usage_cores", "thread_cpu_seconds_total", "thread_duty_cycle_ratio"]
FROM_THE_JVMS_FILES = ["process_cpu_entitlement_cores", "cgroup_cpu_periods_total", "heap_used_bytes",
                       "gc_pause_seconds_count", "g1_pause_goal_seconds"]


def wait_for_page(exporter, names, check=lambda page: None):
    """Until one page has these metrics and passes the check."""
    def page_is_right():
        page = exporter.scrape()
        assert not [name for name in names if not page.value(name, target="Workload")]
        assert len(page.series("target_info")) == 1
        assert page.value("threads", pool="http-worker") == 4
        check(page)
        return True
    eventually(page_is_right)


def check_limits_and_collectors(page):
    assert page.value("process_cpu_entitlement_cores") == APP_CORES
    assert page.value("cgroup_memory_limit_bytes") == MEMORY_LIMIT
    assert not page.series("collector_state", state="failed")


def test_a_sidecar_reads_everything_and_the_jvms_quota_rather_than_its_own(node):
    def check(page):
        check_limits_and_collectors(page)
        assert page.value("target_service_info", **NAMES) == 1
    with node.add_sidecar() as exporter:
        wait_for_page(exporter, CPU_AND_THREADS + FROM_THE_JVMS_FILES, check)


@pytest.mark.parametrize("uid, gid, reason", [(1000, NOBODY, "other_uid"), (NOBODY, 1000, "other_gid")])
def test_a_sidecar_of_another_user_reads_cpu_and_threads_and_says_why_no_more(node, uid, gid, reason):
    def check(page):
        assert not [name for name in FROM_THE_JVMS_FILES if page.series(name)]
        assert page.reason("entitlement") == "cgroup_not_visible"
        assert page.reason("hsperfdata") == page.reason("gc_pauses") == reason
    with node.add_sidecar(uid, gid) as exporter:
        wait_for_page(exporter, CPU_AND_THREADS, check)


def test_the_daemonset_reads_the_jvm_from_outside_and_names_its_pod(node):
    def check(page):
        check_limits_and_collectors(page)
        assert page.value("target_container_info", pod_uid=node.pod_uid, container_id=node.app_id) == 1
        assert page.value("target_service_info", container="app", **NAMES) == 1
    with node.add_daemonset() as exporter:
        wait_for_page(exporter, CPU_AND_THREADS + FROM_THE_JVMS_FILES, check)


def test_read_memory_works_with_the_rights_that_the_chart_gives_in_either_mode(node):
    for exporter in (node.add_sidecar_that_reads_memory(), node.add_daemonset(readMemory=True)):
        with exporter:
            wait_for_page(exporter, ["thread_states", *FROM_THE_JVMS_FILES])


def test_running_threads_are_sampled_with_the_rights_that_the_chart_gives_in_either_mode(node):
    for exporter in (node.add_sidecar_that_profiles(), node.add_daemonset(profiling={"enabled": True})):
        def profile_names_a_method():
            with LOOPBACK.open(f"{exporter.url}/debug/pprof/profile?seconds=1", timeout=60) as response:
                return b"Workload.java" in gzip.decompress(response.read())
        with exporter:
            wait_for_page(exporter, ["thread_states"])
            eventually(profile_names_a_method)
