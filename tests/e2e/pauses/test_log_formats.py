"""What real JVMs write into their GC logs, read by the built binary and compared with the JVM's own counters.

With JVMPULSE_ALL_GC_FLAGS=1, JDK 8 runs with each printing flag on each collector, with and without details.
"""

import collections
import itertools
import json
import os
import re
import struct
import subprocess

import pytest

from harness import BINARY, ROOT, Page
from jdks import java_of, tool_of
from vm.programs import eventually

PRINTING_FLAGS = """
    +PrintTLAB +PrintHeapAtGC +PrintHeapAtGC,+PrintHeapAtGCExtended +PrintClassHistogramBeforeFullGC
    +PrintClassHistogramAfterFullGC +HeapDumpBeforeFullGC +VerifyBeforeGC +VerifyAfterGC +VerifyDuringGC
    PrintFLSStatistics=2 PrintFLSCensus=1 +PrintReferenceGC +PrintPLAB +PrintOldPLAB +PrintPromotionFailure
    PrintCMSStatistics=2 +PrintCMSInitiationStatistics +CMSPrintEdenSurvivorChunks +PrintAdaptiveSizePolicy
    +PrintTenuringDistribution +PrintGCID +PrintGCDateStamps -PrintGCTimeStamps -PrintGCCause
    +PrintGCTaskTimeStamps +PrintParallelOldGCPhaseTimes +ParallelGCVerbose +TraceGCTaskThread
    +TraceDynamicGCThreads +TraceParallelOldGCTasks
    +PrintGCApplicationStoppedTime,+PrintGCApplicationConcurrentTime +PrintJNIGCStalls
    +PrintSafepointStatistics,PrintSafepointStatisticsCount=1 +TraceSafepointCleanupTime +TraceClassUnloading
    +G1PrintHeapRegions +G1PrintRegionLivenessInfo +G1SummarizeRSetStats,G1SummarizeRSetStatsPeriod=1
    +G1TraceEagerReclaimHumongousObjects +G1TraceStringSymbolTableScrubbing +G1TraceConcRefinement
    G1LogLevel=finest +UseStringDeduplication,+PrintStringDeduplicationStatistics
""".split()
FLAG_SETS = [",".join(PRINTING_FLAGS[first::9]) for first in range(9)]
EVERY_RUN = list(itertools.product(("Serial", "Parallel", "ConcMarkSweep", "G1"), "+-", FLAG_SETS))
QUICK_RUNS = [
    ("Serial", "+", "+PrintClassHistogramBeforeFullGC,+PrintClassHistogramAfterFullGC"),
    ("Parallel", "-", "-PrintGCCause,+PrintTLAB,+TraceDynamicGCThreads"),
    ("ConcMarkSweep", "-", "-PrintGCCause,PrintCMSStatistics=2,+PrintPLAB"),
    ("ConcMarkSweep", "+", "PrintFLSStatistics=2,+PrintReferenceGC"),
    ("G1", "+", "+VerifyBeforeGC,+VerifyDuringGC,+PrintClassHistogramAfterFullGC"),
]


@pytest.fixture(scope="module")
def every_pause(tmp_path_factory):
    """Runs tests/data/programs/EveryPause.java in a folder, and returns the file with all that it printed."""
    classes = tmp_path_factory.mktemp("classes")
    source = ROOT / "tests" / "data" / "programs" / "EveryPause.java"
    subprocess.run([tool_of(8, "javac"), "-d", classes, source], check=True)

    def run(version, folder, *options):
        command = [java_of(version), "-Xint", "-Xms32m", "-Xmx32m", *options, "-cp", classes, "EveryPause"]
        with open(folder / "stdout.log", "w") as output:
            subprocess.run(command, cwd=folder, stdout=output, stderr=output, check=True)
        return folder / "stdout.log"
    return run


def replay(log, form):
    return subprocess.run([BINARY, "replay", f"--format={form}", log], capture_output=True, text=True,
                          check=True).stdout


def pauses_in(log):
    return [json.loads(line) for line in replay(log, "jsonl").splitlines()]


def saved_counters(path):
    data = path.read_bytes()
    at, entries = struct.unpack_from("=ii", data, 24)
    for _ in range(entries):
        length, name, kind, value = struct.unpack_from("=ii4xc3xi", data, at)
        if kind == b"J":
            yield (data[at + name:data.index(0, at + name)].decode(),
                   struct.unpack_from("=q", data, at + value)[0])
        at += length


@pytest.mark.parametrize("collector, details, flags",
                         EVERY_RUN if os.environ.get("JVMPULSE_ALL_GC_FLAGS") else QUICK_RUNS)
def test_no_printing_flag_of_jdk_8_costs_a_pause(every_pause, tmp_path, collector, details, flags):
    options = ["+UnlockDiagnosticVMOptions", "+UnlockExperimentalVMOptions", f"+Use{collector}GC",
               "CMSWaitDuration=10", "+PerfDataSaveToFile", "PerfDataSaveFile=counters", "+PrintGC",
               "+PrintGCTimeStamps", f"{details}PrintGCDetails", *flags.split(",")]
    log = every_pause(8, tmp_path, *(f"-XX:{option}" for option in options))

    counters = dict(saved_counters(tmp_path / "counters"))
    young, old = (counters[f"sun.gc.collector.{number}.invocations"] for number in (0, 1))
    counted_seconds = sum(counters[f"sun.gc.collector.{number}.time"] for number in (0, 1)) / 1e9
    pauses = pauses_in(log)
    opened = re.findall(rb"\[(?:Full )?GC(?! concurrent-| ref-proc| Worker )", log.read_bytes())
    assert len(pauses) == len(opened)
    if collector == "G1":
        pauses = [pause for pause in pauses if pause["kind"] not in ("remark", "cleanup")]
    kinds = collections.Counter(pause["kind"] for pause in pauses)
    # These two collectors also count a young collection that they tried inside a full one.
    tried = kinds["full"] if collector in ("Serial", "ConcMarkSweep") else 0
    assert 0 <= young - kinds["young"] - kinds["mixed"] <= tried
    assert kinds["full"] + kinds["initial_mark"] + kinds["remark"] == old
    assert Page(replay(log, "prometheus")).value("gc_log_losses_total") == 0
    # The counters' clocks run over more than the log's, so this catches only a gross error.
    assert sum(pause["seconds"] for pause in pauses) > counted_seconds / 20


