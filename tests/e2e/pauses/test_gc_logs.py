"""Following live GC logs. JVMPULSE_JAVA picks another JDK, from 8 on."""

import random
import re
import subprocess
import time
import uuid

import pytest

from harness import JAVA, ROOT, wait_for
from jdks import java_of, tool_of

SEEDS = ROOT / "tests" / "fuzz" / "seeds"
LOGS_ONLY = "--target.match=^no such process$"
SMALL_FILES = 64


@pytest.fixture(scope="module")
def rotating_log():
    """The options for a detailed log that rotates every 16 KB."""
    if '"1.8.' in subprocess.run([JAVA, "-version"], capture_output=True, text=True, check=True).stderr:
        return ["-Xloggc:gc.log", "-XX:+PrintGCDetails", "-XX:+UseGCLogFileRotation",
                f"-XX:NumberOfGCLogFiles={SMALL_FILES}", "-XX:GCLogFileSize=16k"]
    return [f"-Xlog:gc*,gc+phases=debug:file=gc.log::filecount={SMALL_FILES},filesize=16k"]


def pauses(page, *kinds):
    return sum(page.value("gc_pause_seconds_count", kind=kind) or 0 for kind in kinds)


def assert_nothing_lost(page):
    assert page.value("gc_log_losses_total") == 0
    assert page.value("gc_log_skipped_bytes_total") == 0


def test_counts_the_jvms_own_pauses_through_rotation_and_a_restart(start_jvm, start_exporter, rotating_log,
                                                                   tmp_path):
    mark = f"-Dtest={uuid.uuid4().hex}"
    exporter = start_exporter(f"--target.match={mark}", "--sample.interval=100ms", "--collector.client_java")
    for least_pauses in (400, 20):
        # Little room and early promotion bring on marking cycles and mixed pauses.
        heap = ["-Xmx32m", "-Xmn4m", "-XX:MaxTenuringThreshold=0", "-XX:InitiatingHeapOccupancyPercent=30"]
        jvm = start_jvm("garbage=200", options=[mark, *heap, *rotating_log], cwd=tmp_path)
        wait_for(lambda: jvm.report()["collections"]["G1 Young Generation"] >= least_pauses, "pauses", 120)
        jvm.rest()

        def agrees_with_the_jvm(page):
            beans = jvm.report()["collections"]
            marking = page.value("gc_collections_total", kind="concurrent")  # JDK 8 does not count them
            return (page.value("target_info", pid=str(jvm.pid), gc="g1")
                    and pauses(page, "young", "mixed") == beans["G1 Young Generation"]
                    and pauses(page, "full") == beans["G1 Old Generation"]
                    and marking in (None, pauses(page, "remark", "cleanup"))
                    and all(page.value("jvm_gc_collection_seconds_count", gc=bean) == count
                            for bean, count in beans.items()))

        page = exporter.wait_for(agrees_with_the_jvm, "the counts to agree")
        print(page.series("target_info"), page.series("gc_pause_seconds_count"), jvm.report()["collections"])
        assert_nothing_lost(page)
        assert page.value("mutator_cpu_cores") > 0
        assert len(list(tmp_path.glob("gc.log.*"))) > 16
        jvm.kill()


@pytest.mark.parametrize("version", [11, 25])
def test_goes_on_with_the_log_that_jcmd_gives(start_jvm, start_exporter, tmp_path, version):
    """The JVM's counters are out of sight, so that every pause must come from a log."""
    options = ["-XX:+PerfDisableSharedMem", "-XX:+UseSerialGC", "-Xmx32m", "-Xmn4m"]
    jvm = start_jvm("garbage=30", options=options, java=java_of(version), cwd=tmp_path)
    exporter = start_exporter(f"--target.pid={jvm.pid}", "--sample.interval=100ms", "--no-read-memory")

    def configure_log(*words):
        subprocess.check_output([tool_of(version, "jcmd"), str(jvm.pid), "VM.log", *words])

    def logged():
        return sum(len(re.findall(r"Pause .*ms\n", path.read_text())) for path in tmp_path.glob("gc-*.log"))

    def counted(page):
        return page.value("gc_pause_seconds_count") or 0

    for name in ("gc-first.log", "gc-second.log"):
        configure_log("disable")
        before = logged()
        configure_log(f"output={name}", "what=gc*")
        exporter.wait_for(lambda page: counted(page) > before + 5, f"the pauses of {name}")
    jvm.rest()
    page = exporter.wait_for(lambda page: counted(page) == logged(), "each pause once")
    assert page.value("gc_log_losses_total", loss="break") == 1


