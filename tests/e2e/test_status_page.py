"""The status page and replay's HTML report, in headless Chromium."""

import json
import re
import signal
import subprocess

import pytest
from selenium.webdriver import ActionChains

from browser import Browser
from harness import BINARY, ROOT, Child, wait_for

MARKUP = "<img src=x>"  # short enough for a thread's name, of which the kernel keeps 15 bytes


@pytest.fixture(scope="module")
def browser():
    with Browser() as started:
        yield started


def status_of(exporter, query=""):
    return json.loads(exporter.get("/api/v1/status" + query))


def keys_within(value):
    if isinstance(value, dict):
        return set(value).union(*map(keys_within, value.values()))
    return set().union(*map(keys_within, value)) if isinstance(value, list) else set()


def report_of(folder, *logs):
    with open(folder / "report.html", "w") as report:
        subprocess.run([BINARY, "replay", "--format=html", *logs], stdout=report, check=True)
    return (folder / "report.html").as_uri()


def test_a_live_jvm_is_drawn_and_outside_text_stays_text(browser, start_jvm, start_exporter, tmp_path):
    log = tmp_path / "gc.log"
    jvm = start_jvm(f"pool={MARKUP}:1:0.2", "garbage=30", options=["-Xmn8m", f"-Xlog:gc*:file={log}"])
    config = tmp_path / "jvmpulse.yml"
    config.write_text(json.dumps({"target": {"rules": [{"pid": jvm.pid, "name": "shop"}]}}))
    exporter = start_exporter(f"--target.pid={jvm.pid}", f"--config.file={config}")
    browser.open(exporter.url)

    browser.wait_for_charts("cpu", "roles", "pauses", "heap")
    browser.wait_for_text("#threads td", MARKUP + "-1")
    browser.wait_for_text("#pools td", MARKUP)
    assert browser.texts("h1") == ["shop"]
    assert browser.evaluate("document.images.length") == 0
    assert f"GC log: /proc/{jvm.pid}/root{log}" in browser.texts("#sources p")

    chart = browser.driver.find_element("css selector", "#chart-cpu .canvas")
    ActionChains(browser.driver).move_to_element(chart).perform()
    moments = browser.texts(".moment")
    assert moments[0] and moments == moments[:1] * 4

    light = browser.evaluate("getComputedStyle(document.body).backgroundColor")
    browser.emulate(width=360, scheme="dark")
    assert browser.evaluate("getComputedStyle(document.body).backgroundColor") != light
    wait_for(lambda: browser.evaluate("document.querySelector('canvas').width") < 360, "a narrow chart")
    browser.wait_for_charts("cpu", "roles", "pauses", "heap")
    assert browser.evaluate("document.documentElement.scrollWidth") <= 360

    documented = set(re.findall(r"`(\w+)`", (ROOT / "docs" / "status-page.md").read_text()))
    assert keys_within(status_of(exporter, "?target=shop")) - documented == set()
    assert {url.split("?")[0] for url in browser.requests()} == {exporter.url + "/api/v1/status"}
    assert browser.console_errors() == []


def test_findings_come_first_and_no_log_has_a_remedy(browser, start_jvm, start_exporter, make_cgroup):
    cgroup = make_cgroup(2)
    jvm = start_jvm("pool=worker:2:1", prefix=cgroup.prefix)
    cgroup.set_quota(0.1)
    browser.open(start_exporter(f"--target.pid={jvm.pid}").url)

    browser.wait_for_text(".finding", "Throttled by its CPU quota")
    assert browser.texts("main h2")[0] in browser.texts(".finding h2")
    assert "finding" in browser.driver.title
    assert "writes no GC log" in browser.texts("#chart-pauses .absence")[0]
    assert any(flag.startswith("-Xlog:gc*:file=") for flag in browser.texts("#sources code"))
    assert browser.console_errors() == []


def test_the_page_says_when_the_exporter_stops_answering_and_recovers(browser, start_exporter, cleanup):
    exporter = start_exporter(f"--target.pid={cleanup(Child(['sleep', '600'])).pid}")
    browser.open(exporter.url)
    browser.wait_for_text("h1", "sleep")
    assert browser.texts("#notice") == []

    exporter.process.send_signal(signal.SIGSTOP)
    browser.wait_for_text("#notice", "not answering (timed out)")
    exporter.process.send_signal(signal.SIGCONT)
    wait_for(lambda: not browser.texts("#notice"), "the notice to go")
    exporter.stop()
    browser.wait_for_text("#notice", "not answering (no connection)")
    assert browser.texts("h1") == ["sleep"]


def test_one_of_fifty_targets_can_be_found_and_outlives_its_process(browser, start_exporter, cleanup):
    sleepers = {child.pid: child for child in (cleanup(Child(["sleep", "600"])) for _ in range(50))}
    exporter = start_exporter(*(f"--target.pid={pid}" for pid in sleepers))
    browser.open(exporter.url)
    wait_for(lambda: len(browser.texts("#target-list a")) == 50, "fifty targets")
    wanted = max(status_of(exporter)["targets"], key=lambda target: (len(target["name"]), target["name"]))

    browser.driver.find_element("id", "filter").send_keys(wanted["name"])
    assert browser.texts("#target-list .name") == [wanted["name"]]
    browser.driver.find_element("css selector", "#target-list a").click()
    browser.wait_for_text(".heading", f"pid {wanted['pid']}")
    browser.wait_for_charts("cpu")

    sleepers[wanted["pid"]].kill()
    browser.wait_for_text(".verdict", "has ended")
    assert browser.texts("h1") == [wanted["name"]]
    browser.wait_for_charts("cpu")
    assert browser.console_errors() == []


def test_without_a_target_the_page_says_what_to_try(browser, start_exporter):
    exporter = start_exporter("--target.match=^no such process$", "--web.telemetry-path=/figures")
    browser.open(exporter.url)
    browser.wait_for_text("main", "jvmpulse check")
    assert browser.evaluate("document.querySelector('#links a').href") == exporter.url + "/figures"
    assert browser.console_errors() == []


def test_a_report_is_one_file_that_draws_each_log(browser, tmp_path):
    name = f"<!--<script>{MARKUP}.log"
    (tmp_path / name).write_text(
        "".join(f"GC({n}) Pause Young (Allocation Failure) 30M->10M(64M) {n + 1}.000ms\n" for n in range(30)))
    browser.open(report_of(tmp_path, ROOT / "examples" / "g1.log.gz", tmp_path / name))

    browser.wait_for_charts("pauses", "heap")
    assert browser.texts(".chart h2") == ["GC pauses", "Heap"]
    assert browser.texts("#target-list .name")[1] == name
    browser.driver.find_element("css selector", "#target-list a:last-child").click()
    browser.wait_for_text("h1", name)
    browser.wait_for_charts("pauses", "heap")
    assert browser.texts(".figure .value")[:2] == ["30", "465\N{NO-BREAK SPACE}ms"]
    assert browser.evaluate("document.images.length") == 0
    assert browser.requests() == []
    assert browser.console_errors() == []
