"""Compares what an exporter tells of a JVM's cgroup with the cgroup's own files."""
import pytest

from node import soon

MEGABYTE = 2**20


def check_cpu(view, cores):
    jvm = view.jvm
    quota, period = map(int, jvm.cgroup_file("cpu.max").split())
    assert quota / period == cores
    view.comes_to(cores, "process_cpu_entitlement_cores")
    view.comes_to(1, "process_cpu_entitlement_info", limit="quota")

    with jvm.burning():
        soon(lambda: jvm.cgroup_table("cpu.stat")["nr_throttled"] > 0)
    view.counts_as(lambda: jvm.cgroup_table("cpu.stat")["nr_throttled"], "cgroup_cpu_throttled_periods_total")
    view.counts_as(lambda: jvm.cgroup_table("cpu.stat")["throttled_usec"] / 1e6,
                   "cgroup_cpu_throttled_seconds_total")
    view.counts_as(lambda: jvm.cgroup_table("cpu.stat")["nr_periods"], "cgroup_cpu_periods_total")
    view.counts_as(lambda: jvm.cgroup_stall_seconds("cpu.pressure"), "cgroup_cpu_pressure_seconds_total",
                   kind="some")


def check_memory(view, limit):
    jvm = view.jvm
    assert int(jvm.cgroup_file("memory.max")) == limit
    view.comes_to(limit, "cgroup_memory_limit_bytes")

    def agrees():
        stat, in_use = jvm.cgroup_table("memory.stat"), int(jvm.cgroup_file("memory.current"))
        assert stat["inactive_file"] > 4 * MEGABYTE, "the working set must differ from the memory in use"
        expected = {"working_set": in_use - stat["inactive_file"], "anonymous": stat["anon"],
                    "page_cache": stat["file"] - stat["shmem"]}
        found = {name: view.total(f"cgroup_memory_{name}_bytes") for name in expected}
        assert found == pytest.approx(expected, abs=MEGABYTE / 4)  # the kernel charges in such batches
        stalled = view.total("cgroup_memory_pressure_seconds_total", kind="some")
        assert stalled == pytest.approx(jvm.cgroup_stall_seconds("memory.pressure"))
        return True
    soon(agrees)
