"""What a container runtime would set up around a JVM: cgroups of its own, on v1 or v2."""

import contextlib
import itertools
import os
from pathlib import Path

from harness import wait_for

MOUNT = Path("/sys/fs/cgroup")
V2 = (MOUNT / "cgroup.controllers").exists()
PERIOD_MICROSECONDS = 100_000
NUMBERS = itertools.count()


def parent_of(controller):
    """On v1 our own cgroup, so that its limits still hold. On v2 a cgroup with processes cannot be one."""
    if V2:
        return MOUNT
    for line in Path("/proc/self/cgroup").read_text().splitlines():
        _, controllers, path = line.split(":", 2)
        own = MOUNT / controller / path.lstrip("/")
        if controller in controllers.split(",") and own.is_dir():
            return own
    return MOUNT / controller


def disk_that_holds(path):
    """Its numbers, such as 8:0. A partition cannot be throttled, but its disk can."""
    number = os.stat(path).st_dev
    device = Path(f"/sys/dev/block/{os.major(number)}:{os.minor(number)}").resolve()
    return ((device.parent if (device / "partition").exists() else device) / "dev").read_text().strip()


class Container:
    """A command that follows `prefix` runs in it, ahead of the machine's other work. Raises OSError."""

    def __init__(self, request=1, cores=None, memory=None, pids=None, freezable=False, disk_of=None):
        self.name = f"jvmpulse-drill-{os.getpid()}-{next(NUMBERS)}"
        self.folders = {}
        with contextlib.ExitStack() as undo:
            undo.push(self)
            self.write("cpu", ("cpu.shares", round(102400 * request)),
                       ("cpu.weight", round(10000 * request)))
            if cores:
                self.set_cores(cores)
            if memory:
                self.write("memory", ("memory.limit_in_bytes", memory), ("memory.max", memory))
                self.write("memory", ("memory.swappiness", 0), ("memory.swap.max", 0))
            if pids:
                self.write("pids", ("pids.max", pids), ("pids.max", pids))
            if freezable:
                self.freeze(False)
            if disk_of:
                self.disk = disk_that_holds(disk_of)
                self.limit_reads(None)
            undo.pop_all()

    def folder(self, controller):
        if controller not in self.folders:
            folder = parent_of(controller) / self.name
            folder.mkdir(exist_ok=True)
            self.folders[controller] = folder
        return self.folders[controller]

    def write(self, controller, on_v1, on_v2):
        file, value = on_v2 if V2 else on_v1
        (self.folder(controller) / file).write_text(str(value))

    @property
    def prefix(self):
        joins = [f"echo $$ > {folder}/cgroup.procs" for folder in set(self.folders.values())]
        return ["sh", "-c", " && ".join([*joins, 'exec "$@"']), "sh"]

    def set_cores(self, cores):
        quota = round(cores * PERIOD_MICROSECONDS)
        self.write("cpu", ("cpu.cfs_quota_us", quota), ("cpu.max", quota))

    def freeze(self, frozen=True):
        state = "FROZEN" if frozen else "THAWED"
        self.write("freezer", ("freezer.state", state), ("cgroup.freeze", int(frozen)))

    @contextlib.contextmanager
    def frozen(self):
        self.freeze()
        try:
            yield
        finally:
            self.freeze(False)  # on v1 not even SIGKILL ends a frozen process

    def limit_reads(self, bytes_a_second):
        self.write("blkio", ("blkio.throttle.read_bps_device", f"{self.disk} {bytes_a_second or 0}"),
                   ("io.max", f"{self.disk} rbps={bytes_a_second or 'max'}"))

    @contextlib.contextmanager
    def slow_disk(self, bytes_a_second):
        self.limit_reads(bytes_a_second)
        try:
            yield
        finally:
            self.limit_reads(None)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for folder in set(self.folders.values()):
            wait_for(lambda: not (folder / "cgroup.procs").read_text(), f"{folder} to empty")
            folder.rmdir()
