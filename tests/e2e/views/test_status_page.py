"""The live page, in a browser."""

import json
import re
import signal
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from selenium.webdriver import Keys

from browser import once_recorded, start_browser
from harness import ROOT, Child, wait_for

MARKUP = "<img src=x>"  # short enough for a thread's name, of which the kernel keeps 15 bytes


@pytest.fixture(scope="module")
def browser():
    with start_browser() as started:
        yield started


@pytest.fixture
def sleeper(cleanup):
    return lambda: cleanup(Child(["sleep", "600"]))


def status_of(exporter, query=""):
    return json.loads(exporter.get("/api/v1/status" + query))


def stable_keys(value):
    if isinstance(value, dict):
        return set(value).union(*(stable_keys(inner) for key, inner in value.items() if key != "view"))
    return set().union(*map(stable_keys, value)) if isinstance(value, list) else set()


def listed(browser):
    return browser.evaluate("[...document.querySelectorAll('.table-jvms [title]')].map((a) => a.title)")


def test_a_jvm_with_no_flags_is_drawn_and_outside_text_stays_text(browser, start_jvm, watch_named):
    jvm = start_jvm(f"pool={MARKUP}:1:0.1", "garbage=10", options=["-Xmn8m"])
    # A thread's name is cut where markup begins, but a rule may put it in that of a pool.
    exporter = watch_named({"shop": jvm.pid}, "--sizing.min-window=10s",
                           threads={"rules": [{"match": "^<img", "pool": MARKUP}]})
    browser.open(once_recorded(exporter))

    browser.wait_for_charts("cpu", "roles", "pauses", "heap", "memory")
    assert browser.driver.current_url.endswith("#shop") and "shop" in browser.texts("h1")[0]
    assert re.search(rf"pid {jvm.pid}, .*, up \d+ (s|min)", browser.texts(".heading p")[0])
    wait_for(
        lambda: ["unnamed", MARKUP] in [row[:2] for row in browser.rows("threads")],
        "a thread and its pool",
    )
    browser.wait_for_text(".table-pauses h2", "from the JVM's counters")
    wait_for(lambda: "file descriptors" in [row[0] for row in browser.rows("limits")], "its descriptors")
    browser.wait_for_text(".notes", "The JVM counts")
    assert not re.search(r"\b(gc_pauses|process_cpu|g1_model)\b", browser.texts("main")[0])
    assert browser.evaluate("document.images.length") == 0

    # A finding that comes or goes moves the charts from under the pointer, so each stroke may be repeated.
    def stroke(kind, *from_the_right, press=True):
        box = browser.plot_box("cpu")
        browser.stroke(kind, [(box["right"] - x, box["y"] + 80) for x in from_the_right], press=press)

    def all_show_one_moment():
        moments = browser.texts(".chart .moment")
        return re.search(r"\d:\d\d$", moments[0]) and moments == moments[:1] * 5

    wait_for(lambda: stroke("mouse", 200, 15) or browser.texts(".is-zoomed"), "a drag to zoom")
    wait_for(lambda: stroke("mouse", 30, press=False) or all_show_one_moment(), "the moment under the mouse")

    browser.open(exporter.url, width=360)
    browser.wait_for_charts("cpu", "roles", "pauses", "heap")
    wait_for(lambda: stroke("touch", 20) or all_show_one_moment(), "the moment under a finger")
    assert not browser.overflows_sideways()
    assert "Id" in browser.texts(".table-threads th")
    assert browser.evaluate(
        "[...document.querySelectorAll('.bar > *')].every((node) => node.scrollWidth <= node.clientWidth)"
    )

    wait_for(lambda: len(browser.rows("sizing")) == 4, "the advised sizes")
    documented = set(re.findall(r"`(\w+)`", (ROOT / "docs" / "status-page.md").read_text()))
    answers = [status_of(exporter, "?target=shop"), json.loads(exporter.get("/api/v1/history?target=shop"))]
    assert stable_keys(answers) - documented == set()
    assert {url.split("?")[0] for url in browser.requests()} == {
        f"{exporter.url}/api/v1/{route}" for route in ("status", "history", "incidents")}
    assert browser.console_errors() == []


