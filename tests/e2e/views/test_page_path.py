"""The way from an alarm to its cause on the live page, with made-up answers behind it."""

import time
from urllib.parse import parse_qs

import pytest
from selenium.webdriver import Keys

from browser import start_browser
from harness import wait_for
from staged import DAY, StagedExporter
from staged_data import HOLDER, LEAK, LINE


@pytest.fixture(scope="module")
def browser():
    with start_browser() as started:
        yield started


@pytest.fixture
def site(cleanup):
    return cleanup(StagedExporter())


def asked(site, route):
    return [parameters for name, parameters in site.asked if name == route]


def shown_range(browser):
    return browser.evaluate("((range) => [range.from, range.to])(page.charts.grid.viewport.range)")


def first_charted(browser):
    return browser.evaluate("page.charts.grid.charts[3].series[0]?.times[0] ?? 1e12")


def test_each_step_is_one_click_with_an_address_that_survives_a_reload_and_back(browser, site):
    browser.open(site.url)
    steps = [((".table-jvms .state a", "stuck"), (".frames mark", "shop.Orders.total(Orders.java:88)")),
             ((".steps a", "Flame graph"), (".flame-caption", "100% of all")),
             ((".steps a", "Charts"), (".flag", "A pool's threads are all stuck"))]
    addresses = []
    for link, sight in steps:
        browser.click(*link)
        browser.wait_for_text(*sight)
        assert browser.texts(".finding .subject") == [LINE]
        addresses.append(browser.address())
    assert addresses[0] == "#orders?finding=pool_stuck" and len(set(addresses)) == 3
    assert browser.find(".download").get_attribute("href") == \
        f"{site.url}api/v1/report?incident={site.incidents[0]['id']}"

    browser.driver.back()
    browser.wait_for_text(*steps[1][1])
    assert len(asked(site, "profile")) == 1 and not asked(site, "threads"), "Back takes nothing anew"
    browser.driver.back()
    browser.wait_for_text(*steps[0][1])
    browser.driver.back()
    browser.wait_for_focus("?state orders")
    for address, (_, sight) in zip(addresses, steps):
        browser.open(site.url + address)
        browser.wait_for_text(*sight)
    assert browser.console_errors() == []


def test_an_alerts_link_leads_to_the_open_or_else_the_latest_incident(browser, site):
    browser.open(site.url + "#orders?finding=pool_stuck")
    browser.wait_for_text(".finding .when", "open since")
    site.jvms[0].findings = []
    del site.incidents[0]
    browser.refresh_figures()
    browser.wait_for_text(".finding .when", "for 7 min")
    browser.wait_for_text(".frames mark", "Orders.java:88")

    browser.open(site.url + "#night-job?finding=heap_full,heap_growing")
    browser.wait_for_text(".holder.named", HOLDER)
    browser.click(".related a", "OutOfMemoryError")
    browser.wait_for_text(".finding.critical h2", "OutOfMemoryError")
    browser.wait_for_text(".holder.named", HOLDER)
    browser.click(".steps a", "Charts")
    browser.wait_for_charts("heap")
    ended = site.began - 2 * DAY
    wait_for(lambda: shown_range(browser) == [ended - 600, ended], "its last minutes")

    browser.open(site.url + "#idle?finding=deadlock")
    browser.wait_for_text(".no-incident", "deadlock does not hold")
    assert browser.figures()
    browser.open(site.url + "#orders?incident=ffffffffffff")
    browser.wait_for_text(".no-incident", "not in the record")


def test_the_list_of_incidents_is_filtered_and_leads_to_what_was_kept(browser, site):
    browser.open(site.url + "#?view=incidents&q=night")
    wait_for(lambda: [row[1].strip() for row in browser.rows("incidents")] == ["night-job"] * 2, "its two")
    browser.click(".table-incidents td:last-child a", "Memory")
    browser.wait_for_text(".holder.named", HOLDER)
    assert not asked(site, "memory")
    browser.driver.back()
    wait_for(lambda: len(browser.rows("incidents")) == 2, "the list, as it was filtered")


def test_the_memory_view_has_holders_parts_growth_coverage_and_reasons(browser, site):
    browser.open(site.url + "#carts?view=memory", width=390)
    browser.wait_for_text(".heap .path", "shop.Cart.items")
    assert "thinned to 31%" in browser.texts(".heap .detail")[0] and "+60 MiB" in browser.texts(".growth")[0]
    assert ["malloc, in use (unknown allocator)", "-", ""] in browser.rows("resident")
    assert browser.rows("classes")[0][0] == "byte[]" and browser.rows("loaders")[0][0] == "shop.PluginLoader"
    assert not browser.overflows_sideways()
    browser.refresh_figures()
    browser.click(".controls button", "Trace now")
    wait_for(lambda: len(asked(site, "memory")) == 2, "a trace")
    assert asked(site, "memory") == [{"target": "carts", "latest": "1"}, {"target": "carts"}]


