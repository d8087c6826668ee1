"""Runs a command under a seccomp filter that refuses one system call, as old kernels and sandboxes do."""

import ctypes
import os
import struct
import sys

# The newer calls have the same numbers on every architecture.
CALLS = {"pidfd_open": 434, "openat2": 437, "perf_event_open": 298 if os.uname().machine == "x86_64" else 241}


def refusing(call, error):
    """A prefix for the command."""
    return [sys.executable, __file__, str(CALLS[call]), str(error)]


def install_filter(number, error):
    load_number, jump_if_equal, give, with_errno, allow = 0x20, 0x15, 0x06, 0x00050000, 0x7FFF0000
    no_new_privileges, set_seccomp, by_filter = 38, 22, 2
    steps = [(load_number, 0, 0, 0), (jump_if_equal, 0, 1, number), (give, 0, 0, with_errno | error),
             (give, 0, 0, allow)]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    prctl = ctypes.CDLL(None).prctl
    assert prctl(no_new_privileges, *map(ctypes.c_ulong, (1, 0, 0, 0))) == 0
    assert prctl(set_seccomp, ctypes.c_ulong(by_filter), program) == 0


if __name__ == "__main__":
    install_filter(int(sys.argv[1]), int(sys.argv[2]))
    os.execvp(sys.argv[3], sys.argv[3:])
