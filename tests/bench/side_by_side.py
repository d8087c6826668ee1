"""Runs jvmpulse and process-exporter on the same JVMs, scrapes both alike, and measures what each costs."""

import contextlib
import json
import os
import re
import socket
import statistics
import tempfile
import time
import urllib.request
import uuid
from dataclasses import dataclass
from pathlib import Path

from harness import LOOPBACK, Exporter, Jvm, Server, wait_for

SCRAPE_INTERVAL = 15
DETAILED_LOG = "gc*,gc+phases=debug,gc+ergo+cset=trace,gc+refine+stats=debug,gc+plab=debug"


@dataclass
class Cost:
    cores: float
    resident_bytes: int
    kernel_bytes: int | None
    descriptors: int
    scrape_seconds: float


def cpu_seconds(pid):
    return time.clock_gettime(~pid << 3 | 2)  # the process's CPU clock, as clock_getcpuclockid numbers it


def timed_scrape(url):
    started = time.perf_counter()
    request = urllib.request.Request(url + "/metrics", headers={"Accept-Encoding": "gzip"})
    with LOOPBACK.open(request, timeout=120) as response:
        response.read()
    return time.perf_counter() - started


class KernelMemory:
    """A memory cgroup, which counts what open descriptors pin. Unknown without the right to make one."""

    def __enter__(self):
        v1 = Path("/sys/fs/cgroup/memory")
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

    def bytes(self):
        if not self.prefix:
            return None
        if (v1 := self.path / "memory.kmem.usage_in_bytes").exists():
            return int(v1.read_text())
        return int(re.search(r"^slab (\d+)", (self.path / "memory.stat").read_text(), re.MULTILINE)[1])


def start_peer(folder, mark, prefix):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = "127.0.0.1:%d" % probe.getsockname()[1]
    rule = {"name": "{{.PID}}", "comm": ["java"], "cmdline": [mark]}
    (folder / "peer.yml").write_text(json.dumps({"process_names": [rule]}))
    flags = ["-gather-smaps=false", f"-config.path={folder}/peer.yml", f"-web.listen-address={address}"]
    peer = Server([*prefix, "prometheus-process-exporter", *flags], folder / "peer.log", "(Listening on)")
    peer.url = "http://" + address
    return peer


def compare(classes, arguments, scrapes, jvms=1, gc_log=False):
    """The Cost of jvmpulse and of the peer, over `scrapes` scrape intervals after one for warming up."""
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        mark = f"-Dbench={uuid.uuid4().hex}"
        log = [f"-Xlog:{DETAILED_LOG}:file={folder}/gc.log:time,uptime,level,tags"] if gc_log else []
        for _ in range(jvms):
            stack.enter_context(Jvm(classes, *arguments, options=[mark, *log]))
        memories = [stack.enter_context(KernelMemory()) for _ in range(2)]
        ours = Exporter(folder / "jvmpulse.log", f"--target.match={mark}", prefix=memories[0].prefix)
        servers = [stack.enter_context(ours)]
        servers.append(stack.enter_context(start_peer(folder, mark, memories[1].prefix)))

        due = time.monotonic()
        rounds = []
        for _ in range(scrapes + 1):
            due += SCRAPE_INTERVAL
            time.sleep(max(0, due - time.monotonic()))
            rounds.append([(timed_scrape(server.url), cpu_seconds(server.pid), time.monotonic())
                           for server in servers])
        assert len(ours.scrape().series("target_info")) == jvms and "failing" not in ours.log(), ours.log()
        return [cost_of(*each) for each in zip(servers, memories, zip(*rounds))]


def cost_of(server, memory, rounds):
    latencies, cpu, times = zip(*rounds)
    resident = re.search(r"VmRSS:\s*(\d+) kB", Path(f"/proc/{server.pid}/status").read_text())
    return Cost(cores=(cpu[-1] - cpu[0]) / (times[-1] - times[0]), resident_bytes=int(resident[1]) * 1024,
                kernel_bytes=memory.bytes(), descriptors=len(os.listdir(f"/proc/{server.pid}/fd")),
                scrape_seconds=statistics.median(latencies[1:]))
