"""Pauses of a JVM with no GC log that jvmpulse can see. JVMPULSE_EVERY_JDK=1 runs every JDK."""

import os
import re
import subprocess
import threading

import pytest

from gc_oracle import SELDOM_PREEMPTED, log_options, logged_pauses, settled_page
from harness import JAVA, Child, wait_for
from jdks import java_of

EVERY = [(version, gc) for version in (8, 11, 17, 21, 25) for gc in ("Serial", "Parallel", "G1", "Z")
         if gc != "Z" or version >= 17]
CASES = EVERY if os.environ.get("JVMPULSE_EVERY_JDK") else [(17, "G1"), (21, "Serial"), (25, "Z")]


class HiddenLog:
    """A log that goes through a pipe, which jvmpulse never reads."""

    def __init__(self, path):
        os.mkfifo(path)
        self.text = ""
        threading.Thread(target=self.drain, args=(path,), daemon=True).start()

    def drain(self, path):
        with open(path) as pipe:
            for line in pipe:
                self.text += line


def told_pauses(exporter, groups=False):
    """The seconds of each pause in the exporter's debug log; for one in a group its mean, or None."""
    pauses = []
    for count, seconds in re.findall(r"Workload: (\d+) \w+ pauses? of ([\d.e-]+) s", exporter.log()):
        pauses += [float(seconds) / int(count) if count == "1" or groups else None] * int(count)
    return pauses


@pytest.mark.quiet
@pytest.mark.parametrize("version, gc", CASES)
def test_count_sum_and_single_pauses_equal_the_jvms_own_log(start_jvm, start_exporter, tmp_path, version, gc):
    log = HiddenLog(tmp_path / "pipe")
    # About 8 collections a second.
    heap = ["-Xmx256m", "-XX:ZCollectionInterval=0.1"] if gc == "Z" else ["-Xms128m", "-Xmn5m"]
    if gc == "Z" and version >= 23:
        heap = ["-Xmx256m", "-XX:ZCollectionIntervalMinor=0.1"]
    jvm = start_jvm("garbage=30", java=java_of(version), prefix=SELDOM_PREEMPTED,
                    options=[f"-XX:+Use{gc}GC", *heap, *log_options(version, tmp_path / "pipe")])
    exporter = start_exporter(f"--target.pid={jvm.pid}", "--log.level=debug", prefix=SELDOM_PREEMPTED)
    exporter.wait_for(lambda page: page.value("gc_pause_forecast_seconds", estimate="upper"), "a forecast")
    settled = exporter.scrape().value("gc_pause_seconds_count")
    exporter.wait_for(lambda page: page.value("gc_pause_seconds_count") > settled + 100, "more pauses", 120)

    def is_counted(title):
        return version > 8 or not re.search("remark|cleanup", title)

    def logged():
        return [seconds for title, seconds in logged_pauses(log.text) if is_counted(title)]

    page = settled_page(exporter, lambda page: True, "the counters' own count")
    count = int(page.value("gc_pause_seconds_count"))
    wait_for(lambda: len(logged()) >= count and len(told_pauses(exporter)) >= count, "both logs")
    if gc != "Z":  # which collects by the clock, and never rests
        jvm.rest()
        page = settled_page(
            exporter, lambda page: page.value("gc_pause_seconds_count") == len(logged()), "the log's count"
        )
    assert page.series("gc_pause_source_info")[0][0]["source"] == "counters"
    assert page.value("gc_pause_seconds_sum") == pytest.approx(
        page.value("gc_collection_seconds_total"), abs=1e-9
    )
    assert page.reason("gc_pauses") == "none"
    allocated = page.value("gc_allocated_bytes_total")
    has_generations = gc == "Z" and version >= 23  # whose counters hide a part of the allocation
    assert allocated is None if has_generations else allocated > 0
    assert page.value("gc_heap_after_bytes") > 0

    # ZGC's come in threes, of which the counters give the mean of two.
    means = told_pauses(exporter, groups=gc == "Z")
    pairs = list(zip(means, logged()))[int(settled):count]
    close = sum(told is not None and abs(told - real) <= 0.0002 for told, real in pairs)
    print(f"JDK {version} {gc}: {count} pauses, {close} of {len(pairs)} within 0.2 ms")
    assert close >= 0.95 * len(pairs)


def test_a_jar_with_no_flags_shows_pauses_causes_and_a_scored_forecast(
    cleanup, classes, start_exporter, tmp_path
):
    jar = tmp_path / "shop-1.0.jar"
    subprocess.run(
        ["jar", "--create", f"--file={jar}", "--main-class=Workload", "-C", classes, "."], check=True
    )
    # As on a small machine, where the default heap fills in a moment.
    jvm = cleanup(Child([JAVA, "-XX:MaxRAM=512m", "-jar", jar, "garbage=200"], stdin=subprocess.PIPE,
                        stdout=subprocess.DEVNULL))
    exporter = start_exporter(f"--target.pid={jvm.pid}")
    page = exporter.wait_for(
        lambda page: page.value("forecast_scored_total", series="gc_pause_any")
        and (page.value("gc_pause_seconds_count", target="shop", kind="young") or 0) > 20,
        "a score and twenty young pauses", 150)
    assert {labels["cause"] for labels, _ in page.series("gc_pause_causes_total")} - {"none", "unknown"}
    assert page.value("gc_allocation_forecast_bytes_per_second", estimate="expected") > 0
    assert page.value("mutator_cpu_cores") > 0


@pytest.mark.parametrize("version, gc", [(17, "Shenandoah"), (11, "Z")])
def test_counters_that_cannot_tell_pauses_say_so(start_jvm, start_exporter, version, gc):
    jvm = start_jvm(
        "garbage=20", java=java_of(version), options=["-XX:+UnlockExperimentalVMOptions", f"-XX:+Use{gc}GC"]
    )
    exporter = start_exporter(f"--target.pid={jvm.pid}")
    page = exporter.wait_for(lambda page: page.reason("gc_pauses") == "counters_lack_pauses", "the reason")
    assert page.value("gc_pause_seconds_count") is None
    assert page.value("safepoint_seconds_total") is not None


@pytest.mark.parametrize("gc", ["Serial", "Parallel"])
def test_a_heap_whose_use_is_not_yet_published_is_unknown(start_jvm, start_exporter, gc):
    jvm = start_jvm("pool=idle:1:0", java=java_of(25), options=[f"-XX:+Use{gc}GC", "-Xms128m"])
    page = start_exporter(f"--target.pid={jvm.pid}").wait_for(
        lambda page: page.value("heap_max_bytes"), "the heap"
    )
    assert page.value("gc_collections_total") == 0
    assert page.value("heap_used_bytes") is None
