"""`replay --format=html`, in a browser. What the charts draw is compared with the log's own lines."""

import gzip
import json
import random
import re
import subprocess
from datetime import datetime, timedelta

import pytest
from selenium.webdriver import Keys

from browser import start_browser
from harness import BINARY, ROOT, SHARED
from made_up_logs import G1_START, pause, random_range, seconds_inside, steady_log
from reports import PLACE_OF_DOT, dots, log_report_opener, pauses_counted, shown_seconds, zoom

EXAMPLE = ROOT / "examples" / "g1.log.gz"
CORPUS = SHARED / "corpus" / "public"
MEBIBYTE = 1 << 20
# That of a tap goes by itself, maybe before a busy machine can ask for it.
NOTE_READING = """addEventListener(arguments[0], () => {
  document.body.dataset.read = document.querySelector('.reading').innerText;
})"""


@pytest.fixture(scope="module")
def browser():
    with start_browser() as started:
        yield started


@pytest.fixture
def open_report(browser, tmp_path):
    yield from log_report_opener(browser, tmp_path)


def corpus(name):
    if not CORPUS.exists():
        pytest.skip("needs the corpus of other people's logs")
    return next(CORPUS.glob(f"*/{name}"))


def logged(text, pattern, scale):
    """(stamp, value) of each line that matches; the stamp is the line's date, or else its uptime."""
    found = []
    for line in text.splitlines():
        if match := re.search(pattern, line):
            stamp = line[1:line.index("]")]
            seconds = float(stamp[:-1]) if stamp.endswith("s") else datetime.fromisoformat(stamp).timestamp()
            found.append((round(seconds, 3), round(float(match[1]) * scale, 9)))
    return sorted(found)


@pytest.mark.parametrize(
    "log, heap_after",
    [
        ("g1", r"Pause .*M->(\d+)M"),
        ("zgc-generational.log", r"Collection .*M\(\d+%\)->(\d+)M"),
        (
            "shenandoah-degenerated.log",
            r"(?:Concurrent cleanup|Pause Degenerated GC|Pause Full).* \d+M->(\d+)M",
        ),
    ],
)
def test_each_dot_is_a_line_of_the_log(browser, open_report, log, heap_after):
    path = EXAMPLE if log == "g1" else corpus(log)
    text = gzip.decompress(path.read_bytes()).decode() if log == "g1" else path.read_text()
    open_report(path)
    browser.wait_for_charts("pauses", "heap")

    assert dots(browser, "pauses") == logged(text, r"GC\(\d+\) (?:\w: )?Pause .* ([\d.]+)ms$", 0.001)
    drawn, written = dots(browser, "heap", "After"), logged(text, heap_after, MEBIBYTE)
    if log.startswith("shenandoah"):  # a cycle's first cleanup is not its result
        assert set(drawn) <= set(written) and drawn[-1] == written[-1]
        assert [round(stamp, 1) for stamp, size in drawn if size == 4772 * MEBIBYTE] == [1163.8]
    else:
        assert drawn == written


def test_the_figures_of_a_range_are_those_of_replay_for_that_range(browser, open_report):
    open_report(EXAMPLE)
    whole = json.loads(subprocess.check_output([BINARY, "replay", "--format=json", EXAMPLE]))["logs"][0]
    ranged = browser.evaluate("summarizeRange(report.log, report.scene.whole)")
    for key in ("pauses", "kinds", "causes", "phases", "heap", "cycles"):
        for ours, theirs in zip(
            *([side[key]] if isinstance(side[key], dict) else side[key] for side in (ranged, whole)),
            strict=True,
        ):
            shared = ours.keys() & theirs.keys()
            assert {name: ours[name] for name in shared} == pytest.approx(
                {name: theirs[name] for name in shared}, rel=0.002
            )
    assert ranged["throughput_ratio"] == pytest.approx(whole["throughput_ratio"], abs=1e-4)

    text = subprocess.check_output([BINARY, "replay", EXAMPLE], text=True)
    assert all(value in text for value in browser.figures().values())
    assert all(cell in text for row in browser.rows("kinds") for cell in row)
    documented = set(re.findall(r"`(\w+)`", (ROOT / "docs" / "replay.md").read_text()))
    assert set(re.findall(r'"(\w+)": ', json.dumps(whole))) <= documented


def test_a_long_log_answers_what_happened_at_one_minute(browser, open_report):
    open_report(corpus("g1-neo4j-long.log"))
    length, kind, ended, cause = browser.rows("worst")[0]
    assert (length, kind, cause) == ("1.30 s", "full", "Metadata GC Threshold") and "00:26:33" in ended
    assert max(size for _, size in dots(browser, "heap", "After")) // MEBIBYTE >= 3083

    minute = datetime.fromisoformat(ended[:10] + "T02:34+00:00").timestamp()
    zoom(browser, minute, minute + 60)
    assert browser.figures()["Pauses"] == "61" and len(dots(browser, "pauses")) == 61


