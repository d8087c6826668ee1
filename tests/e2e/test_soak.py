"""Everything at once: restarts, thread churn, logs cut and deleted, reloads and eight scrapers.

It is short by default. `./dev soak` runs it for ten minutes, and then also checks that memory stays flat.
"""

import collections
import os
import random
import re
import signal
import statistics
import subprocess
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from harness import Jvm, wait_for

SECONDS = float(os.environ.get("JVMPULSE_SOAK_SECONDS", 15))
WARM_AFTER_SECONDS = 180  # by then the windows and the tables of pools have filled


def scrape_until(done, exporter):
    """Checks that each page has no series twice, and that no counter falls within a process's life."""
    highest = collections.defaultdict(dict)
    pages = 0
    while not done.wait(0.5):
        page = exporter.scrape()
        pids = {labels["target"]: labels["pid"] for labels, _ in page.series("target_info")}
        samples = page.samples
        series = {(name, *labels.items()): (pids.get(labels.get("target")), value)
                  for name, labels, value in samples}
        assert len(series) == len(samples)
        for key, (pid, value) in series.items():
            if key[0].endswith(("_total", "_count", "_sum", "_bucket")):
                assert value >= highest[pid].get(key, 0), key
                highest[pid][key] = value
        if pages % 10 == 0:
            subprocess.run(["promtool", "check", "metrics"], input=page.text, text=True, check=True)
        pages += 1
    return pages


def footprint(pid):
    """Resident bytes and open descriptors."""
    resident = re.search(r"VmRSS:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text())
    return int(resident[1]) * 1024, len(os.listdir(f"/proc/{pid}/fd"))


@pytest.mark.timeout(SECONDS + 180)
def test_soak(classes, start_exporter, tmp_path):
    chance = random.Random(1)
    mark = f"-Dsoak={uuid.uuid4().hex}"
    config = tmp_path / "jvmpulse.yml"
    config.write_text("")
    exporter = start_exporter(f"--target.match={mark}", f"--config.file={config}", "--sample.interval=200ms")

    def start(slot):
        log = f"-Xlog:gc*,gc+phases=debug:file={tmp_path}/gc{slot}.log::filecount=4,filesize=64k"
        return Jvm(classes, "pool=worker:4:0.01", "churn=30", "garbage=100", options=[mark, log, "-Xmx64m"])

    def restart(slot):
        jvms[slot].kill()
        jvms[slot] = start(slot)

    def truncate(slot):
        (tmp_path / f"gc{slot}.log").write_bytes(b"")

    def delete(slot):
        (tmp_path / f"gc{slot}.log").unlink(missing_ok=True)

    def reload(_):
        config.write_text(chance.choice(["threads.max-pools: 16", "forecast.alpha: 0.5", "no such: key", ""]))
        exporter.process.send_signal(signal.SIGHUP)

    jvms = [start(slot) for slot in range(3)]
    done = threading.Event()
    events = collections.Counter()
    footprints = []
    with ThreadPoolExecutor(8) as pool:
        try:
            scrapers = [pool.submit(scrape_until, done, exporter) for _ in range(8)]
            started = time.monotonic()
            while time.monotonic() - started < SECONDS and not any(scraper.done() for scraper in scrapers):
                event = [restart, truncate, reload, delete, reload][events.total() % 5]
                event(chance.randrange(2))  # the third JVM lives throughout
                events[event.__name__] += 1
                done.wait(1)
                if time.monotonic() - started > WARM_AFTER_SECONDS:
                    footprints.append(footprint(exporter.pid))
        finally:
            done.set()
            for jvm in jvms:
                jvm.kill()
    print(f"{sum(scraper.result() for scraper in scrapers)} pages, {dict(events)}")

    exporter.wait_for(lambda page: not page.series("target_info"), "the targets to go")
    wait_for(lambda: footprint(exporter.pid)[1] < 20, "their descriptors to be closed")
    assert "A bug in jvmpulse" not in exporter.log()
    assert exporter.stop() == 0
    if quarter := len(footprints) // 4:
        for measure, name in enumerate(["resident bytes", "descriptors"]):
            early, late = (statistics.median(sample[measure] for sample in part)
                           for part in (footprints[:quarter], footprints[-quarter:]))
            print(f"{name}: {early:.0f} early, {late:.0f} late")
            assert late < 1.1 * early
