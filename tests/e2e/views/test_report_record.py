"""`jvmpulse report`, in a browser, on records that are made up."""

import json
import os
import pty
import random
import re
import shutil
import subprocess

import pytest

import staged_data as staged
from browser import start_browser
from harness import BINARY, wait_for
from made_up_logs import EPOCH
from made_up_record import HOUR, MIB, Record, night
from paper import PrintedPages, full_page_capture, red_places_in
from reports import controls_that_tab_misses, type_time

# The least time between two of a JVM's samples around a moment.
STEP_AT = """(() => {
  const {times} = report.sections[0].grid.shown[0].plotted[0];
  const index = times.findIndex((time) => time > arguments[0]);
  return times[index] - times[index - 1];
})()"""
DRAWN_PAUSES = """report.sections[0].grid.charts.find(({definition}) => definition.id === 'pauses').plotted
  .flatMap(({dots, values}) => dots.map((index) => values[index]))"""


@pytest.fixture(scope="module")
def browser():
    with start_browser() as started:
        yield started


@pytest.fixture(scope="module")
def troubled_night(tmp_path_factory):
    return night(tmp_path_factory.mktemp("night"))


@pytest.fixture
def open_report(browser, tmp_path):
    def open_it(folder, *arguments, address="", width=1280):
        (tmp_path / "report.html").write_bytes(report(folder, *arguments).stdout)
        browser.open((tmp_path / "report.html").as_uri() + address, width)
        return tmp_path / "report.html"

    yield open_it
    assert browser.requests() == []
    assert browser.console_errors() == []


def report(folder, *arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "check": True, **options}
    return subprocess.run([BINARY, "report", f"--storage.path={folder}", *arguments], **options)


def first_range(browser):
    return browser.evaluate("[...document.querySelectorAll('.period input')].map(({value}) => value)")[:2]


def wait_for_focus_on(browser, text):
    wait_for(lambda: browser.evaluate("document.activeElement.innerText").startswith(text), text)
    assert -1 <= browser.evaluate("document.activeElement.getBoundingClientRect().top") < 800


def test_it_says_what_happened_and_shows_what_was_behind_it(browser, open_report, troubled_night):
    open_report(troubled_night)
    assert browser.texts(".story h2") == [
        "3 of 13 JVMs had trouble: 2 exits, 1 critical finding and 2 warnings"
    ]
    assert browser.texts(".story li") == [
        f"carts: {staged.LEAK['title']} ({staged.HOLDER}), from 02:41:00 until the exit. "
        "Ended by an OutOfMemoryError at 03:00:00, and started again at 03:00:08.",
        f"orders: {staged.STUCK['title']} ({staged.LINE}), from 04:00:00 until the exit. "
        "Killed at 04:05:00, and started again at 04:05:20.",
        f"search: {staged.RUNAWAY['title']} (shop.Search.rank:41), from 01:00:00, for 25 min.",
    ]
    assert browser.texts(".timeline .name") == ["carts", "orders", "search"]
    shares = browser.evaluate(
        "[...document.querySelectorAll('.track .exit')].map((exit) => parseFloat(exit.style.left))"
    )
    assert shares == pytest.approx([50, 100 * (4 + 5 / 60) / 6], abs=0.1)

    browser.wait_for_charts("cpu", "pauses", "heap", "memory")
    assert first_range(browser) == ["2026-03-01 02:22:00", "2026-03-01 03:04:45"]
    assert staged.HOLDER in browser.texts(".holder.named")[0]
    assert browser.texts(".frames mark") == ["shop.Orders.total(Orders.java:88)"]
    assert len(browser.texts(".flame")) == 1
    assert staged.DEATH["evidence"] in browser.texts(".finding")[1]
    browser.find(".incident:nth-child(2) .kept summary").click()
    browser.wait_for_text(".incident:nth-child(2) .holder.named", staged.HOLDER)