@pytest.mark.parametrize("count, group", [(120_000, 1), (250_001, 2)])
def test_a_huge_log_keeps_every_pause_or_else_its_extremes(browser, open_report, count, group):
    pauses = [((n + 1) / 2, 400 if n == 77_777 else 2 + n * 7919 % 9001 / 1000) for n in range(count)]
    pauses[90_000:90_002] = [(45_000.5, 499), (45_001, 498)]  # one hides the other in a group
    lines = [pause(n, *pauses[n], after=10 + n * 31 % 900) for n in range(count)]
    lines[77_777] = pause(77_777, 77_778 / 2, 400, "Full (System.gc())", after=3083)
    open_report(**{"gc.log": G1_START + "".join(lines)})
    browser.wait_for_charts("pauses", "heap")

    assert browser.figures()["Pauses"] == str(count)
    everything = dots(browser, "pauses")
    assert (38_889, 0.4) in everything and len(everything) < 10_000, "what is drawn is bounded by the pixels"
    assert (38_889, 3083 * MEBIBYTE) in dots(browser, "heap", "^After")
    assert bool(browser.texts(".thinned")) == (group > 1)
    zoom(browser, 38_880.2, 38_900.2)
    near = logged("".join(lines[77_760:77_800]), r" ([\d.]+)ms", 0.001)
    assert dots(browser, "pauses") == [
        max(near[n:n + group], key=lambda dot: dot[1]) for n in range(0, 40, group)
    ]
    assert browser.figures()["Pauses"] == "40"

    seeded = random.Random(count)
    for start, stop in [(45_000.6, 45_000.9), *(random_range(seeded, pauses) for _ in range(12))]:
        inside = seconds_inside(pauses[max(0, int(2 * start) - 2):int(2 * stop) + 2], start, stop)
        assert pauses_counted(browser, start, stop) == pytest.approx((len(inside), sum(inside)), abs=1e-5)


def test_charts_zoom_together_by_mouse_keys_and_touch(browser, open_report):
    open_report(**{"gc.log": steady_log()})
    box = browser.plot_box("pauses")
    middle, left, right = box["y"] + 90, box["x"] + 400, box["x"] + 600
    browser.stroke("mouse", [(left, middle), (right, middle)])
    chosen = shown_seconds(browser)
    assert 90 < chosen < 120
    assert (
        len(dots(browser, "pauses"))
        == len(dots(browser, "heap", "After"))
        == int(browser.figures()["Pauses"])
        < 13
    )

    def press(key):
        browser.find(".chart-heap .plot").send_keys(key)
        browser.next_frame()
        return dots(browser, "pauses")[0][0]

    first = press("+")
    assert shown_seconds(browser) == pytest.approx(chosen / 2)
    assert press(Keys.ARROW_RIGHT) > first
    press("0")
    assert browser.figures()["Pauses"] == "60"

    middle = browser.plot_box("pauses")["y"] + 90
    browser.stroke(
        "touch",
        [(left - step, middle) for step in (0, 50, 100)],
        [(right + step, middle) for step in (0, 50, 100)],
    )
    assert shown_seconds(browser) == pytest.approx(300, rel=0.05)
    browser.find(".table-worst button").click()
    browser.next_frame()
    assert round(shown_seconds(browser), 6) <= 150


@pytest.mark.parametrize("kind, width", [("mouse", 1280), ("touch", 360)])
def test_pointing_reads_the_nearest_dot_with_its_own_time_and_cause(browser, open_report, kind, width):
    open_report(
        width=width,
        **{
            "gc.log": steady_log(30)
            + pause(30, 300.5, 1294.96, "Full (Metadata GC Threshold)")
            + pause(31, 301)
            + pause(32, 600)
        },
    )
    box = browser.plot_box("pauses")
    x, y = browser.evaluate(PLACE_OF_DOT, 300.5, 1.29496)
    browser.evaluate(NOTE_READING, "pointerup" if kind == "touch" else "pointermove")
    browser.stroke(kind, [(box["x"] + x + 9, box["y"] + y + 9)], press=kind == "touch")
    reading = browser.evaluate("document.body.dataset.read")
    assert reading == "1.29 s full, Metadata GC Threshold\nuptime 300.500 s"
    assert not browser.overflows_sideways()
    browser.stroke(kind, [(5, 5)], press=kind == "touch")
    assert not browser.texts(".reading")


def test_restarts_are_marked_and_ticks_are_round_times_of_each_jvm(browser, open_report):
    open_report(**{"gc.log": steady_log() * 2})
    assert browser.evaluate("report.scene.marks.map(({at, label}) => [at, label])") == [[600, "restart"]]
    assert [stamp for stamp, _ in dots(browser, "pauses")] == sorted(list(range(10, 601, 10)) * 2)
    assert browser.texts(".chart-heap .dygraph-axis-label-x")[:7] == [
        f"{n} min" for n in (0, 2, 4, 6, 8, 10, 2)
    ]


