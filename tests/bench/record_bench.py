"""The record: the size of simulated days of busy JVMs, the time of a day's report, and a quiet JVM's writes.

By itself it takes the days, the JVMs and the minutes of the quiet JVM, as in `record_bench.py 14 50 20`. A
part whose first number is 0 is left out. The writes are those of the kernel's own count, in whole pages, so
the folder must be on a disk."""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "e2e"))
from harness import BINARY, Exporter, Jvm, compile_workload  # noqa: E402

HEADS = ["The record", "Measured", "Goal"]
# jvmpulse saves a JVM more often while it is new.
SETTLING_SECONDS = 60


def simulation():
    """The program beside the binary, which is built on request."""
    build = Path(BINARY).parent
    if not (build / "record_simulation").exists():
        subprocess.run(["cmake", "--build", build, "--target", "record_simulation"], check=True,
                       stdout=subprocess.DEVNULL)
    return build / "record_simulation"


def size_rows(folder, days, jvms):
    record = folder / "simulated"
    largest = int(subprocess.check_output([simulation(), record, str(days), str(jvms)]))
    yield f"{days} simulated days of {jvms} busy JVMs", f"{largest / 2**20:.0f} MiB at most", "256 MiB"
    for title, target in (("one of them", ["service-1"]), ("all of them", [])):
        began = time.monotonic()
        command = [BINARY, "report", *target, f"--storage.path={record}", "--since=24h"]
        megabytes = len(subprocess.check_output(command)) / 1e6
        yield f"A day's report of {title}", f"{time.monotonic() - began:.2f} s, {megabytes:.1f} MB", "2 s"


def bytes_written(exporter):
    """Its log goes to a file too, and counts."""
    return int(re.search(r"^write_bytes: (\d+)", Path(f"/proc/{exporter.pid}/io").read_text(), re.M)[1])


def write_rows(classes, folder, minutes):
    with Jvm(classes, "pool=idle:20:0") as jvm, Exporter(folder / "quiet.log", f"--target.pid={jvm.pid}",
                                                         state=folder / "quiet") as exporter:
        time.sleep(SETTLING_SECONDS)
        log = exporter.state / "record.db-wal"
        before, log_before = bytes_written(exporter), log.stat().st_size
        time.sleep(60 * minutes)
        running = bytes_written(exporter) - before
        if " opened. " in exporter.log():
            yield "Writes of a quiet JVM", "unknown: it had a finding; try on an idle machine", "1 MB an hour"
            return
    if not before:
        yield "Writes of a quiet JVM", f"unknown: {folder} is on no disk", "1 MB an hour"
        return
    # A checkpoint comes only every few hours, and writes no more than the log has gained.
    checkpoint = log.stat().st_size - log_before
    hourly = (running + max(0, checkpoint)) / 1e6 * 60 / minutes
    yield f"Writes of a quiet JVM, over {minutes:g} minutes", f"{hourly:.2f} MB an hour", "1 MB an hour"


def rows(classes, folder, days=14, jvms=50, minutes=20):
    if days:
        yield from size_rows(folder, int(days), int(jvms))
    if minutes:
        yield from write_rows(classes, folder, minutes)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for row in (HEADS, *rows(compile_workload(Path(scratch)), Path(scratch), *map(float, sys.argv[1:]))):
            print(*row, sep=" | ", flush=True)
