"""Prints the tables of docs/development/performance.md. All cases take about 20 minutes on an idle machine."""

import argparse
import contextlib
import math
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "e2e"))
import load_bench  # noqa: E402
import read_memory_bench  # noqa: E402
import replay_bench  # noqa: E402
from harness import BINARY, Exporter, Jvm, compile_workload  # noqa: E402
from side_by_side import DETAILED_LOG, compare  # noqa: E402


def threads(count, active):
    """Each active thread runs in every tick, and all together use about a fifth of a core."""
    return [f"pool=active:{active}:{0.2 / max(active, 40)}:500", f"pool=idle:{count - active}:0"]


CASES = {
    "idle": ("2,000 threads, 2% active", dict(arguments=threads(2000, 40))),
    "active": ("2,000 threads, all active", dict(arguments=threads(2000, 2000))),
    "gc": ("50 threads, busy GC log", dict(arguments=[*threads(30, 10), "garbage=400"], gc_log=True)),
    "200": ("200 threads, 2% active", dict(arguments=threads(200, 4))),
    "20000": ("20,000 threads, 2% active", dict(arguments=threads(20000, 400))),
    "5jvms": ("5 JVMs of 50 threads", dict(arguments=threads(30, 1), jvms=5)),
    "50jvms": ("50 JVMs of 50 threads", dict(arguments=threads(30, 1), jvms=50)),
}


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def print_head(*cells):
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")


def side_by_side(ours, peer, scale, ratio=True):
    if ours is None:
        return "needs root"
    figures = " / ".join(f"{value * scale:.{0 if value * scale >= 100 else 1 if value * scale >= 1 else 2}f}"
                         for value in (ours, peer))
    return f"{figures} (**{peer / ours:.1f}×**)" if ratio else figures


def print_costs(classes, cases, scrapes):
    print_head("jvmpulse / process-exporter", "CPU, % of a core", "Resident MB", "Kernel MB", "Scrape, ms")
    for title, case in cases:
        ours, peer = compare(classes, scrapes=scrapes, **case)
        print_row(title, side_by_side(ours.cores, peer.cores, 100),
                  side_by_side(ours.resident_bytes, peer.resident_bytes, 1e-6),
                  side_by_side(ours.kernel_bytes, peer.kernel_bytes, 1e-6, ratio=False)
                  + f" ({ours.descriptors} descriptors)",
                  side_by_side(ours.scrape_seconds, peer.scrape_seconds, 1000))


def print_throughput(classes, folder, pairs=12, seconds=4):
    """The JVM wants every core, so what jvmpulse uses is taken from it. The order within pairs alternates."""
    arguments = [f"pool=busy:{os.cpu_count()}:1", "pool=idle:2000:0", "garbage=100"]
    with Jvm(classes, *arguments, options=[f"-Xlog:{DETAILED_LOG}:file={folder}/gc.log"]) as jvm:
        def work_rate(watched):
            with Exporter(folder / "log", f"--target.pid={jvm.pid}") if watched else contextlib.nullcontext():
                work, started = jvm.report()["work"], time.monotonic()
                time.sleep(seconds)
                return (jvm.report()["work"] - work) / (time.monotonic() - started)

        work_rate(False)
        orders = [(pair % 2 == 0, pair % 2 == 1) for pair in range(pairs)]
        rates = [{watched: work_rate(watched) for watched in order} for order in orders]
    changes = [100 * (rate[True] / rate[False] - 1) for rate in rates]
    noise = 2 * statistics.stdev(changes) / math.sqrt(pairs)
    print(f"\nThe JVM's throughput while watched: {statistics.mean(changes):+.1f}% ± {noise:.1f}%"
          f" (two standard errors, {pairs} pairs).")


def main():
    names = [*CASES, "load", "memory", "replay", "throughput"]
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("cases", nargs="*", default=names, help=f"any of {', '.join(names)}")
    parser.add_argument("--scrapes", type=int, default=8, help="how many 15 s intervals to measure")
    options = parser.parse_args()
    if unknown := set(options.cases) - set(names):
        parser.error(f"no such case: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as folder:
        classes = compile_workload(Path(folder))
        if cases := [CASES[name] for name in options.cases if name in CASES]:
            print_costs(classes, cases, options.scrapes)
        if "load" in options.cases:
            print_head("Case", "jvmpulse")
            for row in load_bench.rows(Path(folder)):
                print_row(*row)
        if "memory" in options.cases:
            print_head("--read-memory", "Cost")
            for row in read_memory_bench.rows(classes, Path(folder), threads(2000, 40), options.scrapes):
                print_row(*row)
        if "replay" in options.cases:
            print_head("Case", "jvmpulse", "Compared with", "Ratio")
            for row in replay_bench.rows(BINARY):
                print_row(*row)
        if "throughput" in options.cases:
            print_throughput(classes, classes)


if __name__ == "__main__":
    main()
