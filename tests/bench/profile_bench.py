"""How true a CPU profile is, beside async-profiler's of the same seconds, and what it costs the JVM."""

import collections
import math
import random
import re
import resource
import statistics
import subprocess
import time

from harness import ROOT
from jdks import jar_of
from stacks.collapsed import Profile, profile_of
from vm.programs import Program

HEADS = ["A CPU profile at 99 Hz", "Result"]
ASYNC_PROFILER = "tools.profiler:async-profiler:4.6"
EXACT = ["-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints"]
ROOT_METHOD = "java.lang.Thread.run"
SOURCES = ["demo/Workload.java", "tests/e2e/Deadlocks.java", "tests/e2e/vm/Churn.java",
           "tests/e2e/vm/Troubles.java", "tests/e2e/stacks/Busy.java"]


def compile_into(folder, source, class_path="."):
    subprocess.run(["javac", "--release", "8", "-Xlint:-options", "-cp", class_path, "-d", folder,
                    ROOT / source], check=True)


def cpu_of_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def java_methods(stack):
    """Without lambdas' classes, which the two name differently. async-profiler marks how each method ran."""
    return [frame.partition("_[")[0] for frame in stack
            if re.fullmatch(r"[^\[].*\.[^.]+", frame) and "$$Lambda" not in frame]


def shares_of(stacks, pick):
    """In points, of the methods that `pick` takes from each stack."""
    whole, shares = sum(count for _, count in stacks), collections.Counter()
    for methods, count in stacks:
        for method in pick(methods):
            shares[method] += 100 * count / whole
    return shares


def stacks_of_javac(profile, is_java=lambda frame: True):
    return [(java_methods(filter(is_java, stack)), count) for stack, count in profile.stacks.items()
            if stack[0].startswith("[javac")]


def widest_gap(ours, theirs, count):
    gap, method = max((abs(ours[method] - share), method) for method, share in theirs.most_common(count))
    return f"{gap:.1f} points at most, in `{'.'.join(method.split('.')[-2:])}`"


def accuracy_rows(folder, seconds=60, runtime="17-G1"):
    """The JVM is young, so its code is being compiled and replaced all the while."""
    jar = jar_of(ASYNC_PROFILER)
    compile_into(folder, "tests/bench/Compiling.java", jar)
    arguments = ["-proc:none", "-nowarn", "-d", folder / "compiled", *(ROOT / source for source in SOURCES)]
    with Program(f"{folder}:{jar}", runtime, "Compiling", *arguments, options=[*EXACT, "-Xmx512m"]) as jvm:
        profile_of(jvm.pid, "3s")
        # With the same period, one profiler's ticks could keep falling in the other's handler.
        jvm.ask("start,event=cpu,interval=7ms,cstack=vm,threads")
        cpu = cpu_of_children()
        ours = profile_of(jvm.pid, f"{seconds}s")
        cpu = cpu_of_children() - cpu
        jvm.ask(f"stop,collapsed,dot,ann,threads,file={folder}/theirs")
    theirs = Profile((folder / "theirs").read_text())
    both = [stacks_of_javac(ours), stacks_of_javac(theirs, re.compile(r"_\[[ji01]\]$").search)]
    rooted = [shares_of(stacks, set)[ROOT_METHOD] for stacks in both]
    yield (f"javac: of {ours.count('[javac]')} samples, those that reach their root",
           "{:.2f}%; async-profiler's {:.2f}%".format(*rooted))
    # A stack that async-profiler could not finish says nothing of its outer methods. All of ours count.
    both[1] = [(methods, count) for methods, count in both[1] if ROOT_METHOD in methods]
    totals = [shares_of(stacks, set) for stacks in both]
    yield "the ten largest methods' totals differ from async-profiler's by", widest_gap(*totals, 10)
    yield "the hundred largest", widest_gap(*totals, 100)
    tops = [shares_of(stacks, lambda methods: methods[-1:]) for stacks in both]
    yield "the ten largest by their own time", widest_gap(*tops, 10)
    yield "jvmpulse's CPU meanwhile, % of a core", f"{100 * cpu / seconds:.1f}"


def median_and_interval(losses):
    """The median ignores the pairs that a neighbour disturbed. The sign test gives its interval."""
    losses = sorted(losses)
    rank = max(0, math.floor(len(losses) / 2 - 0.98 * math.sqrt(len(losses))) - 1)
    return f"{statistics.median(losses):.2f}% (95% interval: {losses[rank]:.2f} to {losses[-1 - rank]:.2f})"


def cost_rows(folder):
    """A stack as deep as a server's; then the worst case: full copies, and events opened all the time."""
    yield from cost_of_workload(folder, "ordinary", "100 frames, profiles of 2 s", period=2, seconds=200)
    yield from cost_of_workload(folder, "deep", "3,000 frames, profiles of 0.5 s", period=0.5, seconds=100)


def cost_of_workload(folder, workload, title, period, seconds):
    """One busy thread. The machine's speed drifts, so short periods with and without a profile are compared
    in pairs, in random order. A period includes the opening and closing of the events.

    Work for each second on a CPU has the ticks' cost, unless the kernel has CONFIG_IRQ_TIME_ACCOUNTING. Work
    for each second of the clock also has that of waiting for a CPU, so it needs an idle machine."""
    compile_into(folder, "tests/e2e/stacks/Busy.java")
    with Program(folder, "17-G1", "Busy", workload) as jvm:
        def mark():
            return [int(number) for number in jvm.ask("rounds")[0].split()]

        def speeds(is_profiled):
            before = mark()
            if is_profiled:
                assert profile_of(jvm.pid, f"{period}s").count("Busy.descend")
            else:
                time.sleep(period + 0.05)
            rounds, *times = (later - earlier for earlier, later in zip(before, mark()))
            return [rounds / each for each in times]

        time.sleep(3)
        order, losses, end = random.Random(1), [], time.monotonic() + seconds
        while time.monotonic() < end:
            pair = {is_profiled: speeds(is_profiled) for is_profiled in order.sample([False, True], 2)}
            losses.append([100 * (1 - on / off) for on, off in zip(pair[True], pair[False])])
    by_cpu, by_clock = zip(*losses)
    yield f"{title}, {len(losses)} pairs: work lost in a second on a CPU", median_and_interval(by_cpu)
    yield "and in a second of the clock", median_and_interval(by_clock)
