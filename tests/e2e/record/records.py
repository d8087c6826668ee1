"""What the tests of the record share: a process whose findings they control, and ways to read a record."""

import contextlib
import json
import signal
import subprocess

from harness import BINARY, Child, wait_for

FAST = "--sample.interval=100ms"


class Sleeper(Child):
    """A process that has the finding `frozen` while it is stopped."""

    def __init__(self):
        super().__init__(["sleep", "3600"])
        self.flag = f"--target.pid={self.pid}"

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)


def served(exporter):
    """The incidents that a server knows."""
    return json.loads(exporter.get("/api/v1/incidents"))["incidents"]


def stored(folder):
    """Those in a folder's record, read without a server."""
    command = [BINARY, "incidents", f"--storage.path={folder}", "--format=json", "--since=1d"]
    return json.loads(subprocess.check_output(command, timeout=60))["incidents"]


def wait_until_stored(folder, holds, what):
    def incidents_that_hold():
        with contextlib.suppress(subprocess.CalledProcessError):  # the file may be yet to come
            incidents = stored(folder)
            return holds(incidents) and incidents
    return wait_for(incidents_that_hold, what)


def ids(incidents):
    return {incident["id"] for incident in incidents}