def test_each_step_is_a_click_and_has_an_address(browser, open_report, troubled_night):
    open_report(troubled_night)
    browser.find(".story li:nth-child(2) a").click()
    wait_for_focus_on(browser, staged.STUCK["title"])
    browser.driver.refresh()
    wait_for_focus_on(browser, staged.STUCK["title"])
    browser.find(".timeline .track .exit").click()
    wait_for_focus_on(browser, staged.DEATH["title"])

    browser.find(".to-charts button").click()
    browser.next_frame()
    assert first_range(browser) == ["2026-03-01 02:31:30", "2026-03-01 03:04:45"]
    type_time(browser, "from", "02:50")
    wait_for(lambda: f"from={EPOCH + 10200}" in browser.driver.current_url, "the range in the address")
    browser.driver.refresh()
    assert first_range(browser)[0] == "2026-03-01 02:50:00"

    open_report(troubled_night, address="#quiet-7")
    wait_for_focus_on(browser, "quiet-7")
    open_report(troubled_night, address="#carts?incident=ffffffffffff")
    assert browser.texts(".verdict") == ["That incident is not in this report"]


def test_a_name_and_times_choose_a_part(browser, open_report, troubled_night):
    open_report(troubled_night, "orders")
    assert browser.texts(".story h2") == ["orders had trouble: 1 exit and 1 critical finding"]
    open_report(troubled_night, "--since=2026-03-01T04:30Z", "--until=2026-03-01T05:00Z")
    assert browser.texts(".story h2") == ["No finding and no exit is recorded for 13 JVMs"]
    assert first_range(browser) == ["2026-03-01 04:30:00", "2026-03-01 05:00:00"]
    open_report(troubled_night, "--until=2026-02-01")
    assert "The record goes from 2026-03-01 00:00:00 UTC" in browser.texts(".verdict")[0]

    unknown = report(troubled_night, "cart5", check=False)
    assert (unknown.returncode, unknown.stdout) == (3, b"") and b"carts" in unknown.stderr
    with open("/dev/full", "w") as full:
        assert report(troubled_night, check=False, stdout=full).returncode == 1
    ours, terminal = pty.openpty()
    refused = report(troubled_night, check=False, stdout=terminal)
    os.close(ours)
    os.close(terminal)
    assert refused.returncode == 2 and b"> report.html" in refused.stderr


def test_a_range_may_lie_inside_a_pause_or_an_outage(browser, open_report, tmp_path):
    with Record(tmp_path / "record") as record:
        shop = record.life("shop", 0, 1200, step=None)
        before = staged.history(EPOCH, EPOCH + 600, 2, lambda _: 100 * MIB)
        before["pauses"]["seconds"][36] = 55  # it ends at 360 s
        record.history(shop, before)
        record.history(shop, staged.history(EPOCH + 900, EPOCH + 1200, 2, lambda _: 100 * MIB))
    open_report(tmp_path / "record", f"--since={EPOCH + 250}", f"--until={EPOCH + 320}")
    assert browser.evaluate(DRAWN_PAUSES).count(55) == 1
    assert not browser.texts(".unsampled-note")

    open_report(tmp_path / "record", f"--since={EPOCH + 700}", f"--until={EPOCH + 800}")
    assert "lacks samples of shop from 00:11:40 until 00:13:20" in browser.texts(".story")[0]
    open_report(tmp_path / "record")
    assert browser.find(".track .unsampled").get_attribute("style") == "left: 50%; width: 25%;"


def test_it_is_whole_on_paper_in_a_capture_and_on_a_phone(browser, open_report, troubled_night):
    open_report(troubled_night)
    pages = PrintedPages(browser)
    printed = pages.text()
    for words in ("It exited with status 3", "Stacks at 02:59:55", "Orders.java:88", "Flame graph at"):
        assert words in printed
    assert printed.count("GC pauses") == 3
    line = [y for x, y in pages.red_places() if 0.75 < x < 0.8 and y > 0.6]
    assert max(line) - min(line) > 0.1, "the exit is drawn through the first chart, near its right end"
    wait_for(lambda: len(browser.texts(".kept[open]")) == 3, "what was opened for paper to be shut again")

    capture = red_places_in(browser, full_page_capture(browser))
    assert capture["height"] == pytest.approx(browser.evaluate("document.body.scrollHeight"), abs=40)
    for size in [(390, 844), (844, 390)]:
        browser.resize(*size)
        wait_for(lambda: not browser.overflows_sideways(), "the page to fit")
        browser.wait_for_charts("heap")


