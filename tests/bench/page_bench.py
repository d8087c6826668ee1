"""The status page in Chromium: how long each click takes, and whether the tab's memory stays flat.

The page is the binary's own. Its answers are made up, since 50 JVMs would not fit, but for the row that says
otherwise. A click is timed in the page, from the event until the frame that shows its result has been drawn.
A JVM's words come before its charts, so that click has a row for each.
The hour is sped up: its 1,800 refreshes follow each other at once, and the answers' clock steps 2 s for each.

By itself it takes the minutes on the page and the rounds of clicks, as in `page_bench.py 60 5`."""

import functools
import json
import statistics
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path += [str(TESTS / folder) for folder in ("e2e", "e2e/views")]
import staged_data  # noqa: E402
from browser import Chromium  # noqa: E402
from harness import Child, Exporter, wait_for  # noqa: E402
from staged import StagedExporter, StagedJvm  # noqa: E402

CLICK_HEADS = ["Click, with 50 JVMs", "Median, ms", "Slowest, ms", "The tab's CPU, median ms"]
MEMORY_HEADS = ["Minutes on the page, sped up", "JavaScript heap, MB", "Nodes", "Listeners"]
JVMS, THREADS, FRAMES = 50, 2000, 20_000

PAINTED = ".charts:not([aria-busy], .is-loading)"  # all of them, in view or not, with the record's answer

# Its title, what is clicked, with what text, and what is then in sight.
CLICKS = [
    ("a JVM in the table, until all five charts are drawn", "a[title=orders]", "", f"{PAINTED} canvas"),
    ("its finding's line: 2,000 threads, as kept", ".subject a", "", ".frames mark"),
    ("a group of threads", ".group:not([open]) summary", "", ".group:not(.named) .frames"),
    ("more groups", ".groups button", "Show more", ".group:nth-child(100)"),
    ("the flame graph: 20,000 frames", ".steps a", "Flame graph", ".flame canvas:not([width='0'])"),
    ("a frame of it", ".flame canvas", "", ".flame canvas"),
    ("the memory", ".steps a", "Memory", ".holder"),
    ("the moment on the charts", ".steps a", "Charts", f"{PAINTED} .flag"),
    ("three days of charts", ".zoom button", "All", f".is-zoomed ~ {PAINTED} .flags :nth-child(2)"),
    ("the stacks now: 2,000 threads", ".tabs a", "Stacks", ".group"),
    ("its incidents", ".tabs a", "Incidents", ".table-incidents"),
    ("back to the table", ".back", "", ".table-jvms"),
]

TIMED_CLICK = """
    const [selector, text, sight, done] = arguments;
    const node = [...document.querySelectorAll(selector)].find((one) => one.textContent.includes(text));
    const {left, top} = node.getBoundingClientRect();
    const start = performance.now();
    node.dispatchEvent(new MouseEvent('click', {bubbles: true, clientX: left + 30, clientY: top + 90}));
    const afterFrame = (then) => requestAnimationFrame(() => setTimeout(then));
    const isInSight = () => [...document.querySelectorAll(sight)].some((one) => one.checkVisibility());
    const check = () => (isInSight() ? afterFrame(() => done(performance.now() - start)) : setTimeout(check));
    setTimeout(check);
"""


class LargeExporter(StagedExporter):
    """Its clock moves only in steps, and each answer is made once, so that Python's time is not counted."""

    def __init__(self):
        super().__init__()
        self.jvms += [StagedJvm(f"service-{number}") for number in range(JVMS - len(self.jvms))]
        self.dump = staged_data.dump("orders", THREADS, groups=200, depth=80)
        self.profile = staged_data.profile("orders", FRAMES)
        self.kept_body = functools.lru_cache(64)(
            lambda now, route, *items: StagedExporter.body_of(self, route, dict(items)))

    def now(self):
        return self.began + self.skipped_seconds

    def body_of(self, route, parameters):
        return self.kept_body(self.now(), route, *parameters.items())


def cpu_of_tab(browser):
    metrics = browser.driver.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
    return next(1000 * metric["value"] for metric in metrics if metric["name"] == "ThreadTime")


def click_through(browser, clicks):
    """The milliseconds that each took, and those of the tab's main thread on a CPU."""
    browser.driver.execute_cdp_cmd("Performance.enable", {})
    for _, *click in clicks:
        before = cpu_of_tab(browser)
        yield browser.driver.execute_async_script(TIMED_CLICK, *click), cpu_of_tab(browser) - before


def timed_rows(browser, url, clicks, rounds):
    """Each round is on a page just loaded. The first is not counted, since it fills the server's caches."""
    times = []
    for _ in range(rounds + 1):
        browser.open(url)
        wait_for(lambda: len(browser.texts(".table-jvms a[title]")) == JVMS, "the table")
        times.append(list(click_through(browser, clicks)))
    for (title, *_), own in zip(clicks, zip(*times[1:])):
        taken, cpu = zip(*own)
        figures = statistics.median(taken), max(taken), statistics.median(cpu)
        yield title, *(f"{figure:.0f}" for figure in figures)


def click_rows(rounds=5):
    with Chromium() as browser, ExitStack() as started:
        site = started.enter_context(LargeExporter())
        click = ("a JVM in the table, until its finding and figures", "a[title=orders]", "", ".subject a")
        yield from timed_rows(browser, site.url, [click], rounds)
        yield from timed_rows(browser, site.url, CLICKS, rounds)
        sleepers = [started.enter_context(Child(["sleep", "600"])) for _ in range(JVMS)]
        log = Path(started.enter_context(tempfile.TemporaryDirectory()), "log")
        exporter = started.enter_context(Exporter(log, *(f"--target.pid={one.pid}" for one in sleepers)))
        wait_for(lambda: all(one["cpu"]["usage_cores"] is not None
                             for one in json.loads(exporter.get("/api/v1/status"))["targets"]), "figures")
        click = ("a target in the table of a real jvmpulse", "a[title]", "", f"{PAINTED} .chart-cpu canvas")
        yield from timed_rows(browser, exporter.url, [click], rounds)


def memory_of(browser):
    for _ in range(2):
        browser.driver.execute_cdp_cmd("HeapProfiler.collectGarbage", {})
    heap = browser.driver.execute_cdp_cmd("Runtime.getHeapUsage", {})["usedSize"]
    counts = browser.driver.execute_cdp_cmd("Memory.getDOMCounters", {})
    return f"{heap / 1e6:.1f}", str(counts["nodes"]), str(counts["jsEventListeners"])


def memory_rows(minutes=60):
    """It rests on a JVM's charts, and six times goes through every view. Each row is after a collection."""
    with Chromium() as browser, LargeExporter() as site:
        browser.open(site.url)
        browser.wait_for_text(".table-jvms", "carts")
        for stretch in range(1, 7):
            list(click_through(browser, CLICKS))
            browser.click("a[title=carts]")
            for _ in range(round(minutes * 30 / 6)):
                site.skipped_seconds += 2
                browser.refresh_figures()
            yield f"{minutes * stretch / 6:g}", *memory_of(browser)
            browser.click(".back")
            browser.wait_for_text(".table-jvms", "carts")


if __name__ == "__main__":
    arguments = [int(word) for word in sys.argv[1:]]
    for heads, rows in (CLICK_HEADS, click_rows(*arguments[1:])), (MEMORY_HEADS, memory_rows(*arguments[:1])):
        print(*heads, sep=" | ")
        for row in rows:
            print(*row, sep=" | ", flush=True)