@pytest.mark.parametrize("name, kinds, seconds", [
    ("promotion-failed", "young young full", 0.492),
    ("class-histogram", "young full young", 3.05),
    ("text-after-bare-gc", "young initial_mark young", 0.102),
    ("cms-marks-as-young", "young initial_mark remark young", 0.295),
    ("concurrent-line-in-verify", "young full young", 0.721),
    ("old-g1-heap-line", "young", 0.014),
])
def test_logs_in_the_shapes_that_people_have_posted(name, kinds, seconds):
    log = ROOT / "tests" / "data" / "logs" / f"{name}.log"
    pauses, page = pauses_in(log), Page(replay(log, "prometheus"))
    assert [pause["kind"] for pause in pauses] == kinds.split()
    assert sum(pause["seconds"] for pause in pauses) == pytest.approx(seconds)
    assert page.value("gc_log_losses_total") == 0
    assert page.value("gc_evacuation_failures_total") == (name == "promotion-failed")
    if name == "old-g1-heap-line":
        assert page.value("gc_heap_after_bytes") == 22 << 20


def test_dockers_json_file_replays_like_the_output_itself(every_pause, tmp_path):
    log = every_pause(21, tmp_path, "-XX:+UseG1GC", "-Xlog:gc*")
    wrapped = tmp_path / "wrapped" / log.name
    wrapped.parent.mkdir()
    wrapped.write_text("".join(
        json.dumps({"log": line, "stream": "stdout", "time": "2026-01-01T00:00:00.5Z"}, separators=(",", ":"))
        .replace(">", "\\u003e") + "\n" for line in log.read_text().splitlines(keepends=True)))
    assert pauses_in(log) and pauses_in(wrapped) == [
        {**pause, "end_time_seconds": 1767225600.5} for pause in pauses_in(log)]


@pytest.mark.parametrize("collector, stall", [
    ("Z", r"(?:Allocation|Relocation) Stall \(.*\) ([\d.]+)ms"),
    ("Shenandoah", r" ([1-9]\d*) of +\d+ ms \(.*%\): [^<]"),
])
def test_a_live_jvms_stalls_equal_those_in_its_log(start_jvm, start_exporter, tmp_path, collector, stall):
    log = tmp_path / "gc.log"
    # Each heuristic starts a cycle only once it is too late.
    late = {"Z": ["-XX:-ZProactive", "-XX:ZAllocationSpikeTolerance=0.001"],
            "Shenandoah": ["-XX:+UnlockExperimentalVMOptions", "-XX:ShenandoahGCHeuristics=static",
                           "-XX:ShenandoahMinFreeThreshold=3"]}[collector]
    jvm = start_jvm("garbage=400", java=java_of(21),
                    options=[f"-XX:+Use{collector}GC", "-Xmx32m", *late, f"-Xlog:gc*:file={log}"])
    exporter = start_exporter(f"--target.pid={jvm.pid}")
    exporter.wait_for(lambda page: page.value("gc_stall_max_seconds"), "a stall")
    jvm.report("rest")

    def agrees_with_log(page):
        logged = [float(millis) / 1000 for millis in re.findall(stall, log.read_text())]
        return (page.value("gc_stalls_total"), page.value("gc_stall_seconds_total")) == (
            len(logged), pytest.approx(sum(logged)))
    page = exporter.wait_for(agrees_with_log, "the count and sum of the log")
    assert 0 < page.value("gc_stalled_seconds_total") <= page.value("gc_stall_seconds_total") + 1e-9
    jvm.kill()  # a last cycle may still be writing
    assert agrees_with_log(Page(replay(log, "prometheus")))


def test_jdk_26_has_its_threads_roles_and_g1s_whole_model(start_jvm, start_exporter, tmp_path):
    selection = "gc*,gc+phases=debug,gc+ergo+cset=trace,gc+refine+stats=debug"
    jvm = start_jvm("garbage=50", "cache=200000", "pool=a-pool-with-a-long-name:11:0.001", java=java_of(26),
                    options=["-Xmn8m", f"-Xlog:{selection}:file={tmp_path}/gc.log"])
    exporter = start_exporter(f"--target.pid={jvm.pid}", "--no-read-memory")  # for the kernel's short names

    def check():
        page = exporter.scrape()
        assert page.reason("g1_model") == "none"
        assert page.value("g1_predicted_dirtied_cards_per_second")
        assert (page.value("g1_predicted_pause_seconds") or 0) > 0
        pools = {labels["pool"]: (labels["role"], count) for labels, count in page.series("threads")}
        assert pools.keys() >= {"a-pool..", "C2 CompilerThre", "VM Periodic Tas"}
        assert pools["a-pool.."] == ("app", 11)
        assert pools["C2 CompilerThre"][0] == "jit" and pools["VM Periodic Tas"][0] == "vm"
    eventually(check)