def test_the_worst_jvm_is_first_and_keeps_its_findings_once_it_has_ended(
    browser, start_jvm, watch_named, make_cgroup
):
    cgroup = make_cgroup(2)
    slow = start_jvm("pool=worker:2:1", prefix=cgroup.prefix)
    blind = start_jvm("pool=idle:1:0", options=["-XX:-UsePerfData"])
    cgroup.set_quota(0.1)
    cgroup.go_first()
    browser.open(once_recorded(watch_named({"a-blind": blind.pid, "slow": slow.pid})))

    browser.wait_for_text(".table-jvms", "Throttled by its CPU quota")
    wait_for(lambda: listed(browser) == ["slow", "a-blind"], "the worst to be first")
    wait_for(lambda: "of 0.1" in browser.texts(".table-jvms [data-label=Cores]")[0], "its quota")
    browser.click("a[title=a-blind]")
    browser.wait_for_text(".verdict.unsure", "Not fully checked")
    checks = re.compile(r"Not checked: .*GC pauses.*Checked: .*CPU", re.DOTALL)
    wait_for(lambda: any(map(checks.search, browser.texts(".verdict"))), "what was checked, and what not")
    assert "-XX:-UsePerfData" in browser.texts(".sources code")

    browser.driver.back()
    browser.click("a[title=slow]")
    browser.wait_for_text(".finding.warning", "Throttled by its CPU quota")
    assert browser.texts("main h2")[0] in browser.texts(".finding h2") and "finding" in browser.driver.title
    slow.kill()
    browser.wait_for_text(".verdict", "below are its last")
    wait_for(lambda: browser.texts(".verdict h2")[0].startswith("Killed"), "how it ended")
    assert "Throttled by its CPU quota" in browser.texts(".finding h2")
    assert "worker" in [row[1] for row in browser.rows("threads")] and browser.figures()["CPU"] != "-"
    browser.wait_for_charts("cpu")
    assert browser.console_errors() == []


def test_a_restart_is_marked_with_its_reason_and_breaks_the_lines(
    browser, start_jvm, start_exporter, tmp_path
):
    def start():
        return start_jvm("garbage=10", options=["-Xmn8m", f"-Dhome={tmp_path}"])

    jvm = start()
    exporter = start_exporter(f"--target.match=-Dhome={tmp_path}")
    browser.open(exporter.url)
    browser.wait_for_charts("heap")
    jvm.kill()
    pid = start().pid
    browser.wait_for_text(".heading", f"pid {pid}")

    restart = re.compile(r"The JVM before this one ended \d+ (s|min) ago\. Killed")
    wait_for(lambda: any(map(restart.search, browser.texts(".restart"))), "how the last one ended")
    browser.wait_for_text(".flag", "Killed")
    wait_for(lambda: browser.evaluate(
        "((graph) => Array.from({length: graph?.numRows()}, (_, row) => graph.getValue(row, 1)))"
        "(page.charts.grid.charts[3].graph).some(Number.isNaN)"
    ), "a break in the heap's line")


def test_the_longest_pause_agrees_with_the_chart_after_jvmpulse_starts_late(
    browser, start_jvm, start_exporter, tmp_path
):
    log = tmp_path / "gc.log"
    jvm = start_jvm("garbage=30", options=["-Xmn8m", f"-Xlog:gc*:file={log}:time,uptime,tags"])
    wait_for(lambda: "GC(2)" in log.read_text(), "pauses")
    jvm.rest()
    browser.open(start_exporter(f"--target.pid={jvm.pid}").url)
    browser.wait_for_charts("pauses")
    assert wait_for(lambda: browser.figures()["Longest pause"].strip("-"), "the figure").endswith("s")


def test_the_address_names_what_is_shown(browser, watch_named, sleeper):
    names = ["api@eu", "c++", "charts", "night job"]
    exporter = watch_named({name: sleeper().pid for name in names})
    browser.open(once_recorded(exporter))
    wait_for(lambda: listed(browser) == names, "the table, in the order of the names")
    browser.click(".table-jvms tr:nth-child(2) a")
    browser.wait_for_text("h1", "c++")
    browser.driver.back()
    wait_for(lambda: listed(browser) and not browser.texts(".heading"), "the table again")

    for name in names:
        browser.open(f"{exporter.url}/#{name}")
        browser.wait_for_text(".heading", name)
        assert browser.texts(".figure") and browser.evaluate("scrollY") == 0
    browser.open(exporter.url + "/#night+job?view=incidents")
    wait_for(lambda: browser.address() == "#night%20job?view=incidents", "a plus to be taken for a space")
    browser.open(exporter.url + "/#payments")
    browser.wait_for_text("h1", "No JVM named payments")
    assert not browser.texts(".figure") and browser.console_errors() == []