def test_a_clock_that_steps_back_swallows_no_pause(browser, open_report):
    def date(number):
        moment = datetime(2026, 10, 25, 2, 55) + timedelta(
            seconds=10 * number - (3600 if number >= 30 else 0)
        )
        return f"[{moment.isoformat()}.000+0000]"

    text = "".join(pause(number, 10 * (number + 1), date=date(number)) for number in range(60))
    open_report(**{"gc.log": text})
    assert dots(browser, "pauses") == logged(text, r" ([\d.]+)ms", 0.001)
    assert browser.evaluate("report.scene.marks.map(({label}) => label)") == ["clock set"]
    assert browser.figures()["Throughput"] == "99.95%"


def test_a_leak_that_ended_in_an_error_opens_with_findings(browser, open_report, tmp_path):
    lines = [pause(n, 60 * (n + 1), 50, "Full (G1 Compaction Pause)", after=100 * (n + 1)) for n in range(40)]
    error = 'Exception in thread "main" java.lang.OutOfMemoryError: Java heap space\n'
    last = pause(40, 2401, 50, "Full (G1 Compaction Pause)", after=1)
    open_report(**{"gc.log": steady_log(0) + "".join(lines) + error + last})
    titles = browser.texts(".finding h2")
    assert titles and browser.texts("main h2")[0] == titles[0]
    assert "OutOfMemoryError" in " ".join(browser.texts(".finding"))
    assert browser.figures()["Most heap after GC"] == "4000 MiB"
    assert (
        subprocess.check_output([BINARY, "replay", tmp_path / "gc.log"], text=True).split("\n")[2]
        == "! " + titles[0]
    )


def test_zgcs_stalls_are_found_and_drawn(browser, open_report):
    log = corpus("zgc-generational.log")
    open_report(log)
    assert browser.texts(".finding")
    assert dots(browser, "stalls") == logged(log.read_text(), r"ocation Stall \(.*\) ([\d.]+)ms$", 0.001)
    assert "out of memory" in browser.evaluate("report.scene.marks.map(({label}) => label)")


def test_it_says_what_is_true_of_logs_with_little_in_them(browser, open_report):
    open_report(**{"gc.log": G1_START})
    assert browser.texts(".verdict") == ["No pauses."] and not browser.texts(".chart")
    open_report(**{"gc.log": steady_log(1)})
    assert browser.figures()["Longest pause"] == "5.00 ms" and dots(browser, "pauses") == [(10, 0.005)]
    open_report(
        **{
            "gc.log": "[0.005s][info][gc] Using The Z Garbage Collector\n"
            + "".join(
                f"[{n + 1}.000s][info][gc] GC({n}) Garbage Collection (Warmup) 90M(9%)->{n + 20}M(2%)\n"
                for n in range(3)
            )
        }
    )
    assert browser.figures()["Pauses"] == "-" and "-Xlog:gc*" in browser.texts(".verdict code")
    assert dots(browser, "heap", "After") == [(n + 1, (n + 20) * MEBIBYTE) for n in range(3)]


def test_files_that_could_not_be_used_are_named_in_the_report(browser, open_report, tmp_path):
    (tmp_path / "cut.gz").write_bytes(gzip.compress(steady_log().encode())[:-8])
    open_report(tmp_path / "missing", tmp_path / "cut.gz", empty="")
    problems = "\n".join(browser.texts(".problems p"))
    assert re.search("missing: No such file.*cut.gz: .*cut off.*empty: .*it is empty", problems, re.DOTALL)
    assert browser.figures()["Pauses"] == "60"


def test_logs_stand_side_by_side_and_outside_text_stays_text(browser, open_report, tmp_path):
    markup = "<!--<script><img src=x>+@"
    logs = {"logs/before/gc.log": steady_log(milliseconds=50), f"logs/{markup}/gc.log": steady_log(30)}
    open_report("--since=105s", **logs)
    assert [(row[0], row[4]) for row in browser.rows("comparison")] == [("before", "50"), (markup, "20")]
    assert "from an uptime of 105s" in browser.texts(".verdict")[0]
    text = subprocess.check_output(
        [BINARY, "replay", "--since=105s", *(tmp_path / name for name in logs)], text=True
    )
    assert [re.split(r"  +", line) for line in text.splitlines()[-2:]] == browser.rows("comparison")

    browser.find(".table-comparison tr:last-child a").send_keys(Keys.ENTER)
    browser.wait_for_text("h1", markup)
    assert browser.figures()["Pauses"] == "20"
    assert browser.evaluate("document.activeElement.innerText") == markup
    assert browser.evaluate("document.images.length") == 0
    browser.driver.back()
    browser.wait_for_text("h1", "before")
