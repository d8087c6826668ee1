"""What a real JVM holds, against the kernel's own files. tests/drill/ has the leaks."""

import os
import re
from pathlib import Path

import pytest

from vm.programs import eventually

MIB = 1 << 20


def anonymous_bytes(pid):
    return int(re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) * 1024


@pytest.mark.parametrize("touching", ["-XX:-AlwaysPreTouch", "-XX:+AlwaysPreTouch"])
def test_memory_and_descriptors_are_the_kernels_and_the_heap_is_set_apart(
    start_jvm, start_exporter, touching
):
    # Long pauses would make G1 choose a young generation that touches too little of the heap.
    options = ["-Xms128m", "-Xmn80m", touching]
    jvm = start_jvm("garbage=60", options=options, prefix=["prlimit", "--nofile=500"])
    exporter = start_exporter(f"--target.pid={jvm.pid}")
    exporter.wait_for(lambda page: (page.value("process_anonymous_memory_bytes") or 0) > 90 * MIB,
                      "the heap to be touched")
    jvm.rest()

    def agrees(page):
        return (page.value("process_open_fds") == len(os.listdir(f"/proc/{jvm.pid}/fd"))
                and page.value("process_anonymous_memory_bytes") == anonymous_bytes(jvm.pid)
                and page.series("process_outside_heap_bytes"))
    page = exporter.wait_for(agrees, "the figures of a JVM at rest")
    assert page.value("process_max_fds") == 500
    assert page.value("resource_utilization_ratio", resource="file_descriptors") == pytest.approx(
        page.value("process_open_fds") / 500)
    assert 0 < page.value("process_outside_heap_bytes") < 60 * MIB


def test_mappings_and_the_machines_memory_are_the_kernels(start_jvm, start_exporter):
    jvm = start_jvm("pool=idle:1:0")
    exporter = start_exporter(f"--target.pid={jvm.pid}")
    limit = int(Path("/proc/sys/vm/max_map_count").read_text())

    def check():  # both figures move between a tick and our own reading
        page = exporter.scrape()
        mappings = len(Path(f"/proc/{jvm.pid}/maps").read_text().splitlines())
        assert page.value("resource_utilization_ratio", resource="mappings") == pytest.approx(
            mappings / limit, rel=0.1)
        meminfo = Path("/proc/meminfo").read_text()
        kib = {key: int(size) for key, size in re.findall(r"(\w+): +(\d+)", meminfo)}
        available = (kib["MemAvailable"] + kib["SwapFree"]) / (kib["MemTotal"] + kib["SwapTotal"])
        assert page.value("resource_utilization_ratio", resource="machine_memory") == pytest.approx(
            1 - available, abs=0.05)
    eventually(check)


@pytest.mark.skipif(os.getuid() != 0, reason="needs root, to run JVMs as another user")
def test_the_limit_of_threads_counts_all_of_the_users_processes(start_jvm, start_exporter):
    uid = 200_000 + os.getpid()
    as_user = ["prlimit", "--nproc=200", "setpriv", f"--reuid={uid}", f"--regid={uid}", "--clear-groups"]
    jvms = [start_jvm(f"pool=idle:{threads}:0", prefix=as_user, cwd="/") for threads in (1, 80)]
    exporter = start_exporter(f"--target.pid={jvms[0].pid}")

    def agrees(page):
        threads = sum(len(os.listdir(f"/proc/{jvm.pid}/task")) for jvm in jvms)
        return page.value("resource_utilization_ratio", resource="threads") == pytest.approx(threads / 200)
    exporter.wait_for(agrees, "the threads of both JVMs")
