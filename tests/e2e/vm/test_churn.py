"""The reader against threads that come, go and fight over locks while the heap is collected.

JVMPULSE_CHURN_SECONDS=600 JVMPULSE_RUNTIMES=all is the long run. All JVMs run side by side.
"""

import contextlib
import os
import re
import time
from pathlib import Path

import pytest

from programs import Program, compile_programs, runtimes

SECONDS = int(os.environ.get("JVMPULSE_CHURN_SECONDS", 8))
WHOLE_NAMES = {f"churn-{word}-churn-{word}" for word in ("alpha", "bravo", "charlie", "délta", "エコー")}
# The JDK's own threads in Java, which JDK 8 does not name to the kernel, and jvmpulse's own pools.
OTHER_NAMES = {
    "main",
    "Reference Handler",
    "Finalizer",
    "Signal Dispatcher",
    "Service Thread",
    "C1 CompilerThread",
    "C2 CompilerThread",
    "Surrogate Locker Thread (Concurrent GC)",
    "unattributed",
    "other",
    "",
}


def kernel_names(pid):
    names = set()
    for comm in Path(f"/proc/{pid}/task").glob("*/comm"):
        with contextlib.suppress(OSError):
            names.add(comm.read_bytes().decode(errors="replace").strip())
    return names


def is_a_real_name(pool, known):
    if pool.startswith("churn"):
        # A thread that ended before it was read has only the kernel's 15 bytes, in the JVM's own encoding.
        cut = re.fullmatch(r"churn(-[^-]*(-c?h?u?r?n?)?)?", pool) and len(pool.encode()) <= 15
        return pool in WHOLE_NAMES or cut
    return pool in OTHER_NAMES or any(name[:5] == pool[:5] for name in known)


@pytest.mark.timeout(SECONDS + 300)
def test_no_name_lock_or_deadlock_is_invented(cleanup, start_exporter, tmp_path):
    programs = compile_programs(tmp_path, ["Churn"])
    watched = {}
    for runtime in runtimes("25-Z"):
        jvm = cleanup(
            Program(programs, runtime, "Churn", "60", options=["-Xmx48m", "-XX:TieredStopAtLevel=1"])
        )
        exporter = start_exporter("--read-memory", f"--target.pid={jvm.pid}", "--sample.interval=250ms",
                                  "--threads.max-pools=200")
        watched[runtime] = (jvm, exporter, kernel_names(jvm.pid))

    deadline = time.monotonic() + SECONDS
    while time.monotonic() < deadline:
        for runtime, (jvm, exporter, known) in watched.items():
            page = exporter.scrape()
            assert "password" not in page.text, runtime
            assert not page.value("deadlocked_threads") and not page.value(
                "finding", finding="deadlock"
            ), runtime
            locks = [labels for labels, _ in page.series("contended_lock_waiters")]
            pools = {labels["pool"] for labels, _ in page.series("threads")} | {
                lock["holder"] for lock in locks
            }
            if not all(is_a_real_name(pool, known) for pool in pools):
                known |= kernel_names(jvm.pid)
            assert [pool for pool in pools if not is_a_real_name(pool, known)] == [], runtime
            assert all(re.match(r"$|java\.|jdk\.", lock["class"]) for lock in locks), locks
        time.sleep(1)

    for runtime, (jvm, exporter, _) in watched.items():
        page = exporter.wait_for(lambda page: all(page.value("thread_allocated_bytes_total", pool=name)
                                                  for name in WHOLE_NAMES), f"every whole name on {runtime}")
        assert jvm.process.poll() is None and "internal_error" not in exporter.log(), runtime
        # A thread allocates about 70 KB a round, so garbage taken for a counter would show.
        rounds_at_most = 12 * page.value("java_threads_started_total")
        assert page.value("thread_allocated_bytes_total") < rounds_at_most * 100_000 + (32 << 20), runtime
