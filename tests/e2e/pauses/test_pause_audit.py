"""A GC log that stops, moves or loses lines while its JVM goes on. Its counters and logs are the oracle."""

import contextlib
import gzip
import os
import signal
import subprocess

import pytest

from gc_oracle import SELDOM_PREEMPTED, logged_pauses, settled_page, wait_for_collections
from harness import wait_for
from jdks import java_of, tool_of

BUSY = ["-Xms128m", "-Xmn5m"]


@pytest.fixture
def watch(start_jvm, start_exporter):
    def start(*options, version=17):
        jvm = start_jvm("garbage=40", java=java_of(version), options=[*BUSY, *options],
                        prefix=SELDOM_PREEMPTED)
        exporter = start_exporter(f"--target.pid={jvm.pid}")
        exporter.wait_for(lambda page: page.value("gc_pause_source_info", source="log") and
                          page.value("gc_pause_seconds_count", kind="young"), "pauses from the log")
        return jvm, exporter
    return start


def seconds_in_logs(folder):
    """Of each pause that any of the JVM's logs there has."""
    logs = [path for name in ("gc.log*", "new.log", "moved") for path in folder.rglob(name)]
    text = subprocess.run(["zcat", "--force", *logs], capture_output=True, text=True, check=True).stdout
    return [seconds for _, seconds in logged_pauses(text)]


def assert_nothing_lost_unannounced(jvm, exporter, folder, least_missing):
    real = sum(jvm.rest()["collections"].values())
    page = settled_page(exporter, lambda page: page.value("gc_collections_total") >= real, "every pause")
    assert page.value("gc_log_losses_total", loss="missing_pause") >= least_missing
    # The log times a pause from further out than the counters do, and the sum is made of both.
    by_counters, logged = page.value("gc_collection_seconds_total"), seconds_in_logs(folder)
    by_log = sum(logged) + by_counters * (1 - len(logged) / real)
    assert 0.9 * by_counters <= page.value("gc_pause_seconds_sum") <= 1.1 * max(by_counters, by_log)
    if least_missing:
        assert page.reason("gc_pauses") == "gc_log_loses_pauses"


def wait_for_source(exporter, source):
    exporter.wait_for(lambda page: page.value("gc_pause_source_info", source=source), f"the source {source}")


@contextlib.contextmanager
def stopped(exporter):
    exporter.process.send_signal(signal.SIGSTOP)
    yield
    exporter.process.send_signal(signal.SIGCONT)


def ring(path):
    return f"-Xlog:gc*:file={path}::filecount=40,filesize=16k"


def test_a_log_that_is_switched_off_and_begun_elsewhere(watch, tmp_path):
    jvm, exporter = watch(f"-Xlog:gc*:file={tmp_path}/gc.log")
    jcmd = [tool_of(17, "jcmd"), str(jvm.pid), "VM.log"]
    subprocess.run([*jcmd, "disable"], check=True, stdout=subprocess.DEVNULL)
    wait_for_source(exporter, "counters")
    subprocess.run([*jcmd, f"output={tmp_path}/new.log", "what=gc*"], check=True, stdout=subprocess.DEVNULL)
    wait_for_source(exporter, "log")
    assert_nothing_lost_unannounced(jvm, exporter, tmp_path, 5)


def test_a_jvm_that_gets_its_first_log_while_it_is_watched(start_jvm, start_exporter, tmp_path):
    jvm = start_jvm("garbage=40", java=java_of(17), options=BUSY)
    exporter = start_exporter(f"--target.pid={jvm.pid}")
    exporter.wait_for(lambda page: page.value("gc_pause_seconds_count"), "pauses from the counters")
    subprocess.run([tool_of(17, "jcmd"), str(jvm.pid), "VM.log", f"output={tmp_path}/gc.log", "what=gc*"],
                   check=True, stdout=subprocess.DEVNULL)
    wait_for_source(exporter, "log")
    exporter.wait_for(lambda page: page.series("g1_phase_seconds_total"), "the log's detail")
    real = sum(jvm.rest()["collections"].values())
    settled_page(exporter, lambda page: page.value("gc_collections_total") >= real, "every pause")


