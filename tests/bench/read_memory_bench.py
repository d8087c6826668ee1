"""What --read-memory costs jvmpulse, and what it costs the JVM."""

import contextlib
import math
import os
import statistics
import time

from harness import Exporter, Jvm
from side_by_side import SCRAPE_INTERVAL, cpu_seconds, timed_scrape


def cpu_row(classes, folder, arguments, scrapes):
    """Both exporters watch one JVM at once, and are scraped alike. The first interval is for warming up."""
    with contextlib.ExitStack() as stack:
        jvm = stack.enter_context(Jvm(classes, *arguments))
        exporters = [stack.enter_context(Exporter(folder / f"log{len(flags)}", f"--target.pid={jvm.pid}", *flags))
                     for flags in ([], ["--read-memory"])]
        rounds = []
        for _ in range(scrapes + 1):
            time.sleep(SCRAPE_INTERVAL)
            for exporter in exporters:
                timed_scrape(exporter.url)
            rounds.append((time.monotonic(), *(cpu_seconds(exporter.pid) for exporter in exporters)))
        assert exporters[1].scrape().value("thread_states") >= 2000
    seconds, off, on = (last - first for first, last in zip(rounds[0], rounds[-1]))
    return ("CPU on 2,000 threads, 2% active, % of a core",
            f"{100 * on / seconds:.2f} with the flag, {100 * off / seconds:.2f} without (**{on / off:.2f}×**)")


def throughput_row(classes, folder, pairs=12, seconds=4):
    """The JVM wants every core. It is watched in both halves of a pair, whose order alternates."""
    with Jvm(classes, f"pool=busy:{os.cpu_count()}:1", "pool=idle:2000:0", "garbage=100") as jvm:
        def work_rate(reads):
            with Exporter(folder / "log", f"--target.pid={jvm.pid}", *(["--read-memory"] if reads else [])):
                work, started = jvm.report()["work"], time.monotonic()
                time.sleep(seconds)
                return (jvm.report()["work"] - work) / (time.monotonic() - started)

        work_rate(False)
        rates = [{reads: work_rate(reads) for reads in (pair % 2 == 0, pair % 2 == 1)} for pair in range(pairs)]
    changes = [100 * (rate[True] / rate[False] - 1) for rate in rates]
    noise = 2 * statistics.stdev(changes) / math.sqrt(pairs)
    return ("The JVM's throughput with the flag",
            f"{statistics.mean(changes):+.1f}% ± {noise:.1f}% (two standard errors, {pairs} pairs)")


def rows(classes, folder, arguments, scrapes):
    """`arguments` make the workload of 2,000 threads."""
    yield cpu_row(classes, folder, arguments, scrapes)
    yield throughput_row(classes, folder)