def test_one_of_fifty_is_found_by_keys_and_the_focus_survives(browser, watch_named, sleeper):
    sleepers = {f"job-{number}": sleeper() for number in range(10, 60)}
    browser.open(watch_named({name: child.pid for name, child in sleepers.items()}).url)
    wait_for(lambda: len(listed(browser)) == 50, "fifty targets")

    browser.find(".filter").send_keys("job-4x")
    assert browser.texts(".rows") == ['No JVM\'s name contains "job-4x".']
    browser.find(".filter").send_keys(Keys.BACKSPACE)
    wait_for(lambda: listed(browser) == [f"job-4{digit}" for digit in range(10)], "the ten that match")
    browser.find("a[title=job-42]").send_keys(Keys.ENTER)
    browser.wait_for_text(".heading", f"pid {sleepers['job-42'].pid}")
    browser.wait_for_focus("?heading")
    browser.driver.back()
    browser.wait_for_focus("job-42")
    sleepers["job-42"].kill()
    wait_for(lambda: listed(browser).index("job-42") != 2, "the list to shift")
    assert browser.focused() == "job-42"


def test_the_page_says_when_the_exporter_stops_answering_and_recovers(browser, watch_named, sleeper):
    exporter = watch_named({"sleep": sleeper().pid})
    browser.open(exporter.url)
    browser.wait_for_text("h1", "sleep")
    wait_for(lambda: not browser.texts(".notice"), "a page with no notice")

    exporter.process.send_signal(signal.SIGSTOP)
    browser.wait_for_text(".notice", "not answering (timed out)")
    exporter.process.send_signal(signal.SIGCONT)
    wait_for(lambda: not browser.texts(".notice"), "the notice to go")
    exporter.stop()
    browser.wait_for_text(".notice", "not answering (no connection)")
    assert browser.texts("h1") == ["sleep"]
    browser.evaluate("Object.defineProperty(navigator, 'onLine', {value: false}) && null")
    browser.wait_for_text(".notice", "This device is offline")


@pytest.mark.parametrize("status", [200, 302, 403])
def test_a_proxys_sign_in_page_gets_a_plain_message(browser, start_exporter, cleanup, status):
    page = start_exporter("--target.match=^no such process$").get("/")

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path == "/" else status)
            self.send_header("Content-Type", "text/html")
            self.send_header("Location", "/sign-in")
            self.end_headers()
            self.wfile.write((page if self.path == "/" else "<h1>Sign in</h1>").encode())

    proxy = cleanup(ThreadingHTTPServer(("127.0.0.1", 0), Proxy))
    threading.Thread(target=proxy.serve_forever, args=[0.05], daemon=True).start()
    try:
        browser.open(f"http://127.0.0.1:{proxy.server_port}/")
        browser.wait_for_text(".notice", "asks you to sign in")
    finally:
        proxy.shutdown()


def test_without_a_target_the_page_says_what_to_try(browser, start_exporter):
    exporter = start_exporter("--target.match=^no such process$", "--web.telemetry-path=/figures")
    browser.open(exporter.url)
    browser.wait_for_text("main", "jvmpulse check")
    assert "--target.match=^no such process$" in browser.texts("main code")
    assert browser.evaluate("document.querySelector('.links a').href") == exporter.url + "/figures"
    assert browser.console_errors() == []


def test_the_page_follows_a_change_to_dark(browser, watch_named, sleeper):
    browser.open(watch_named({"sleep": sleeper().pid}).url)
    browser.wait_for_charts("cpu")
    colours = "page.charts.grid.charts[0].graph.getColors()"
    light = browser.evaluate(colours)[0]
    browser.prefer_dark(True)
    wait_for(lambda: browser.evaluate(colours)[0] != light, "other colours")
    browser.prefer_dark(False)