@pytest.fixture
def small_disk(tmp_path):
    folder = tmp_path / "disk"
    folder.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", folder]).returncode != 0:
        pytest.skip("needs the right to mount a tmpfs")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.mark.parametrize("version", [8, 17])
def test_a_log_whose_disk_is_full_for_a_while(small_disk, watch, version):
    options = (
        ["-XX:+PrintGCDetails", f"-Xloggc:{small_disk}/gc.log"]
        if version == 8
        else [f"-Xlog:gc*:file={small_disk}/gc.log"]
    )
    jvm, exporter = watch(*options, version=version)
    with contextlib.suppress(OSError):
        (small_disk / "filler").write_bytes(bytes(4 << 20))
    wait_for_source(exporter, "counters")
    wait_for_collections(jvm, 20)
    (small_disk / "filler").unlink()
    wait_for_collections(jvm, 20)
    assert_nothing_lost_unannounced(jvm, exporter, small_disk, 10)


def test_a_rotated_file_that_is_gzipped_before_it_is_read(watch, tmp_path):
    jvm, exporter = watch(ring(tmp_path / "gc.log"))
    with stopped(exporter):
        before = set(tmp_path.glob("gc.log.*"))
        wait_for(lambda: len(set(tmp_path.glob("gc.log.*")) - before) >= 3, "three rotations")
        unread = sorted(set(tmp_path.glob("gc.log.*")) - before)[1]
        unread.with_name(unread.name + ".gz").write_bytes(gzip.compress(unread.read_bytes()))
        unread.unlink()
    assert_nothing_lost_unannounced(jvm, exporter, tmp_path, 5)


def test_a_log_that_is_moved_just_after_a_rotation(watch, tmp_path):
    jvm, exporter = watch(ring(tmp_path / "gc.log"))
    (tmp_path / "away").mkdir()
    with stopped(exporter):
        before = len(list(tmp_path.glob("gc.log.*")))
        wait_for(
            lambda: len(list(tmp_path.glob("gc.log.*"))) > before and (tmp_path / "gc.log").exists(),
            "a rotation",
        )
        os.rename(tmp_path / "gc.log", tmp_path / "away" / "moved")
        wait_for(lambda: (tmp_path / "gc.log").exists(), "the next rotation")
    wait_for_collections(jvm, 20)
    assert_nothing_lost_unannounced(jvm, exporter, tmp_path, 5)


@pytest.mark.parametrize(
    "options", [["-Xlog:gc*:file={}/gc.log::filecount=2,filesize=16k"], []], ids=["ring", "counters"]
)
def test_a_restart_of_jvmpulse_fakes_no_burst(start_jvm, start_exporter, tmp_path, options):
    jvm = start_jvm("garbage=40", options=[*BUSY, *(option.format(tmp_path) for option in options)])
    first = start_exporter(f"--target.pid={jvm.pid}")
    first.wait_for(lambda page: (page.value("gc_collections_total") or 0) > 100 and
                   page.value("gc_pause_seconds_count"), "the ring to wrap")
    real = sum(jvm.rest()["collections"].values())
    before = first.wait_for(
        lambda page: page.value("gc_collections_total") >= real
        and page.value("gc_pause_seconds_count") + (page.value("gc_pauses_omitted") or 0) >= real,
        "rest",
    )
    first.stop()
    after = start_exporter(f"--target.pid={jvm.pid}").wait_for(
        lambda page: page.series("gc_pause_seconds_count"), "pauses"
    )

    # Nothing has happened meanwhile, so rate() must find no increase: a counter stays, or begins again at 0.
    for name in (
        "gc_pause_seconds_count",
        "gc_pause_seconds_sum",
        "gc_pause_causes_total",
        "gc_allocated_bytes_total",
        "gc_promoted_bytes_total",
        "gc_pause_cpu_seconds_total",
        "g1_phase_seconds_total",
    ):
        for labels, value in after.series(name):
            assert value == 0 or 0 <= value - before.value(name, **labels) < 1e-9, (name, labels)
    assert after.value("gc_pause_seconds_count") + (after.value("gc_pauses_omitted") or 0) == real
