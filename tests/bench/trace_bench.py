"""What a trace of the heap costs jvmpulse and the JVM, beside GC.class_histogram.

By itself it takes `cost` or `harm`, and then sizes in GB and shapes, as in `cost 0.8 8 map`."""

import contextlib
import json
import math
import os
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path.append(str(TESTS / "e2e"))
from harness import BINARY, LOOPBACK, Cgroup, Exporter  # noqa: E402
from jdks import tool_of  # noqa: E402
from side_by_side import cpu_seconds  # noqa: E402
from vm.programs import Program, compile_programs  # noqa: E402

COST_HEADS = ["Heap", "CPU, s", "More memory, MB", "Objects read", "Against a full collection",
              "The JVM's RSS, anonymous / files, kB", "Pause of `GC.class_histogram`, s"]
HARM_HEADS = ["While traces follow one another", "Without", "With", "Change"]
# About how many bytes an element takes. See Heaps.java.
SHAPES = {"map": 250, "tree_map": 250, "linked_list": 209, "nested": 190}
# Those of a sidecar in a Guaranteed pod: see helm/jvmpulse/values.yaml.
SIDECAR_CORES, SIDECAR_MEMORY = 0.1, 96 << 20


def start_filled(folder, shape, gigabytes):
    classes = compile_programs(folder, [TESTS / "e2e" / "heap" / "Heaps"])
    size = round(gigabytes * 1300 + 300)
    options = [f"-Xms{size}m", f"-Xmx{size}m", "-Xmn128m", "-XX:MaxTenuringThreshold=1",
               "-XX:+AlwaysPreTouch", f"-Xlog:safepoint:file={folder}/safepoints.log::filecount=0"]
    jvm = Program(classes, "21-G1", "shop.Heaps", options=options)
    jvm.ask(f"{shape} {round(gigabytes * 1e9 / SHAPES[shape])}")
    return jvm


