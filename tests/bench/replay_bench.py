#!/usr/bin/python3
"""Measures `jvmpulse replay` beside `grep -c Pause`, and its time and memory on a log ten times as long.

Usage: replay_bench.py JVMPULSE [MEGABYTES]
"""
import gzip
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLE_LOG = Path(__file__).resolve().parents[2] / "examples" / "g1.log.gz"
ROUNDS = 9


def long_log(megabytes):
    """Yields one JVM's detailed G1 log in pieces: the example's pauses, with rising ids and uptimes."""
    text = gzip.decompress(EXAMPLE_LOG.read_bytes())
    yield text
    # The example lasts under ten seconds, so a number put before each uptime counts tens of seconds.
    template = b"".join(
        re.sub(rb"GC\((\d+)\)", lambda found: b"GC(\0%03d)" % int(found[1]), line.replace(b"][", b"][\0", 1))
        for line in text.splitlines(keepends=True) if b" GC(" in line)
    for repeat in range(1, megabytes * 10**6 // len(template)):
        yield template.replace(b"\0", b"%d" % repeat)


def cpu_seconds(command):
    # grep stops at its first match if it writes to /dev/null.
    with subprocess.Popen(command, stdout=subprocess.PIPE, env={**os.environ, "LC_ALL": "C"}) as process:
        process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise RuntimeError(f"{command} failed")
    return usage.ru_utime + usage.ru_stime


def replay_stream(binary, pieces, prefix=()):
    """Replays `pieces` from standard input. Returns the finished process and its peak resident bytes."""
    command = [*prefix, binary, "replay", "-"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, **pipes) as process:
        for piece in pieces:
            process.stdin.write(piece)
        process.stdin.flush()
        # The peak that wait4 reports would include this script's memory from before exec.
        peak = re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{process.pid}/status").read_text())
        output, errors = process.communicate()
    result = subprocess.CompletedProcess(command, process.returncode, output.decode(), errors.decode())
    return result, int(peak[1]) * 1024


def speed_row(binary, megabytes):
    with tempfile.NamedTemporaryFile(suffix=".log") as log:
        log.writelines(long_log(megabytes))
        log.flush()
        rounds = [(cpu_seconds([binary, "replay", log.name]), cpu_seconds(["grep", "-c", "Pause", log.name]))
                  for _ in range(ROUNDS)]
    replay, grep = (statistics.median(times) for times in zip(*rounds))
    return (f"`replay` of a {megabytes} MB detailed G1 log", f"{replay * 1000:.0f} ms of CPU",
            f"`grep -c Pause`: {grep * 1000:.0f} ms", f"{replay / grep:.1f} times as much")


def growth_row(binary, megabytes):
    def children_cpu_seconds():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    def cost(size):
        before = children_cpu_seconds()
        result, resident = replay_stream(binary, long_log(size))
        result.check_returncode()
        return children_cpu_seconds() - before, resident / 1e6

    (short_cpu, short_peak), (long_cpu, long_peak) = cost(megabytes), cost(10 * megabytes)
    return (f"`replay` of {10 * megabytes} MB from a pipe",
            f"{long_cpu * 1000:.0f} ms of CPU, {long_peak:.1f} MB resident",
            f"of {megabytes} MB: {short_cpu * 1000:.0f} ms, {short_peak:.1f} MB",
            f"{long_cpu / short_cpu:.1f} times the CPU, {long_peak / short_peak:.2f} times the memory")


def rows(binary, megabytes=200):
    """Table rows of (case, jvmpulse, compared with, ratio)."""
    yield speed_row(str(binary), megabytes)
    yield growth_row(str(binary), megabytes)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    for row in rows(sys.argv[1], *map(int, sys.argv[2:])):
        print("|", " | ".join(row), "|")
