"""Grouped stacks, flame graphs and the memory of a real JVM, in a browser."""

import json
import re

import pytest
from selenium.webdriver import Keys

from browser import once_recorded, start_browser
from harness import wait_for
from stacks.shop import MARKUP, Shop, run

PROFILE_DATA = re.compile(r'(?<=class="profile-data">).*(?=</script>)')


@pytest.fixture(scope="module")
def browser():
    with start_browser() as started:
        yield started


@pytest.fixture(scope="module")
def shop():
    with Shop() as running:
        yield running


def test_the_page_takes_a_dump_and_a_profile_when_asked(browser, shop, start_exporter):
    browser.open(once_recorded(start_exporter(f"--target.pid={shop.pid}")), width=390)
    browser.wait_for_charts("cpu")
    assert not any(re.search("threads|profile|memory", address) for address in browser.requests())

    browser.click(".tabs a", "Stacks")
    browser.wait_for_text(".group summary", "5 threads of clerk: lock, at Shop.book")
    assert "left" in browser.texts(".deadlock")[0]
    browser.find(".groups .filter").send_keys("<img")
    browser.wait_for_text(".group .detail", MARKUP)
    assert any(frame.startswith("Shop.awaitCall(Shop.java:") for frame in browser.texts(".frames .own"))
    assert not browser.overflows_sideways() and browser.evaluate("document.images.length") == 0

    browser.evaluate("location.hash = '#Shop?view=profile&kind=wall&seconds=2'")
    browser.wait_for_text(".stacks-state", "wall profile of")
    browser.find(".flame .filter").send_keys("shop.book", Keys.ENTER)
    assert browser.texts(".flame-caption b") == ["Shop.book"]
    assert not browser.overflows_sideways() and browser.console_errors() == []


def test_the_page_shows_who_holds_the_heap_and_the_resident_parts(browser, shop, start_exporter):
    browser.open(start_exporter(f"--target.pid={shop.pid}").url + "/#Shop?view=memory", width=390)
    browser.wait_for_text(".heap .detail", "were reachable")
    browser.wait_for_text(".table-resident", "Java heap")
    assert browser.texts(".holder") and "byte[]" in [row[0] for row in browser.rows("classes")]
    assert not browser.overflows_sideways() and browser.console_errors() == []


def test_the_page_says_why_there_are_no_stacks(browser, shop, start_exporter):
    browser.open(start_exporter(f"--target.pid={shop.pid}", "--no-read-memory").url)
    browser.click(".tabs a", "Stacks")
    browser.wait_for_text(".stacks .failure", "--no-read-memory")


@pytest.fixture(scope="module")
def profile_file(shop):
    return run("profile", shop.pid, "--kind=wall", "--duration=300ms", "--format=html").stdout.decode()


def test_the_file_needs_no_network_and_has_its_librarys_licence(browser, profile_file, tmp_path):
    (tmp_path / "profile.html").write_text(profile_file)
    browser.open(f"file://{tmp_path}/profile.html")
    browser.wait_for_text(".flame-caption", "100% of all")
    assert browser.texts("h1") == ["Shop"] and "Mike Bostock" in profile_file
    assert browser.requests() == [] and browser.console_errors() == []


def test_a_graph_of_20000_frames_is_searched_and_zoomed(browser, profile_file, tmp_path):
    """Under the root: a recursion 1,000 deep that takes 30 s, and 19,000 leaves that take 19 s."""
    depth, leaves = 1000, 19_000
    profile = {"target": "big", "title": "", "notes": [], "own": [False, True, False, False],
               "names": ["all", "shop.Tree.walk", "lib.Small.leaf", MARKUP.replace("/", "")],
               "nodes": {"parent": [0, *range(depth), depth, *[0] * leaves],
                         "name": [0, *[1] * depth, 3, *[2] * leaves],
                         "self_seconds": [0, *[0] * depth, 30, *[0.001] * leaves]}}
    (tmp_path / "big.html").write_text(PROFILE_DATA.sub(lambda _: json.dumps(profile), profile_file))
    browser.open(f"file://{tmp_path}/big.html")
    browser.wait_for_text(".flame-caption", "49.00 s")
    assert 0 < browser.evaluate("flameGraph.drawn.length") < 100, "what is drawn is bounded by the pixels"

    def zoomed():
        return browser.evaluate("flameGraph.zoomed.name")

    browser.find(".flame .filter").send_keys("walk")
    assert browser.texts(".flame-found") == ["61% of all, in 1 place"]
    browser.press(Keys.TAB, Keys.TAB, Keys.ARROW_DOWN, Keys.ARROW_RIGHT, Keys.ENTER)
    assert zoomed() == "lib.Small.leaf"
    browser.press(Keys.ESCAPE)
    assert zoomed() == "all"

    box = browser.evaluate("flameGraph.canvas.getBoundingClientRect().toJSON()")
    browser.stroke("mouse", [(box["x"] + 50, box["y"] + 70)])
    assert browser.evaluate("flameGraph.zoomed.depth") == 3

    browser.find(".flame .filter").clear()
    browser.find(".flame .filter").send_keys("<img", Keys.ENTER)
    assert browser.texts(".flame-caption b") == [profile["names"][3]]
    assert browser.evaluate("flameGraph.drawn.some(({node}) => node.depth === 1001)")
    assert browser.evaluate("document.images.length") == 0 and browser.console_errors() == []

    def brightness():
        return browser.evaluate("flameGraph.canvas.getContext('2d').getImageData(600, 25, 1, 1).data[1]")

    assert brightness() > 128
    browser.prefer_dark(True)
    wait_for(lambda: 0 < brightness() < 128, "dark colours")
    browser.prefer_dark(False)