def test_a_server_gives_the_same_file(troubled_night, start_exporter, tmp_path):
    def data_of(page):
        elements = re.findall(rb'<script type="application/json" class="(\w+)">(.*)</script>', page)
        whole = json.loads(elements.pop()[1])
        return elements, whole["incidents"], whole["jvms"]

    shutil.copytree(troubled_night, tmp_path / "record")
    part = ["carts", f"--since={EPOCH + HOUR}", f"--until={EPOCH + 3 * HOUR + 2}"]
    from_disk = data_of(report(troubled_night, *part).stdout)
    exporter = start_exporter(f"--storage.path={tmp_path / 'record'}", "--storage.retention=3650d",
                              "--target.match=no such program")

    def is_the_same():
        asked = subprocess.run([BINARY, "report", f"--server={exporter.url}", *part], capture_output=True)
        return asked.returncode == 0 and data_of(asked.stdout)[1:] == from_disk[1:]

    wait_for(is_the_same, "the server's report")
    assert [name for name, _ in from_disk[0]] == [b"history", b"attachment", b"attachment"]


def test_all_can_be_reached_by_keyboard(browser, open_report, troubled_night):
    open_report(troubled_night, "orders")
    assert controls_that_tab_misses(browser) == []


def test_outside_text_stays_text_and_damage_stays_small(browser, open_report, tmp_path):
    markup = "</script><!--<img src=x onerror=alert(1)>?a=#"
    with Record(tmp_path / "record") as record:
        life = record.life(markup, 0, 600, ending={"reason": "unknown", "evidence": markup}, seen=False)
        texts = dict.fromkeys(("title", "subject", "evidence", "remedy"), markup)
        record.finding(life, {**staged.STUCK, **texts}, 300, 600, "unwatched")
        record.attach(life, "stacks", 310, json.dumps(staged.dump("shop")).replace("worker2", markup))
        record.attach(life, "memory", 320, '{"cut": "' + markup)
    path = open_report(tmp_path / "record")
    assert "between 00:10:00 and 00:20:00, while jvmpulse was down" in browser.texts(".story li")[0]
    assert browser.texts("h1") == [markup] and any(markup in text for text in browser.texts(".group"))
    browser.find(".story a").click()
    wait_for_focus_on(browser, markup)
    browser.find(".kept:not([open]) summary").click()
    browser.wait_for_text(".kept .footnote", "damaged")
    assert browser.evaluate("document.images.length") == 0

    path.write_bytes(path.read_bytes()[:-200])
    browser.open(path.as_uri())
    assert browser.texts(".verdict h2") == ["This file is cut off"]


def test_its_size_is_bounded_and_the_gravest_is_kept(browser, open_report, tmp_path):
    seeded = random.Random(1)
    padded = json.dumps({**staged.dump("shop"), "padding": "x" * (5 * MIB)})
    with Record(tmp_path / "record") as record:
        shop = record.life("shop", 0, 12 * HOUR, step=8)
        for hour, finding in enumerate([staged.STUCK, *[staged.RUNAWAY] * 3], 1):
            record.finding(shop, finding, hour * HOUR, hour * HOUR + 60)
            record.attach(shop, "stacks", hour * HOUR, padded)
        for number in range(210):
            record.life(f"job-{number}", seeded.randrange(HOUR), 2 * HOUR, step=None)
    path = open_report(tmp_path / "record")
    assert path.stat().st_size < 13 * MIB
    notes = " ".join(browser.texts(".footnote"))
    assert "Only 200 of the 211 JVMs" in notes and len(re.findall("Left out, to keep", notes)) == 2
    assert browser.texts(".frames mark") == ["shop.Orders.total(Orders.java:88)"]
    assert browser.evaluate(STEP_AT, EPOCH + HOUR) == 8 and browser.evaluate(STEP_AT, EPOCH + 9 * HOUR) > 60
