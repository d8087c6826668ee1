"""OpenJ9's logs, live and in replay. A stand-in takes the JVM's place, and the test writes its logs."""

import random
import re
import subprocess
import sys

import pytest

from harness import BINARY, ROOT, Child, Page

SEEDS = ROOT / "tests" / "fuzz" / "seeds"
SAMPLE = (SEEDS / "openj9_xml" / "gencon.xml").read_text()
HEADER = SAMPLE[:SAMPLE.index("<exclusive-start")]
CYCLE = SAMPLE[len(HEADER):SAMPLE.index("</verbosegc>")]  # a scavenge, then the two pauses of marking
IDS_IN_CYCLE = len(re.findall(r' id="\d+"', CYCLE))
TGC = (SEEDS / "openj9_tgc" / "scavenge.txt").read_text()

# Python takes any -X option, so the command line can be the JVM's.
STAND_IN = """
import mmap, sys
with open("libj9vm29.so") as library, open("verbosegc.log", "a"), open("tgc.log", "a"):
    with mmap.mmap(library.fileno(), 0, prot=mmap.PROT_READ):
        print("ready", flush=True)
        sys.stdin.read()
"""


def cycle(minute):
    renumbered = re.sub(r'id="(\d+)"', lambda found: f'id="{IDS_IN_CYCLE * minute + int(found[1])}"', CYCLE)
    return renumbered.replace("T10:00:", f"T10:{minute:02}:")


def assert_figures_of(page, cycles):
    assert page.value("gc_pause_seconds_count") == 3 * cycles
    assert page.value("gc_pause_seconds_sum", kind="young") == pytest.approx(0.0125 * cycles)
    assert page.value("gc_allocated_bytes_total") == 45e6 * cycles
    assert page.value("gc_copied_bytes_total") == 4e6 * cycles
    assert page.value("gc_promoted_bytes_total") == 1e6 * cycles
    assert page.value("gc_heap_live_bytes") == 10e6
    assert page.value("gc_heap_limit_bytes") == 256 << 20
    assert page.value("gc_pause_forecast_seconds", kind="young", estimate="expected") == pytest.approx(0.0125)
    assert round(page.value("gc_allocation_forecast_bytes_per_second", estimate="expected")) == 45e6 / 60
    assert page.value("copy_scan_running_ratio", source="openj9_verbose") == 0.75
    assert page.value("copy_scan_ratio", source="openj9_tgc") == 0.45
    assert page.value("copy_scan_scaling_factor", source="openj9_tgc") == 0.3125
    assert page.value("gc_log_losses_total") == 0
    assert "hunter2" not in page.text


def replay(*logs):
    command = [BINARY, "replay", "--format=prometheus", *logs]
    return Page(subprocess.check_output(command, text=True, timeout=60))


def append_over_several_ticks(exporter, path, text):
    cuts = sorted(random.Random(1).sample(range(len(text)), 7))
    for start, end in zip([0, *cuts], [*cuts, len(text)]):
        with path.open("a") as log:
            log.write(text[start:end])
        before = exporter.scrape().value("exporter_cpu_seconds_total")
        exporter.wait_for(lambda page: page.value("exporter_cpu_seconds_total") != before, "the next tick")


def test_both_logs_are_found_and_followed(cleanup, start_exporter, tmp_path):
    (tmp_path / "libj9vm29.so").write_text("mapped, so that the process looks like OpenJ9")
    (tmp_path / "Service").write_text(STAND_IN)
    command = [sys.executable, "-Xverbosegclog:verbosegc.log", "-Xtgc:parallel,file=tgc.log", "Service"]
    jvm = cleanup(Child(command, cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
    assert jvm.process.stdout.readline() == "ready\n"
    exporter = start_exporter(f"--target.pid={jvm.pid}", "--sample.interval=100ms")
    exporter.wait_for(lambda page: page.series("target_info"), "the process, before its pauses")

    append_over_several_ticks(exporter, tmp_path / "verbosegc.log", HEADER + cycle(0) + cycle(1) + cycle(2))
    append_over_several_ticks(exporter, tmp_path / "tgc.log", TGC)
    page = exporter.wait_for(lambda page: page.value("copy_scan_ratio", source="openj9_tgc") == 0.45
                             and page.value("gc_pause_seconds_count") == 9, "the whole of both logs")

    assert_figures_of(page, cycles=3)
    assert page.value("target_info", vm="openj9", gc="gencon") == 1
    assert page.value("mutator_cpu_cores") is not None


def test_replay_gives_the_same_figures(tmp_path):
    (tmp_path / "verbosegc.log").write_text(HEADER + cycle(0) + cycle(1) + cycle(2))
    (tmp_path / "tgc.log").write_text(TGC)
    assert_figures_of(replay(tmp_path / "verbosegc.log", tmp_path / "tgc.log"), cycles=3)


def test_entities_are_not_expanded(tmp_path):
    entities = "".join(f'<!ENTITY e{level} "{f"&e{level - 1};" * 10}">\n' for level in range(1, 15))
    doctype = f'<!DOCTYPE verbosegc [\n<!ENTITY e0 "laugh">\n{entities}]>\n'
    header = HEADER.replace("<verbosegc ", doctype + "<verbosegc ")
    (tmp_path / "verbosegc.log").write_text(header + cycle(0).replace('threadName="', 'threadName="&e14;'))

    page = replay(tmp_path / "verbosegc.log")

    assert page.value("gc_pause_seconds_count") == 3
    assert page.value("gc_log_losses_total", loss="unreadable_record") >= 1
