"""A node full of JVMs, imitated by a procfs of plain files, and a crowd of scrapers."""

import gzip
import re
import shutil
import threading
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import LOOPBACK, ROOT

JVMS = 110  # the most pods that a kubelet takes by default
# They differ from the first word on, since names that share one are taken for one pool.
POOLS = [f"{first}{second}-pool" for first in "abcdef" for second in "abcdefghij"]


def write_jvm(folder, number):
    """An idle JVM with sixty pools, real hsperfdata and a real, detailed GC log."""
    pid = int(folder.name)
    counters = f"/tmp/hsperfdata_app/{pid}"
    (folder / f"root{counters}").parent.mkdir(parents=True)
    shutil.copy(ROOT / "tests/data/hsperfdata/jdk17-g1", folder / f"root{counters}")
    (folder / "root/gc.log").hardlink_to(folder.parent / "gc.log")
    (folder / "cmdline").write_text(f"java\0-Xlog:gc*:file=/gc.log\0Service{number}\0")
    (folder / "status").write_text("Cpus_allowed_list:\t0-3\n")
    (folder / "cgroup").write_text("0::/\n")
    (folder / "maps").write_text("7f00-7f10 r-xp 0 08:01 1 /lib/libjvm.so\n7f10-7f18 rw-s 0 08:01 "
                                 f"{(folder / f'root{counters}').stat().st_ino} {counters}\n")
    names = ["java", "VM Thread", *POOLS]
    for tid, name in enumerate(names, start=pid):
        (folder / f"task/{tid}").mkdir(parents=True)
        (folder / f"task/{tid}/comm").write_text(f"{name}\n")
        (folder / f"task/{tid}/schedstat").write_text("0 0 0\n")
        (folder / f"task/{tid}/stat").write_text(
            f"{tid} ({name}) S 1 1 1 0 -1 0 0 0 0 0 0 0 0 0 20 0 {len(names)} 0 1 1000 0 0 0\n")
    for name in ("stat", "comm"):
        shutil.copy(folder / f"task/{pid}/{name}", folder / name)


def write_procfs(folder):
    (folder / "self").mkdir(parents=True)
    (folder / "self/mountinfo").write_text("")
    shutil.copyfile("/proc/stat", folder / "stat")
    with gzip.open(ROOT / "examples/g1.log.gz") as log:
        (folder / "gc.log").write_bytes(b"".join(log.readlines(100_000)))
    for number in range(JVMS):
        write_jvm(folder / str(1000 + 100 * number), number)
    return folder


def is_read(exporter):
    return exporter.get("/metrics").count("\njvmpulse_gc_heap_after_bytes{") == JVMS


def scrape_at_once(url, count, headers):
    """The size of each answer. None is read until all have begun, so that all are in the server at once."""
    begun = threading.Barrier(count, timeout=120)

    def scrape(_):
        with LOOPBACK.open(urllib.request.Request(url, headers=headers), timeout=120) as response:
            begun.wait()
            return len(response.read())
    with ThreadPoolExecutor(count) as scrapers:
        return list(scrapers.map(scrape, range(count)))


def peak_resident_bytes(pid):
    return int(re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text())[1]) * 1024
