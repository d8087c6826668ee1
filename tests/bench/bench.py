"""Prints the tables of docs/development/performance.md. All cases take about three hours.
The last release is built for comparison, unless JVMPULSE_RELEASED_BINARY names its binary."""

import argparse
import contextlib
import dataclasses
import math
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "e2e"))
import agent_bench  # noqa: E402
import application_text_bench  # noqa: E402
import dump_bench  # noqa: E402
import load_bench  # noqa: E402
import many_jvms_bench  # noqa: E402
import own_cpu_bench  # noqa: E402
import page_bench  # noqa: E402
import profile_bench  # noqa: E402
import read_memory_bench  # noqa: E402
import record_bench  # noqa: E402
import replay_bench  # noqa: E402
import scrape_bench  # noqa: E402
import trace_bench  # noqa: E402
from harness import BINARY, Exporter, Jvm, compile_workload  # noqa: E402
from side_by_side import DETAILED_LOG, RELEASE, compare  # noqa: E402


def threads(count, active):
    """Each active thread runs in every tick, and all together use about a fifth of a core."""
    return [f"pool=active:{active}:{0.2 / max(active, 40)}:500", f"pool=idle:{count - active}:0"]


CASES = {
    "idle": ("2,000 threads, 2% active", dict(arguments=threads(2000, 40))),
    "active": ("2,000 threads, all active", dict(arguments=threads(2000, 2000))),
    "quiet": ("50 threads, quiet", dict(arguments=threads(30, 1))),
    "gc": ("50 threads, busy GC log", dict(arguments=[*threads(30, 10), "garbage=400"], gc_log=True)),
    "nolog": ("50 threads, no log, 5 collections a second",
              dict(arguments=[*threads(30, 10), "garbage=35"], options=["-Xms128m", "-Xmn8m"])),
    "200": ("200 threads, 2% active", dict(arguments=threads(200, 4))),
    "50jvms": ("50 JVMs of 50 threads", dict(arguments=threads(30, 1), jvms=50)),
}


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def print_head(*cells):
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")


def rounded(value):
    return f"{value:.{0 if value >= 100 else 1 if value >= 1 else 2 if value >= 0.1 else 3}f}"


def side_by_side(values, scale=1, ratio=True):
    """Ours comes first, and the peer's last."""
    if values[0] is None:
        return "needs root"
    figures = " / ".join(rounded(value * scale) for value in values)
    return f"{figures} (**{values[-1] / values[0]:.1f}×**)" if ratio else figures


def print_table(heads, rows):
    print_head(*heads)
    for row in rows:
        print_row(*row)


def cost_rows(classes, cases, scrapes):
    for title, case in cases:
        cores, mean_cores, resident, kernel, scrape = zip(
            *map(dataclasses.astuple, compare(classes, scrapes=scrapes, **case))
        )
        yield (title, side_by_side(cores, 100), side_by_side(mean_cores, 100), side_by_side(resident, 1e-6),
               side_by_side(kernel, 1e-6, ratio=False), side_by_side(scrape, 1000))


def print_throughput(classes, folder, pairs=12, seconds=4):
    """The JVM wants every core, so what jvmpulse uses is taken from it. The order within pairs alternates."""
    arguments = [f"pool=busy:{os.cpu_count()}:1", "pool=idle:2000:0", "garbage=100"]
    with Jvm(classes, *arguments, options=[f"-Xlog:{DETAILED_LOG}:file={folder}/gc.log"]) as jvm:
        def work_rate(watched):
            flags = [f"--target.pid={jvm.pid}"]
            with Exporter(folder / "log", *flags) if watched else contextlib.nullcontext():
                work, started = jvm.report()["work"], time.monotonic()
                time.sleep(seconds)
                return (jvm.report()["work"] - work) / (time.monotonic() - started)

        work_rate(False)
        orders = [(pair % 2 == 0, pair % 2 == 1) for pair in range(pairs)]
        rates = [{watched: work_rate(watched) for watched in order} for order in orders]
    changes = [100 * (rate[True] / rate[False] - 1) for rate in rates]
    noise = 2 * statistics.stdev(changes) / math.sqrt(pairs)
    print(
        f"\nThe JVM's throughput while watched: {statistics.mean(changes):+.1f}% ± {noise:.1f}%"
        f" (two standard errors, {pairs} pairs)."
    )


def other_tables(classes, folder, scrapes):
    """Each one's heads, and its rows yet to be measured."""
    beside_agent = agent_bench.rows(classes, folder, threads(200, 4), scrapes)
    return {
        "scrape": (scrape_bench.HEADS, scrape_bench.rows(classes, folder)),
        "agent": (
            ["200 threads", "jvmpulse / the agent"],
            ((title, side_by_side(values)) for title, *values in beside_agent),
        ),
        "memory": (
            ["Reading memory", "Cost"],
            read_memory_bench.rows(classes, folder, threads(2000, 40), scrapes),
        ),
        "500jvms": (
            ["JVMs", "CPU, % of a core", "Resident MB", "Scrape, ms", "Oldest snapshot, s"],
            many_jvms_bench.rows(classes, folder, scrapes),
        ),
        "stdout": (
            ["Log of 10 MB/s", "CPU, % of a core", "Times that of `grep -c`"],
            application_text_bench.rows(folder),
        ),
        "load": (["Case", "jvmpulse"], load_bench.rows(folder)),
        "replay": (["Case", "jvmpulse", "Compared with", "Ratio"], replay_bench.rows(BINARY)),
        "profile": (own_cpu_bench.HEADS, own_cpu_bench.rows(classes, folder, CASES.values(), scrapes)),
        "accuracy": (profile_bench.HEADS, profile_bench.accuracy_rows(folder)),
        "sampling": (profile_bench.HEADS, profile_bench.cost_rows(folder)),
        "stacks": (dump_bench.AGREEMENT_HEADS, dump_bench.agreement_rows(folder)),
        "dump": (dump_bench.COST_HEADS, dump_bench.cost_rows(folder)),
        "trace": (trace_bench.COST_HEADS, trace_bench.cost_rows(folder)),
        "tracing": (trace_bench.HARM_HEADS, trace_bench.harm_rows(folder)),
        "record": (record_bench.HEADS, record_bench.rows(classes, folder)),
        "clicks": (page_bench.CLICK_HEADS, page_bench.click_rows()),
        "tab": (page_bench.MEMORY_HEADS, page_bench.memory_rows()),
    }


def main():
    names = [*CASES, "scrape", "agent", "memory", "500jvms", "stdout", "load", "replay", "profile",
             "accuracy", "sampling", "stacks", "dump", "trace", "tracing", "record", "clicks", "tab",
             "throughput"]
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("cases", nargs="*", default=names, help=f"any of {', '.join(names)}")
    parser.add_argument("--scrapes", type=int, default=40, help="how many 15 s intervals to measure")
    options = parser.parse_args()
    if unknown := set(options.cases) - set(names):
        parser.error(f"no such case: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as folder:
        classes = compile_workload(Path(folder))
        if cases := [CASES[name] for name in options.cases if name in CASES]:
            print_table(
                [
                    f"jvmpulse / {RELEASE} / process-exporter",
                    "CPU, % of a core: median",
                    "and mean",
                    "Resident MB",
                    "Kernel MB",
                    "Scrape, ms",
                ],
                cost_rows(classes, cases, options.scrapes),
            )
        for name, table in other_tables(classes, Path(folder), options.scrapes).items():
            if name in options.cases:
                print_table(*table)
        if "throughput" in options.cases:
            print_throughput(classes, classes)


if __name__ == "__main__":
    main()
