#!/usr/bin/python3
"""Records the memory images of this folder, each with the JVM's own thread dump. See recorded_jvm.h.

    cmake --build build/release --target record_jvm
    tests/data/stacks/record.py build/release/tests/fuzz/record_jvm

Run it when the reader comes to read something new. For the image of another CPU, add its name and the command
that runs its java:

    tests/data/stacks/record.py RECORDER jdk17-aarch64 qemu-aarch64-static -L ROOT JDK/bin/java
"""

import gzip
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
E2E = HERE.parents[1] / "e2e"
sys.path[:0] = [str(E2E), str(E2E / "stacks")]

from harness import Child  # noqa: E402
from jdks import java_of  # noqa: E402
from thread_print import COMPILING, jcmd, parse_thread_print  # noqa: E402
from vm.programs import compile_programs  # noqa: E402

COLLECTORS = {8: "Parallel", 17: "G1", 27: "Z"}  # a JDK for each layout of compiled code
NATIVE = (8, 27)
# A read takes in what lies beside its goal, such as paths and lines of /etc/passwd.
STRAY_TEXT = re.compile(rb"(file:|/(tmp|home|usr|opt|var)/|[a-z_-]{0,32}:x:)[\w:./%-]*")


def listing(printed):
    """In the form that dump_reader_test.cpp compares."""
    for tid, thread in sorted(printed.items()):
        yield f"{tid} {thread['name']}\n"
        for depth, (type_name, method, line) in enumerate(thread["frames"]):
            locks = "".join(f" {lock:x}" for frame, lock in thread["holds"] if frame == depth)
            yield f"  {type_name}.{method}:{line or 0}{locks}\n"


def record(recorder, classes, name, java):
    version = int(name.removeprefix("jdk").split("-")[0])
    commands = [*(["virtual 2", "virtual_deadlocks"] if version >= 21 else []), "waits", "deadlocks"]
    options = [*COMPILING, "-Xmx64m", f"-XX:+Use{COLLECTORS[version]}GC", "-XX:+StartAttachListener",
               "-Djdk.virtualThreadScheduler.parallelism=4"]
    with Child([*java, *options, "-cp", ".", "Waits"], cwd=classes, env={}, stdin=subprocess.PIPE,
               stdout=subprocess.PIPE) as jvm:
        for command in (*commands, "settle", "collect", "settle"):
            assert jvm.process.stdout.readline() == "end\n"
            print(command, file=jvm.process.stdin, flush=True)
        assert jvm.process.stdout.readline() == "end\n"
        printed = parse_thread_print(jcmd(version, jvm.pid, "Thread.print"))
        memory = subprocess.run([recorder, str(jvm.pid)], check=True, stdout=subprocess.PIPE).stdout
    memory = STRAY_TEXT.sub(lambda text: bytes(len(text[0])), memory)
    image = "".join(listing(printed)).encode() + b"\0" + memory
    (HERE / f"{name}.gz").write_bytes(gzip.compress(image, mtime=0))


def main(recorder, name=None, *java):
    with tempfile.TemporaryDirectory() as classes:
        compile_programs(classes, [E2E / "stacks" / "Waits"])
        jvms = {name: java} if name else {f"jdk{version}-x86_64": [java_of(version)] for version in NATIVE}
        for each, command in jvms.items():
            record(recorder, classes, each, command)


if __name__ == "__main__":
    main(*sys.argv[1:])
