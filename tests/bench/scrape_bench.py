"""How long a scrape takes, beside the last release. Each accepts gzip, and is the first of its snapshot."""

import contextlib
import itertools
import random
import socket
import statistics
import time
import urllib.parse
import uuid

from harness import Exporter, Jvm, wait_for
from many_jvms_bench import SMALL
from side_by_side import RELEASE, released_binary

HEADS = ["JVMs", "Scrapes", "Series", f"jvmpulse / {RELEASE}, median ms", "Ratio"]
SCRAPES = 25
REQUEST = b"GET /metrics HTTP/1.1\r\nHost: localhost\r\nAccept-Encoding: gzip\r\nConnection: close\r\n\r\n"


def scrape_seconds(exporter):
    """Over a bare socket: urllib takes as long as the server, and would flatter the ratio."""
    address = urllib.parse.urlsplit(exporter.url)
    started = time.perf_counter()
    with socket.socket() as client:
        client.connect((address.hostname, address.port))
        client.sendall(REQUEST)
        assert client.recv(1 << 16).startswith(b"HTTP/1.1 200")
        while client.recv(1 << 18):
            pass
    return time.perf_counter() - started


def medians(exporters, gaps):
    """The exporters take turns, half a gap apart, so that neither finds the caches warmed by the other."""
    times = [[] for _ in exporters]
    due = time.monotonic()
    for gap in itertools.islice(gaps, SCRAPES):
        for exporter, own_times in zip(exporters, times):
            due += gap / len(exporters)
            time.sleep(max(0, due - time.monotonic()))
            own_times.append(scrape_seconds(exporter))
    return [statistics.median(each) for each in times]


def rows(classes, folder):
    released = released_binary()
    chance = random.Random(1)
    rhythms = {"at a fixed interval": itertools.repeat(2.13),  # it drifts through the phases of a tick
               "at random times": iter(lambda: chance.uniform(1.1, 6), None)}
    for jvms in (1, 50):
        mark = f"-Dbench={uuid.uuid4().hex}"
        options = [mark, *SMALL] if jvms > 1 else [mark, f"-Xlog:gc*:file={folder}/scraped.log"]
        with contextlib.ExitStack() as stack:
            for _ in range(jvms):
                stack.enter_context(Jvm(classes, "pool=idle:30:0", f"garbage={20 // jvms}", options=options))
            match = f"--target.match=^java .*{mark}"
            exporters = [
                stack.enter_context(Exporter(folder / "ours.log", match)),
                stack.enter_context(Exporter(folder / "old.log", match, "--read-memory", binary=released))]
            for exporter in exporters:
                wait_for(lambda: len(exporter.scrape().series("target_info")) == jvms, "the JVMs")
            for rhythm, gaps in rhythms.items():
                ours, old = medians(exporters, gaps)
                series = " / ".join(str(len(exporter.scrape().samples)) for exporter in exporters)
                yield str(jvms), rhythm, series, f"{1000 * ours:.2f} / {1000 * old:.2f}", f"{ours / old:.2f}"
