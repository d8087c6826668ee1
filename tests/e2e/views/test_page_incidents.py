"""Real JVMs in trouble, on the live page."""

import json
import re
import urllib.error
import urllib.request
from pathlib import Path

import pytest

from browser import start_browser
from harness import LOOPBACK, wait_for
from stacks.shop import Shop
from vm.programs import Program, compile_programs


@pytest.fixture(scope="module")
def browser():
    with start_browser() as started:
        yield started


def notes(browser):
    return dict(browser.evaluate("[...document.querySelectorAll('.figure')]"
                                 ".map((node) => [node.firstChild.innerText, node.lastChild.innerText])"))


def status_for_a_stranger(url):
    try:
        return LOOPBACK.open(urllib.request.Request(url, headers={"X-Forwarded-For": "192.0.2.1"})).status
    except urllib.error.HTTPError as refusal:
        return refusal.code


def test_a_quiet_jvm_runs_out_of_memory_and_is_restarted(browser, start_exporter, cleanup, tmp_path):
    compile_programs(tmp_path, [Path(__file__).with_name("Brittle")])

    def start():
        options = ["-Xmx64m", "-XX:+ExitOnOutOfMemoryError", f"-Dhome={tmp_path}"]
        return cleanup(Program(tmp_path, "21-G1", "Brittle", options=options))

    jvm = start()
    exporter = start_exporter(f"--target.match=-Dhome={tmp_path}")
    browser.open(exporter.url + "/#Brittle")
    browser.wait_for_charts("cpu")
    wait_for(lambda: not {"not measured yet", "not known"} & set(notes(browser).values()), "each figure")
    wait_for(lambda: "last 15 s" in notes(browser)["Time in pauses"], "the window of the pauses' share")
    browser.wait_for_text(".table-limits", "not yet known: no collection yet")
    assert "not growing" not in browser.texts(".table-limits")[0]

    print(file=jvm.process.stdin, flush=True)
    browser.wait_for_text(".verdict.died", "Ended by an OutOfMemoryError")
    assert "its last 15 s" in notes(browser)["CPU"]
    assert browser.texts(".table-limits h2") == ["What could run out"]
    assert not re.search(r"is full in|\tfull in", browser.texts("main")[0])
    memory = [value for label, value in browser.figures().items() if "emory" in label]
    assert re.fullmatch(r"[1-9][\d.]+ [MG]iB", memory[0]), "from before its teardown"
    browser.wait_for_charts("cpu", "memory")

    jvm.process.wait()
    browser.wait_for_text(".heading", f"pid {start().pid}")
    browser.wait_for_text(".restart.died", "OutOfMemoryError")
    assert browser.driver.title.startswith("Ended by an OutOfMemoryError")
    assert not browser.texts(".verdict.calm")
    browser.click(".back")
    browser.wait_for_text(".table-jvms .state.died", "restarted")
    assert browser.driver.title.startswith("Brittle died")
    browser.click(".table-jvms .state a")
    browser.wait_for_text(".finding.critical .when", f"pid {jvm.pid}")
    browser.click(".steps a", "Charts")
    browser.wait_for_text(".flag", "OutOfMemoryError")


def test_a_deadlock_leads_to_its_line_its_charts_and_its_file_even_once_all_has_restarted(
    browser, start_exporter, cleanup, tmp_path
):
    shop = cleanup(Shop())
    exporter = start_exporter(f"--target.pid={shop.pid}")
    browser.open(exporter.url + "/#Shop?finding=deadlock")
    browser.wait_for_text(".finding.critical", "deadlocked")
    red, green, blue = map(int, re.findall(r"\d+", browser.evaluate(
        "getComputedStyle(document.querySelector('.finding')).borderLeftColor")))
    assert red > 3 * max(green, blue), "red, and not amber"

    def has_kept_stacks():
        incidents = json.loads(exporter.get("/api/v1/incidents"))["incidents"]
        return any(one["name"] == "deadlock" and one["attachments"] for one in incidents)

    wait_for(has_kept_stacks, "the stacks in the record")
    browser.wait_for_text(".deadlock", "wait for each other")
    shop.kill()
    exporter.stop()

    exporter = start_exporter("--target.match=^no such process$", state=exporter.state)
    browser.open(exporter.url + "/#Shop?finding=deadlock")
    browser.wait_for_text(".group.named .frames mark", "Shop.java:")
    browser.click(".steps a", "Charts")
    browser.wait_for_charts("cpu")
    browser.wait_for_text(".flag", "deadlocked")
    report = browser.evaluate("document.querySelector('.download').href")
    assert status_for_a_stranger(report) == 403
    assert status_for_a_stranger(exporter.url + "/api/v1/history?target=Shop") == 200
    assert "deadlock" not in exporter.get("/api/v1/history?target=Shop")
    with pytest.raises(urllib.error.HTTPError, match="404"):
        exporter.get("/api/v1/report?incident=000000000000")
    with LOOPBACK.open(report) as answer:
        assert re.fullmatch(r"jvmpulse-Shop-[\d-]+\.html", answer.headers.get_filename())
        (tmp_path / "ticket.html").write_bytes(answer.read())
    browser.open(f"file://{tmp_path}/ticket.html")
    browser.wait_for_text(".finding", "deadlocked")
