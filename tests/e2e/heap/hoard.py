"""Hoard.java, running, and `jvmpulse memory` on it."""

import functools
import json
import re
import subprocess
import tempfile
from pathlib import Path

from jdks import own_jdk
from stacks.shop import SECRET, holds_secret, run
from vm.programs import Program

HERE = Path(__file__).parent
MIB = 1 << 20


@functools.cache
def compiled():
    folder = tempfile.TemporaryDirectory()
    headers = own_jdk() / "include"
    subprocess.run(["javac", "-J-XX:TieredStopAtLevel=1", "-source", "8", "-target", "8", "-Xlint:-options",
                    "-d", folder.name, HERE / "Hoard.java"], check=True)
    subprocess.run(["cc", "-shared", "-fPIC", f"-I{headers}", f"-I{headers}/linux", HERE / "hoard.c",
                    "-o", f"{folder.name}/hoard.so"], check=True)
    return folder


def memory_of(*arguments):
    """What the command prints."""
    result = run("memory", *arguments)
    assert result.returncode == 0, result.stderr
    assert not holds_secret(result.stdout) and not holds_secret(result.stderr)
    return result.stdout.decode()


def parts_of(resident):
    return {part["part"]: part["bytes"] for part in resident["parts"]}


class Hoard(Program):
    def __init__(self, runtime="17-G1", options=(), environment=()):
        folder = compiled().name
        super().__init__(folder, runtime, "Hoard", f"{folder}/hoard.so", options=options,
                         prefix=["env", f"HOARD_SECRET={SECRET}", *environment])

    def memory(self, *arguments):
        return json.loads(memory_of(self.pid, "--format=json", *arguments))

    def kernel_count(self, name):
        return 1024 * int(re.search(rf"\n{name}: +(\d+)", self.proc("smaps_rollup"))[1])

    def proc(self, file):
        return Path(f"/proc/{self.pid}/{file}").read_text()