def kilobytes_of(pid, line):
    return int(re.search(rf"{line}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])


def histogram_of(jvm, folder):
    """The bytes that it leaves, and how long the JVM stood still."""
    text = subprocess.run([tool_of(21, "jcmd"), str(jvm.pid), "GC.class_histogram"], check=True,
                          stdout=subprocess.PIPE, text=True).stdout
    rows = re.findall(r"^ *\d+: +\d+ +(\d+) +(\S+)", text, re.MULTILINE)
    pause = re.findall(r'"GC_HeapInspection".*Total: (\d+) ns', (folder / "safepoints.log").read_text())[-1]
    return sum(int(size) for size, name in rows if "Filler" not in name), int(pause) / 1e9


def peak_of(*arguments):
    """jvmpulse's output, and its peak size in MB. A child of Python would inherit Python's peak."""
    result = subprocess.run(["time", "--format=%M", BINARY, *arguments], capture_output=True, check=True)
    return result.stdout, int(result.stderr.split()[-1]) * 1024 / 1e6


def cost_rows(folder, sizes=(0.8, 8), shapes=("map", "tree_map", "linked_list")):
    """Memory is compared with that of a thread dump, which opens the same JVM."""
    for gigabytes in sizes:
        for shape in shapes:
            with start_filled(folder, shape, gigabytes) as jvm:
                _, base = peak_of("threads", str(jvm.pid))
                before = {part: kilobytes_of(jvm.pid, part) for part in ("RssAnon", "RssFile")}
                output, peak = peak_of("memory", str(jvm.pid), "--format=json")
                resident = " / ".join(f"{kilobytes_of(jvm.pid, part) - before[part]:+}" for part in before)
                answer = json.loads(output)
                trace = answer["heap"]
                assert trace, answer["heap_reason"]
                live, pause = histogram_of(jvm, folder)
            yield (f"{live / 1e9:.1f} GB, {shape}", f"{trace['cpu_seconds']:.2f}", f"{peak - base:.0f}",
                   f"{trace['coverage']:.1%}", f"{trace['bytes'] / live - 1:+.1%}", resident,
                   f"{pause:.1f}")


@contextlib.contextmanager
def tracing_without_rest(jvm, folder, traces):
    """An exporter under a sidecar's limits and on a core of its own, asked for one trace after another.
    It will be stopped for half of the time, and spends the quota of that half while it runs."""
    with (Cgroup(f"jvmpulse-bench-{os.getpid()}", SIDECAR_CORES / 2, SIDECAR_MEMORY) as cgroup,
          Exporter(folder / "log", f"--target.pid={jvm.pid}", prefix=cgroup.prefix) as exporter):
        exporter.wait_for(lambda page: "Heaps" in page.text, "the JVM")
        own, *others = map(str, sorted(os.sched_getaffinity(0)))
        for cores, pid in (own, exporter.pid), (",".join(others), jvm.pid):
            subprocess.run(["taskset", "-apc", cores, str(pid)], check=True, stdout=subprocess.DEVNULL)
        is_over = threading.Event()

        def ask():
            while not is_over.is_set():
                with LOOPBACK.open(f"{exporter.url}/api/v1/memory", timeout=300) as answer:
                    traces.append(json.load(answer)["heap"])
        asker = threading.Thread(target=ask)
        asker.start()
        yield exporter
        is_over.set()
        os.kill(exporter.pid, signal.SIGCONT)
        asker.join()


def change_and_interval(without, beside, block=20):
    """Of the means, in percent. Neighbouring pairs share their noise, so the interval is that of blocks."""
    base = statistics.mean(without)
    changes = [100 * (one - other) / base for one, other in zip(beside, without)]
    blocks = [statistics.mean(changes[start:start + block]) for start in range(0, len(changes), block)]
    return f"{statistics.mean(changes):+.2f}% ± {2 * statistics.stdev(blocks) / math.sqrt(len(blocks)):.2f}"


def harm_rows(folder, gigabytes=0.8, pairs=1500):
    """The JVM has all cores but one. The machine's speed drifts, so tenths of a second are compared in pairs.
    For one of each pair jvmpulse is stopped. More pairs would use up the quota of the route."""
    traces, runs = [], {False: [], True: []}
    with start_filled(folder, "map", gigabytes) as jvm:
        jvm.ask("serve 6000")
        with tracing_without_rest(jvm, folder, traces) as exporter:
            cpu_before, traced_for = cpu_seconds(exporter.pid), 0.0
            for is_traced in (True, False) * pairs:
                os.kill(exporter.pid, signal.SIGCONT if is_traced else signal.SIGSTOP)
                before, began = kilobytes_of(jvm.pid, "VmRSS"), time.monotonic()
                (line,) = jvm.ask("serve 100")
                traced_for += (time.monotonic() - began) * is_traced
                growth = kilobytes_of(jvm.pid, "VmRSS") - before
                runs[is_traced].append((*map(float, line.split()), growth))
            cores = (cpu_seconds(exporter.pid) - cpu_before) / traced_for
        live, pause = histogram_of(jvm, folder)
    yield "Cores that jvmpulse uses", "0", f"{cores:.3f}", ""
    for index, title in enumerate(("Requests a second", "p99 latency, µs")):
        without, beside = ([run[index] for run in runs[is_traced]] for is_traced in (False, True))
        yield (title, f"{statistics.mean(without):,.0f}", f"{statistics.mean(beside):,.0f}",
               change_and_interval(without, beside))
    growths = (statistics.median(run[2] for run in runs[is_traced]) for is_traced in (False, True))
    yield "Median growth of the JVM's RSS, kB", *(f"{growth:.0f}" for growth in growths), ""
    errors = [abs(trace["bytes"] / live - 1) for trace in traces if trace]
    yield "Traces done, and their worst error", "", f"{len(errors)} of {len(traces)}", f"{max(errors):.1%}"
    yield "Pause of `GC.class_histogram`, s", f"{pause:.1f}", "", ""


def main(table="cost", *words):
    shapes = [word for word in words if word in SHAPES]
    sizes = [float(word) for word in words if word not in SHAPES] or [0.8]
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        rows = cost_rows(folder, sizes, shapes or SHAPES) if table == "cost" else harm_rows(folder, sizes[0])
        for row in rows:
            print(*row, sep=" | ", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