def append_in_pieces(path, text, cut, after_each):
    with open(path, "a") as file:
        while text:
            size = cut.randint(1, 1500)
            file.write(text[:size])
            file.flush()
            text = text[size:]
            after_each()


def test_follows_an_openj9_ring_that_is_cut_at_any_byte(start_exporter, tmp_path):
    # Each file has a young pause of 12.5 ms and two others.
    verbose = (SEEDS / "openj9_xml" / "gencon.xml").read_text()
    trace = (SEEDS / "openj9_tgc" / "scavenge.txt").read_text()
    exporter = start_exporter(LOGS_ONLY, "--sample.interval=10ms", f"--gc-log={tmp_path}/verbosegc.%seq.log",
                              f"--gc-log={tmp_path}/tgc.log")
    cut = random.Random(1)
    counts = [0]

    def wait_for_a_sample():
        """One that began after the write, so that the cut is really met."""
        due = time.monotonic() + 0.02
        wait_for(lambda: time.monotonic() - exporter.scrape().value("snapshot_age_seconds") > due, "a sample")
        counts.append(exporter.scrape().value("gc_pause_seconds_count") or 0)

    files = 8
    for number in range(files):
        path = tmp_path / f"verbosegc.{number % 3 + 1:03}.log"
        path.write_text("")
        append_in_pieces(path, verbose.replace("T10:00:", f"T10:{number:02}:"), cut, wait_for_a_sample)
        append_in_pieces(tmp_path / "tgc.log", trace, cut, wait_for_a_sample)

    page = exporter.wait_for(lambda page: page.value("gc_pause_seconds_count") == 3 * files, "all pauses")
    assert counts == sorted(counts)
    assert [labels["target"] for labels, _ in page.series("target_info", vm="openj9")] == ["verbosegc"]
    assert page.value("gc_pause_seconds_sum", kind="young") == pytest.approx(0.0125 * files)
    assert page.value("copy_scan_scaling_factor", source="openj9_tgc") is not None
    assert_nothing_lost(page)
    assert "hunter2" not in page.text + exporter.log()


def test_a_log_that_outruns_the_reader_shows_in_its_state_alone(start_exporter, tmp_path):
    def log_pauses(name, numbers):
        with open(tmp_path / name, "a") as file:
            file.writelines(f"[{number}.000s][info][gc] GC({number}) Pause Young (Normal) "
                            "(G1 Evacuation Pause) 9M->2M(64M) 1.500ms\n" for number in numbers)

    def count(page, target):
        return page.value("gc_pause_seconds_count", target=target)

    for name in ("flood.log", "calm.log"):
        log_pauses(name, [0])
    exporter = start_exporter(LOGS_ONLY, f"--gc-log={tmp_path}/*.log", "--sample.interval=200ms")
    exporter.wait_for(lambda page: count(page, "flood") == 1, "the first pause")
    log_pauses("flood.log", range(1, 30_000))
    log_pauses("calm.log", [1])

    page = exporter.wait_for(lambda page: count(page, "calm") == 2
                             and page.reason("gc_pauses", target="flood") == "gc_log_behind",
                             "the calm log's pause while the other is behind")
    assert page.value("collector_state", target="flood", collector="gc_pauses", state="failed",
                      reason="gc_log_behind") == 1
    assert page.value("gc_log_behind_bytes", target="flood") > 0
    assert page.reason("gc_pauses", target="calm") == "none"

    exporter.wait_for(lambda page: count(page, "flood") == 30_000
                      and page.reason("gc_pauses", target="flood") == "none", "the reader to catch up")
    assert re.search(r"flood: gc_pauses is failing .*grows faster", exporter.log())
