"""Runs jvmpulse, its last release and process-exporter on the same JVMs, and measures what each costs.

The release is told to read memory, as jvmpulse does by default, so that both do the same work.
"""

import contextlib
import json
import os
import re
import socket
import statistics
import subprocess
import tempfile
import time
import urllib.request
import uuid
from dataclasses import dataclass
from pathlib import Path

from harness import LOOPBACK, ROOT, Exporter, Jvm, Server, wait_for

RELEASE = "70b783c"
SCRAPE_INTERVAL = 15
WARMING_SCRAPES = 240  # an hour's
DETAILED_LOG = "gc*,gc+phases=debug,gc+ergo+cset=trace,gc+refine+stats=debug,gc+plab=debug"


@dataclass
class Cost:
    cores: float  # the median from one scrape to the next
    mean_cores: float
    resident_bytes: int
    kernel_bytes: int | None
    scrape_seconds: float


def cpu_seconds(pid):
    return time.clock_gettime(~pid << 3 | 2)  # the process's CPU clock, as clock_getcpuclockid numbers it


def timed_scrape(url):
    started = time.perf_counter()
    request = urllib.request.Request(url + "/metrics", headers={"Accept-Encoding": "gzip"})
    with LOOPBACK.open(request, timeout=120) as response:
        response.read()
    return time.perf_counter() - started


class OwnCgroup:
    """One with no limits, for what `prefix` starts. That is empty without the right to make one."""
    controller = "cpuacct"

    def __enter__(self):
        v1 = Path("/sys/fs/cgroup") / self.controller
        self.path = (v1 if v1.exists() else v1.parent) / f"jvmpulse-bench-{uuid.uuid4().hex}"
        self.prefix = []
        with contextlib.suppress(OSError):
            self.path.mkdir()
            self.prefix = ["sh", "-c", f'echo $$ > {self.path}/cgroup.procs && exec "$@"', "sh"]
        return self

    def __exit__(self, *_):
        if self.prefix:
            wait_for(lambda: not (self.path / "cgroup.procs").read_text(), "the cgroup to empty")
            self.path.rmdir()


class KernelMemory(OwnCgroup):
    """Counts what open descriptors pin."""
    controller = "memory"

    def bytes(self):
        if not self.prefix:
            return None
        if (v1 := self.path / "memory.kmem.usage_in_bytes").exists():
            return int(v1.read_text())
        return int(re.search(r"^slab (\d+)", (self.path / "memory.stat").read_text(), re.MULTILINE)[1])


def resident_bytes(pid):
    return int(re.search(r"VmRSS:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text())[1]) * 1024


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return "127.0.0.1:%d" % probe.getsockname()[1]


def released_binary():
    """The one that JVMPULSE_RELEASED_BINARY names; else it is built from the repository's history, once."""
    if built := os.environ.get("JVMPULSE_RELEASED_BINARY"):
        return Path(built)
    folder = ROOT / "build" / RELEASE
    if not (folder / "build" / "jvmpulse").exists():
        folder.mkdir(parents=True, exist_ok=True)
        source = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=source, cwd=folder, check=True)
        for step in (
            ["-B", "build", "-G", "Ninja", "-DBUILD_TESTING=OFF"],
            ["--build", "build", "-t", "jvmpulse"],
        ):
            subprocess.run(["cmake", *step], cwd=folder, stdout=subprocess.DEVNULL, check=True)
    return folder / "build" / "jvmpulse"


def start_peer(folder, mark, prefix):
    address = free_address()
    rule = {"name": "{{.PID}}", "comm": ["java"], "cmdline": [mark]}
    (folder / "peer.yml").write_text(json.dumps({"process_names": [rule]}))
    flags = ["-gather-smaps=false", f"-config.path={folder}/peer.yml", f"-web.listen-address={address}"]
    peer = Server([*prefix, "prometheus-process-exporter", *flags], folder / "peer.log", "(Listening on)")
    peer.url = "http://" + address
    return peer


def scrape_in_rounds(servers, scrapes, used_seconds=lambda server: cpu_seconds(server.pid)):
    """For each server, (latency, CPU seconds, time) after each scrape. The first is for warming up."""
    due = time.monotonic()
    rounds = []
    for _ in range(scrapes + 1):
        due += SCRAPE_INTERVAL
        time.sleep(max(0, due - time.monotonic()))
        rounds.append(
            [(timed_scrape(server.url), used_seconds(server), time.monotonic()) for server in servers]
        )
    return list(zip(*rounds))


def compare(classes, arguments, scrapes, jvms=1, gc_log=False, options=(), meanwhile=contextlib.nullcontext):
    """The Cost of jvmpulse, of its last release and of the peer. `meanwhile` is given jvmpulse's pid."""
    released = released_binary()
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        mark = f"-Dbench={uuid.uuid4().hex}"
        log = [f"-Xlog:{DETAILED_LOG}:file={folder}/gc.log:time,uptime,level,tags"] if gc_log else []
        for _ in range(jvms):
            alone = stack.enter_context(OwnCgroup())  # as in a container or a unit
            stack.enter_context(Jvm(classes, *arguments, options=[mark, *log, *options], prefix=alone.prefix))
        memories = [stack.enter_context(KernelMemory()) for _ in range(3)]
        match = f"--target.match=^java .*{mark}"
        ours = stack.enter_context(Exporter(folder / "ours.log", match, prefix=memories[0].prefix))
        time.sleep(0.5)  # so that neither finds the caches warmed by the other's tick
        old = stack.enter_context(
            Exporter(folder / "old.log", match, "--read-memory", prefix=memories[1].prefix, binary=released)
        )
        servers = [ours, old, stack.enter_context(start_peer(folder, mark, memories[2].prefix))]
        for _ in range(WARMING_SCRAPES):  # until each HTTP worker has served
            timed_scrape(ours.url)
            timed_scrape(old.url)
        with meanwhile(ours.pid):
            rounds = scrape_in_rounds(servers, scrapes)
        costs = [cost_of(*each) for each in zip(servers, rounds, memories)]
        assert len(ours.scrape().series("target_info")) == jvms and "failing" not in ours.log(), ours.log()
        return costs


def cost_of(server, rounds, memory=None):
    latencies, cpu, times = zip(*rounds)
    cores = [(cpu[turn] - cpu[turn - 1]) / (times[turn] - times[turn - 1]) for turn in range(1, len(rounds))]
    return Cost(cores=statistics.median(cores), mean_cores=statistics.mean(cores),
                resident_bytes=resident_bytes(server.pid),
                kernel_bytes=memory and memory.bytes(), scrape_seconds=statistics.median(latencies[1:]))