def test_the_charts_reach_over_the_whole_record_and_their_range_is_in_the_address(browser, site):
    browser.open(site.url + "#carts")
    wait_for(lambda: browser.evaluate("page.charts.hadRecord"), "the record's extent")
    assert "Last traced" in browser.texts(".chart-heap .legend")[0]
    browser.click(".zoom button", "All")
    wait_for(lambda: first_charted(browser) < site.began - 2.9 * DAY, "three days of history")
    wait_for(lambda: "from=" in browser.address(), "the range in the address")
    assert float(parse_qs(browser.address().split("?")[1])["from"][0]) == site.began - 3 * DAY

    since, until = site.began - DAY, site.began - DAY + 3600
    browser.open(f"{site.url}#orders?from={since * 1000:.0f}&to={until * 1000:.0f}")
    wait_for(lambda: browser.evaluate("page.charts.hadRecord") and shown_range(browser) == [since, until]
             and first_charted(browser) <= since, "the hour that Grafana's link names")
    browser.click("a.flag", "stuck")
    browser.wait_for_text(".finding .when", time.strftime("%Y-%m-%d", time.localtime(since)))
    browser.open(f"{site.url}#orders?at={site.began - 9 * DAY}")
    browser.wait_for_text(".charts-note", "Nothing is kept of")


@pytest.mark.parametrize("query", ["from=1800000600&to=1800000000", "at=1000", "from=1&to=1e26"])
def test_times_that_make_no_range_leave_the_charts_readable(browser, site, query):
    browser.open(f"{site.url}#idle?{query}")
    browser.wait_for_charts("heap")
    since, until = shown_range(browser)
    assert until - since >= 599 and browser.console_errors() == []


def test_a_refusal_shows_the_way_in_beside_what_is_public(browser, site):
    site.shares_code = False
    browser.open(site.url + "#orders?finding=pool_stuck")
    browser.wait_for_text(".forbidden", "kubectl port-forward")
    browser.wait_for_charts("cpu")
    assert browser.texts(".finding .subject") == [LINE] and not browser.texts(".download")
    for view in ("Stacks", "Memory", "Incidents"):
        browser.click(".tabs a", view)
        browser.wait_for_text(".forbidden h2", f"{view.lower()} yet")
    browser.refresh_figures()
    assert len(asked(site, "incidents")) == 1, "a refusal is not asked for again and again"


def test_the_page_says_when_the_record_is_not_being_written(browser, site):
    site.record_problem = {"title": "The record is not being written", "summary": "The disk is full."}
    browser.open(site.url + "#idle")
    browser.wait_for_text(".record", "The disk is full.")
    site.record_problem = None
    browser.refresh_figures()
    assert not browser.texts(".record")


# Notes each element that the focus reaches with a visible ring, and gives how many there are to reach.
WATCH_FOCUS = """
    const isReachable = (node) => node.checkVisibility() && node.tabIndex >= 0;
    const nameOf = (node) => node.dataset.key ?? node;  // a refresh may replace one that has a key
    const all = [...document.querySelectorAll('a, button, input, summary, [tabindex]')].filter(isReachable);
    window.unreached = new Set(all.map(nameOf));
    document.onkeyup = () => {
      const node = document.activeElement;
      const {outlineStyle, outlineWidth} = getComputedStyle(node);
      if (outlineStyle !== 'none' && parseFloat(outlineWidth) >= 2) unreached.delete(nameOf(node));
    };
    document.querySelector('.brand').focus();
    unreached.delete('?brand');
    return all.length;
"""


@pytest.mark.parametrize("address, sight", [
    ("#", ".table-jvms"), ("#?view=incidents", ".table-incidents"), ("#carts", ".flag"),
    ("#orders?finding=pool_stuck", ".frames"), ("#search?view=profile", ".flame"),
    ("#carts?view=memory", ".holder")])
def test_the_keyboard_reaches_everything_with_a_visible_focus(browser, site, address, sight):
    browser.open(site.url + address)
    wait_for(lambda: browser.texts(sight) and not browser.texts(".waiting"), sight)
    count = browser.driver.execute_script(WATCH_FOCUS)
    browser.press(*[Keys.TAB] * (count - 1))
    assert count > 8 and browser.evaluate("[...unreached].map((one) => one.outerHTML ?? one)") == []


def test_a_refresh_steals_neither_the_focus_nor_what_was_typed(browser, site):
    browser.open(site.url + "#orders")
    browser.wait_for_text(".finding", LINE)
    browser.wait_for_focus("?heading")
    browser.evaluate("focusKey('?threads pool_stuck')")
    site.jvms[0].findings.insert(0, LEAK)
    browser.refresh_figures()
    assert len(browser.texts(".finding")) == 2 and browser.focused() == "?threads pool_stuck"

    browser.press(Keys.ENTER)
    browser.wait_for_text(".frames mark", "Orders.java:88")
    browser.find(".groups .filter").send_keys("Job7")
    site.incidents[0]["attachments"].append({"id": "newer", "kind": "threads", "time": site.began})
    site.skipped_seconds = 60
    browser.refresh_figures()
    wait_for(lambda: not browser.evaluate("page.incidents.request !== null"), "the list of incidents")
    browser.press(".await")
    assert browser.texts(".groups .controls .detail") == ["18 threads in 1 group"]
    wait_for(lambda: "q=Job7.await" in browser.address(), "the search in the address")
    browser.driver.refresh()
    browser.wait_for_text(".groups .controls .detail", "in 1 group")
