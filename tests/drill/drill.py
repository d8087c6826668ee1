"""Stages incidents and healthy loads on real JVMs, and scores what jvmpulse says of them.

Exits with 0 if each incident got its cause, each leak was warned of before half-way with a median error
within 10% there, each outage of a real server was critical within a minute, no healthy load raised an alarm,
and each advised size held.
"""

import argparse
import concurrent.futures
import contextlib
import gzip
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import traceback
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "e2e"))

from harness import ROOT  # noqa: E402
from scenario import find_all  # noqa: E402
from scenarios import varying_load  # noqa: E402
from score import HEADING, Score, row, score_run, summary  # noqa: E402
from stage import Stage, findings  # noqa: E402

SECONDS_BETWEEN_STARTS = 1  # a JVM's start takes a core


def duration(text):
    match = re.fullmatch(r"(\d+)([smh])", text)
    if not match:
        raise argparse.ArgumentTypeError(f"{text} is not a duration such as 90s, 30m or 2h")
    return int(match[1]) * {"s": 1, "m": 60, "h": 3600}[match[2]]


def parse_arguments():
    parser = argparse.ArgumentParser(prog="./dev drill", description=__doc__)
    parser.add_argument("names", nargs="*", help="run those whose name contains one of these")
    parser.add_argument("--quick", action="store_true", help="only the part that CI runs")
    parser.add_argument("--healthy", type=duration, metavar="DURATION",
                        help="only four real servers under a varying load, for a time such as 30m")
    parser.add_argument("--list", action="store_true", help="name the scenarios, and run none")
    parser.add_argument("--cores", type=float, default=0.75 * len(os.sched_getaffinity(0)),
                        help="the CPU that those running side by side may use (default: %(default)s)")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the logs and the pages there")
    parser.add_argument("--beside", type=Path, metavar="BINARY",
                        help="have another build watch too, and say how much later this one finds things")
    return parser.parse_args()


def chosen_runs(arguments):
    scenarios = [varying_load.lasting(arguments.healthy)] if arguments.healthy else find_all()
    runs = {f"{scenario.name}/{runtime}": (scenario, runtime)
            for scenario in scenarios if scenario.quick or not arguments.quick
            for runtime in (scenario.on[:1] if arguments.quick else scenario.on)}
    for word in arguments.names:
        if not any(word in name for name in runs):
            sys.exit(f"No scenario's name contains {word}. See --list.")
    return {name: run for name, run in runs.items() if any(word in name for word in arguments.names or [""])}


def compile_classes(folder):
    sources = [ROOT / "demo" / "Workload.java", *HERE.glob("*.java"), *HERE.glob("scenarios/*.java")]
    subprocess.run(["javac", "--release", "8", "-Xlint:-options", "-d", folder, *sources], check=True)
    return folder


def play(name, stage, keep):
    try:
        with stage:
            stage.scenario.play(stage)
            for finding in findings(stage.page) if keep else ():
                stage.said_of(finding)
        return score_run(name, stage)
    except pytest.skip.Exception as reason:
        return Score(name, "skipped", notes=[reason.msg])
    except Exception:
        return Score(name, "failed", faults=[traceback.format_exc()])
    finally:
        if keep:
            with gzip.open(stage.folder / "pages.prom.gz", "wt") as pages:
                for moment in stage.moments:
                    pages.write(f"# AT {moment.time - stage.began:.1f}\n{moment.page.text}")
            shutil.copytree(stage.folder, keep / stage.folder.name, dirs_exist_ok=True,
                            ignore=shutil.ignore_patterns("*.pipe"))


def play_all(runs, arguments, folder):
    """Yields the scores as they come. Starts whatever fits in the CPU that is left, the hungriest first."""
    classes = compile_classes(folder / "classes")
    waiting = sorted(runs, key=lambda name: -runs[name][0].cores)
    running = {}
    interrupted = threading.Event()
    with concurrent.futures.ThreadPoolExecutor(len(runs)) as threads:
        try:
            while waiting or running:
                left = arguments.cores - sum(running.values())
                fitting = (name for name in waiting if runs[name][0].cores <= left or not running)
                if name := next(fitting, None):
                    waiting.remove(name)
                    stage = Stage(*runs[name], classes, folder / name.replace("/", "-"), interrupted,
                                  arguments.beside)
                    stage.folder.mkdir()
                    running[threads.submit(play, name, stage, arguments.keep)] = stage.scenario.cores
                for future in concurrent.futures.wait(running, SECONDS_BETWEEN_STARTS).done:
                    del running[future]
                    yield future.result()
        finally:
            interrupted.set()


def main():
    arguments = parse_arguments()
    runs = chosen_runs(arguments)
    if arguments.list:
        print("\n".join(runs))
        return 0
    with contextlib.suppress(PermissionError):
        os.nice(-20)  # or the JVMs, which are first in line, would keep it from looking each second
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    scores = []
    print(HEADING, flush=True)
    with tempfile.TemporaryDirectory(prefix="jvmpulse-drill-") as folder:
        os.chmod(folder, 0o755)  # some scenarios run the JVM as another user
        for score in play_all(runs, arguments, Path(folder)):
            print(row(score), flush=True)
            scores.append(score)
    text, passed = summary(scores)
    print(f"\n{text}")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
