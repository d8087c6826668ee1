"""What `replay` says of time: ranges that cut through pauses, the worst stretch, growth, and no times."""

import json
import random
import re
import subprocess

import pytest

import made_up_logs as logs
from harness import BINARY, Page

MEBIBYTE = 1 << 20


def replay(text, *flags):
    return subprocess.run(
        [BINARY, "replay", *flags, "-"], input=text, capture_output=True, text=True, check=True
    ).stdout


def summary(text, *flags):
    return json.loads(replay(text, "--format=json", *flags))["logs"][0]


@pytest.mark.parametrize("clock", ["uptime", "date", "date alone"])
def test_the_stopped_time_of_any_range_is_that_of_the_log_clipped_to_it(clock):
    seeded = random.Random(clock)
    for count in (5, 60, 1500):  # the last takes several batches
        pauses = logs.random_pauses(seeded, count)
        text = logs.log_of(pauses, dated=clock != "uptime")
        if clock == "date alone":
            text = re.sub(r"\[[\d.]+s\]", "", text)
        for _ in range(3 if count > 100 else 8):
            start, stop = logs.random_range(seeded, pauses)
            since, until = (f"{at}s" if clock == "uptime" else logs.date_of(at) for at in (start, stop))
            inside = logs.seconds_inside(pauses, start, stop)
            log = summary(text, f"--since={since}", f"--until={until}")
            case = (count, start, stop)
            assert log["pauses"]["count"] == len(inside), case
            assert log["pauses"]["total_seconds"] == pytest.approx(sum(inside), abs=1e-5), case
            began = max(start, pauses[0][0] - pauses[0][1] / 1000) if clock == "date alone" else start
            if inside:
                assert log["elapsed_seconds"] == pytest.approx(stop - began, abs=1e-5), case
                assert log["throughput_ratio"] == pytest.approx(1 - sum(inside) / (stop - began), abs=1e-4)


def test_a_range_counts_in_each_jvm_of_a_log():
    other_heap = logs.long_pause_log().replace("Capacity: 4096M", "Capacity: 8192M")
    report = json.loads(
        replay(logs.long_pause_log() * 2 + other_heap, "--format=json", "--since=310s", "--until=320s")
    )
    figures = [(log["pauses"]["total_seconds"], log["elapsed_seconds"]) for log in report["logs"]]
    assert figures == [(20, 20), (10, 10)]


def test_every_format_counts_the_part_of_a_pause_that_is_in_the_range():
    text, inside = logs.long_pause_log(), ["--since=310s", "--until=320s"]
    shown = replay(text, *inside)
    assert "1 pause took 10.00 s of 10.00 s: throughput 0.00%" in shown
    assert "A pause of 55.00 s reaches past the range" in shown and "Pauses took 100% of the time" in shown
    worst = summary(text, *inside)["worst_pauses"]
    assert [(one["seconds"], one["whole_seconds"], one["end_uptime_seconds"]) for one in worst] == [
        (10, 55, 320)
    ]
    assert json.loads(replay(text, "--format=jsonl", *inside))["seconds"] == 10
    page = Page(replay(text, "--format=prometheus", *inside))
    assert page.value("gc_pause_seconds_sum", kind="full") == 10
    assert "of 100.00 s: throughput 44.9" in replay(text, "--since=275s", "--until=375s")


def test_a_finding_gives_its_worst_stretch_with_its_length_and_time():
    (finding,) = summary(logs.overhead_log())["findings"]
    assert (finding["name"], finding["severity"]) == ("gc_overhead", "critical")
    start, end = (finding["worst"][f"{side}_uptime_seconds"] for side in ("start", "end"))
    assert (start, end) == pytest.approx((600, 900), abs=1)
    assert finding["evidence"].startswith(
        "Pauses took 85% of the time. That share is of the worst stretch, the 5 minutes from "
        f"uptime {start:.3f} s until uptime {end:.3f} s. Seen from"
    )
    assert finding["evidence"] in replay(logs.overhead_log())


def test_a_finding_of_another_cause_gives_its_worst_stretch_too():
    text = logs.overhead_log().replace(logs.YOUNG, "Full (System.gc())")
    (finding,) = summary(text)["findings"]
    assert finding["name"] == "explicit_gc"
    assert "85% of the time. That share is of the worst stretch, the 5 minutes" in finding["evidence"]


def test_a_leak_that_ran_to_its_error_has_its_rate():
    log = summary(logs.leak_log())
    assert log["heap"]["growth_bytes_per_second"] == pytest.approx(100 * MEBIBYTE / 60)
    sentence = r"grew by 100 MiB a minute from uptime 60.000 s until uptime 2\d+.000 s, and then the heap ran"
    assert re.search(sentence, log["findings"][0]["evidence"])
    assert re.search(sentence, replay(logs.leak_log()))
    restarted = summary(logs.leak_log() + logs.steady_log())
    assert restarted["heap"]["growth_bytes_per_second"] == log["heap"]["growth_bytes_per_second"]


def test_a_slow_rise_far_from_the_maximum_has_its_rate():
    log = summary(logs.slow_rise_log())
    assert log["heap"]["growth_bytes_per_second"] == pytest.approx(12 * MEBIBYTE / 3600)
    assert re.search(r"grew by 12.0 MiB an hour .* full in about 102 days", replay(logs.slow_rise_log()))


@pytest.mark.parametrize(
    "after",
    [
        pytest.param(lambda step: 500 + 10 * (step % 100), id="a saw"),
        pytest.param(lambda step: min(10 * step, 900), id="a cache that fills"),
        pytest.param(lambda step: 500 if step < 150 else 900, id="a step"),
    ],
)
def test_a_heap_that_does_not_grow_has_no_rate(after):
    text = logs.log_of([(10 * step, 5, logs.YOUNG, after(step)) for step in range(1, 400)], heap=31 * 1024)
    log = summary(text)
    assert log["heap"]["growth_bytes_per_second"] is None
    assert not [note for note in log["notes"] if "grew" in note]


def test_a_log_without_times_says_so_and_names_no_window():
    log = summary(logs.untimed_zgc_log())
    assert log["notes"][0].startswith("This log has no times.")
    assert log["notes"][0] in replay(logs.untimed_zgc_log())
    assert (log["elapsed_seconds"], log["throughput_ratio"]) == (None, None)
    (stalls,) = log["findings"]
    assert stalls["evidence"].startswith("In this log, threads waited for memory 12 times")
    assert (stalls["times"], stalls["worst"]) == ([], None)

    asked = "".join(f"GC({number}) Pause Full (System.gc()) 30M->10M(64M) 20.000ms\n" for number in range(20))
    assert "System.gc() set off 20 collections in this log," in replay("Using G1\n" + asked)
