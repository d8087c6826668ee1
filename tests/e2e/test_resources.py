"""What a real JVM holds, against the kernel's own files. tests/drill/ has the leaks."""

import os
import re
from pathlib import Path

import pytest

MIB = 1 << 20


def anonymous_bytes(pid):
    return int(re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) * 1024


@pytest.mark.parametrize("touching", ["-XX:-AlwaysPreTouch", "-XX:+AlwaysPreTouch"])
def test_memory_and_descriptors_are_the_kernels_and_the_heap_is_set_apart(
    start_jvm, start_exporter, touching
):
    jvm = start_jvm("garbage=60", options=["-Xms128m", touching], prefix=["prlimit", "--nofile=500"])
    exporter = start_exporter(f"--target.pid={jvm.pid}")
    exporter.wait_for(lambda page: (page.value("process_anonymous_memory_bytes") or 0) > 90 * MIB,
                      "the heap to be touched")
    jvm.rest()

    def agrees(page):
        return (page.value("process_open_fds") == len(os.listdir(f"/proc/{jvm.pid}/fd"))
                and page.value("process_anonymous_memory_bytes") == anonymous_bytes(jvm.pid))
    page = exporter.wait_for(agrees, "the figures of a JVM at rest")
    assert page.value("process_max_fds") == 500
    assert page.value("resource_utilization_ratio", resource="file_descriptors") == pytest.approx(
        page.value("process_open_fds") / 500)
    assert 0 < page.value("process_outside_heap_bytes") < 60 * MIB
