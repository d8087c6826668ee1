"""Shop.java, running: the JVM of the tests of the commands, the routes and the page."""

import contextlib
import functools
import gzip
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import BINARY
from vm.programs import Program

SECRET = "hunter2-s3cr3t-Zq9"
MARKUP = "<img src=x></script>"


@functools.cache
def compiled():
    folder = tempfile.TemporaryDirectory()
    Path(folder.name).chmod(0o755)
    source = Path(__file__).with_name("Shop.java")
    subprocess.run(["javac", "-J-XX:TieredStopAtLevel=1", "-d", folder.name, source], check=True)
    return folder


class Shop(Program):
    def __init__(self, *options):
        super().__init__(
            compiled().name, "21-G1", "Shop", options=options, prefix=["env", f"SHOP_SECRET={SECRET}"]
        )

    @contextlib.contextmanager
    def working(self):
        """With a busy thread. Skips the test where that cannot be sampled."""
        self.ask("work")
        try:
            trial = run("profile", self.pid, "--duration=200ms")
            if b"Stacks of running threads are missing" in trial.stdout or b"perf_event" in trial.stderr:
                pytest.skip("needs the right to call perf_event_open")
            yield
        finally:
            self.ask("rest")


def run(*arguments, prefix=(), stdout=subprocess.PIPE):
    return subprocess.run(
        [*prefix, BINARY, *map(str, arguments)], stdout=stdout, stderr=subprocess.PIPE, timeout=90
    )


def holds_secret(output):
    """As Latin-1, as UTF-16 or in hexadecimal, the ways in which it could leak from a heap."""
    plain = gzip.decompress(output) if output.startswith(b"\x1f\x8b") else output
    part = SECRET[:7]
    return any(
        form in plain for form in (part.encode(), part.encode("utf-16-le"), part.encode().hex().encode())
    )
