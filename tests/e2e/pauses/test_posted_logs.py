"""The small logs of ../shared/cases, each of a kind that people have posted, against their known values."""

import csv
import json
import subprocess

import pytest

from harness import BINARY, SHARED

CASES = SHARED / "cases"
pytestmark = pytest.mark.skipif(not CASES.is_dir(), reason="no cases: set JVMPULSE_SHARED_DIR")


def summary_of(pattern):
    [path] = CASES.glob(pattern)
    [summary] = json.loads(subprocess.check_output([BINARY, "replay", "--format=json", path]))["logs"]
    return summary


def seconds_by_kind(pattern):
    return {kind["kind"]: kind["total_seconds"] for kind in summary_of(pattern)["kinds"]}


def test_each_log_has_its_count_and_total():
    with open(CASES / "expected.tsv") as table:
        logs = [row for row in csv.DictReader(table, delimiter="\t") if row["file"].endswith(".log")]
    assert logs
    for log in logs:
        pauses = summary_of(log["file"])["pauses"]
        assert pauses["count"] == int(log["pauses"]), log["file"]
        assert pauses["total_seconds"] == pytest.approx(float(log["total_pause_seconds"])), log["file"]


def test_kinds_failures_and_heap_sizes():
    assert summary_of("1-*")["evacuation_failures"] == 1
    assert seconds_by_kind("2-*") == pytest.approx({"young": 0.05, "full": 3})
    assert seconds_by_kind("3-*") == pytest.approx({"young": 0.1, "initial_mark": 0.002})
    assert seconds_by_kind("4-*") == pytest.approx({"young": 0.042, "initial_mark": 0.003, "remark": 0.25})
    assert seconds_by_kind("6-*") == pytest.approx({"young": 0.021, "full": 0.7})
    assert summary_of("7-*")["heap"]["last_after_gc_bytes"] == 22 << 20


def test_a_huge_steal_counter_that_falls_leaves_the_machines_series(start_exporter, tmp_path):
    procfs = tmp_path / "proc"
    procfs.mkdir()
    (procfs / "stat").write_bytes((CASES / "5-steal/stat.1").read_bytes())
    exporter = start_exporter(f"--path.procfs={procfs}")

    def seconds(page):
        return [page.value("machine_cpu_seconds_total", mode=mode) for mode in ("busy", "idle", "steal")]
    exporter.wait_for(lambda page: seconds(page) == [601, 9403, 0], "the first sample")
    (procfs / "stat").write_bytes((CASES / "5-steal/stat.2").read_bytes())
    page = exporter.wait_for(lambda page: seconds(page) == [602, 9404, 0], "the second sample")
    assert page.value("machine_cpus") == 2
