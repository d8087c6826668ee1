"""A command as the first process of a container: with pids and an hsperfdata folder of its own."""

import functools
import subprocess

import pytest

# A JVM that starts removes the files whose pids it cannot see.
OWN_COUNTERS = 'mkdir -p /tmp/hsperfdata_root && mount -t tmpfs -o mode=755 tmpfs /tmp/hsperfdata_root'


@functools.cache
def as_first_process():
    """A prefix for the command. Skips the test if it cannot be had."""
    prefix = ["unshare", "--pid", "--fork", "--kill-child", "--mount-proc",
              "sh", "-c", OWN_COUNTERS + ' && exec "$@"', "sh"]
    if subprocess.run([*prefix, "true"], stderr=subprocess.DEVNULL).returncode != 0:
        pytest.skip("needs the right to make a pid namespace")
    return prefix


def beside(first):
    """A prefix for a command that joins the one started as `first`, as `kubectl exec` does."""
    return ["nsenter", f"--pid=/proc/{first.pid}/ns/pid_for_children", f"--mount=/proc/{first.pid}/ns/mnt"]
