"""The server under a crowd: its memory with a full node, and its answers among stalled clients."""

import contextlib
import socket
import time
import urllib.parse

import crowd
from harness import Exporter, wait_for


def seconds_of(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def probe_seconds(exporter, silent_clients):
    address = urllib.parse.urlsplit(exporter.url)
    with contextlib.ExitStack() as clients:
        for _ in range(silent_clients):
            clients.enter_context(socket.create_connection((address.hostname, address.port)))
        return seconds_of(lambda: exporter.get("/-/healthy"))


def rows(folder):
    with Exporter(folder / "load.log", f"--path.procfs={crowd.write_procfs(folder / 'proc')}") as exporter:
        wait_for(lambda: crowd.is_read(exporter), "the JVMs")
        for scrapes in (1, 48):
            seconds = seconds_of(lambda: crowd.scrape_at_once(exporter.url + "/metrics", scrapes, {}))
            yield (f"{crowd.JVMS} imitated JVMs, {scrapes} at once",
                   f"{seconds * 1000:.0f} ms, {crowd.peak_resident_bytes(exporter.pid) / 1e6:.0f} MB at most")
        for clients in (0, 48, 150):
            seconds = probe_seconds(exporter, clients)
            yield f"a probe among {clients} silent clients", f"{seconds * 1000:.0f} ms"
        yield "from SIGTERM to the exit", f"{seconds_of(exporter.stop):.1f} s"
