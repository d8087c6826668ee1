"""The Java programs of this folder, running."""

import collections
import os
import subprocess
import time
from pathlib import Path

from harness import PATIENCE, Child
from jdks import VERSIONS, java_of

HERE = Path(__file__).parent


def compile_programs(folder, names, class_path="."):
    subprocess.run(["javac", "-J-XX:TieredStopAtLevel=1", "-source", "8", "-target", "8", "-Xlint:-options",
                    "-cp", class_path, "-d", folder, *(HERE / f"{name}.java" for name in names)], check=True)
    return folder


def runtimes(*quick):
    """Those that JVMPULSE_RUNTIMES asks for, or else the `quick` ones."""
    asked = os.environ.get("JVMPULSE_RUNTIMES", "").split()
    if asked != ["all"]:
        return asked or quick
    usual = [f"{version}-{collector}" for version in VERSIONS for collector in ("G1", "Parallel", "Z")]
    return [runtime for runtime in usual if runtime != "8-Z"] + [
        "8-ConcMarkSweep", "11-Serial~UseCompressedOops~UseCompressedClassPointers", "17-Shenandoah",
        "21-Z+ZGenerational", "25-G1+UseCompactObjectHeaders", "25-Shenandoah", "27-Shenandoah",
        "27-G1~UseCompactObjectHeaders"]


def options_of(runtime):
    """The JDK and options of a name such as 17-G1, with switches after + (on) or ~ (off)."""
    version, collector, *switches = runtime.replace("+", "-+").replace("~", "-~").split("-")
    options = ["-Xmx128m", "-XX:+UnlockExperimentalVMOptions", f"-XX:+Use{collector}GC"]
    return int(version), options + [f"-XX:{switch.replace('~', '-')}" for switch in switches]


class Program(Child):
    """One that answers each command with lines of tab-separated fields, and then "end"."""

    def __init__(self, class_path, runtime, *arguments, options=(), prefix=()):
        self.version, own_options = options_of(runtime)
        super().__init__(
            [*prefix, java_of(self.version), *own_options, *options, "-cp", class_path, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        self._answer()

    def _answer(self):
        lines = []
        for line in self.process.stdout:
            if line == "end\n":
                return lines
            lines.append(line)
        raise AssertionError(f"the JVM exited with {self.process.wait()}: {lines}")

    def ask(self, command):
        print(command, file=self.process.stdin, flush=True)
        return self._answer()

    def report(self):
        """The rows of each kind."""
        rows = collections.defaultdict(list)
        for line in self.ask("report"):
            kind, *fields, _ = line.split("\t")
            rows[kind].append(fields)
        return rows


def eventually(check, timeout=PATIENCE):
    """Repeats `check` until its assertions hold, and lets the last failure through if they never do."""
    deadline = time.monotonic() + timeout
    while True:
        try:
            return check()
        except AssertionError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.3)
