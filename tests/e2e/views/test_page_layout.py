"""The live page when it is resized, turned, printed, captured, touched or dark, with made-up answers."""

import pytest

from browser import start_browser
from harness import wait_for
from paper import PrintedPages, full_page_capture, red_places_in
from staged import StagedExporter
from staged_data import LINE

CHARTS = ("cpu", "roles", "pauses", "heap", "memory")

# Each text in sight, placeholders too, whose contrast with what is behind it is under WCAG's 4.5.
FAINT_TEXTS = """
    const pen = new OffscreenCanvas(1, 1).getContext('2d', {willReadFrequently: true});
    const luminance = (layers) => {
      for (const colour of layers) {
        pen.fillStyle = colour;
        pen.fillRect(0, 0, 1, 1);
      }
      const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
      const [red, green, blue] = [...pen.getImageData(0, 0, 1, 1).data].map((byte) => linear(byte / 255));
      return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
    };
    const behind = (node) =>
      (node ? [...behind(node.parentElement), getComputedStyle(node).backgroundColor] : []);
    const hasText = (node) => [...node.childNodes].some((child) => child.nodeType === 3 && child.data.trim());
    return [...document.body.querySelectorAll('*')]
      .filter((node) => node.checkVisibility() && (node.placeholder || hasText(node))).flatMap((node) => {
        const {color} = getComputedStyle(node, node.placeholder ? '::placeholder' : null);
        const both = [luminance(behind(node)), luminance([...behind(node), color])];
        const contrast = (Math.max(...both) + 0.05) / (Math.min(...both) + 0.05);
        return contrast < 4.5 ? [`${node.placeholder || node.textContent}: ${contrast.toFixed(2)}`] : [];
      });
"""
# How many charts are painted, and where the tables under them begin.
CHARTS_SO_FAR = ("[document.querySelectorAll('.canvas:has(canvas)').length, "
                 "document.querySelector('.details').offsetTop]")


@pytest.fixture(scope="module")
def browser():
    with start_browser() as started:
        yield started


@pytest.fixture
def site(cleanup):
    """One for each test, since its incidents leave the last ten minutes as time passes."""
    return cleanup(StagedExporter())


def charts_fit(browser):
    """Each is as wide as its place, and has a few ticks."""
    return browser.evaluate("""[...document.querySelectorAll('.plot')].every((plot) => {
        const ticks = plot.querySelectorAll('.dygraph-axis-label-x').length;
        const width = plot.querySelector('canvas')?.getBoundingClientRect().width;
        return ticks >= 1 && ticks <= 20 && Math.abs(width - plot.clientWidth) <= 1;
    })""")


def test_the_words_come_before_the_charts_which_move_nothing_and_are_all_printed(browser, site):
    browser.open(site.url)
    browser.wait_for_text(".table-jvms", "idle")
    browser.driver.execute_script(  # an observer is called just before a frame is painted
        "window.watcher = new ResizeObserver(() => document.querySelector('.figures') && "
        f"(document.body.dataset.first ??= {CHARTS_SO_FAR}));"
        "window.watcher.observe(document.querySelector('.details'))")
    browser.click("a[title=idle]")
    browser.wait_for_charts("heap")
    painted, top = map(int, browser.evaluate("document.body.dataset.first").split(","))
    assert painted == 0
    wait_for(lambda: browser.evaluate(CHARTS_SO_FAR) == [4, top], "four charts, with the tables unmoved")

    assert browser.driver.execute_script(f"""
        page.charts.hide();
        page.drawCharts();
        const counts = [{CHARTS_SO_FAR}[0]];
        window.dispatchEvent(new Event('beforeprint'));
        counts.push({CHARTS_SO_FAR}[0]);
        window.dispatchEvent(new Event('afterprint'));
        return counts;""") == [0, 4]


def test_hidden_charts_outlast_a_resize_a_turn_and_a_full_page_capture(browser, site):
    browser.open(site.url + "#carts")
    browser.wait_for_charts(*CHARTS)
    for width, height in [(390, 844), (844, 390), (1280, 900)]:
        browser.click(".back")
        browser.wait_for_text(".table-jvms", "carts")
        browser.resize(width, height)
        browser.next_frame()
        browser.click("a[title=carts]")
        wait_for(lambda: browser.texts(".plot") and charts_fit(browser), f"charts that fit {width} pixels")
        assert not browser.overflows_sideways()
    browser.resize(844, 390)
    wait_for(lambda: charts_fit(browser), "charts that follow a turn while in sight")

    browser.open(site.url + "#shop?finding=exit&view=charts")
    browser.wait_for_charts(*CHARTS)
    wait_for(lambda: not browser.texts(".notice"), "fresh figures, since stale ones are grey")
    lowest = browser.find(".chart-memory .plot").rect["y"]
    picture = red_places_in(browser, full_page_capture(browser))
    assert any(y > lowest for _, y in picture["places"]), "the exit's line on the last chart"
    wait_for(lambda: charts_fit(browser), "the charts after the capture")
    assert browser.console_errors() == []


def test_an_incident_is_printed_whole(browser, site):
    browser.open(site.url + "#shop?finding=exit&view=charts")
    browser.wait_for_charts(*CHARTS)
    wait_for(lambda: not browser.texts(".notice"), "fresh figures, since stale ones are grey")
    paper = PrintedPages(browser)
    assert all(words in paper.text() for words in ("OutOfMemoryError", "GC pauses", "Last traced"))
    assert "File for the ticket" not in paper.text()
    assert any(0.75 < x < 0.95 and y > 0.4 for x, y in paper.red_places()), "the exit, near the charts' end"
    wait_for(lambda: charts_fit(browser), "the charts after printing")

    browser.open(site.url + "#orders?finding=pool_stuck")
    browser.wait_for_text(".frames mark", "Orders.java:88")
    text = PrintedPages(browser).text()
    assert LINE in text and "shop.Job11.await:21" in text


@pytest.mark.parametrize("width", [390, 1280])
def test_leaks_show_their_time_left_at_any_width(browser, site, width):
    browser.open(site.url + "#", width=width)
    browser.wait_for_text(".table-jvms", "carts")
    assert browser.texts(".table-jvms td.lit") == ["in 19 min: heap", "in 5 h: heap"]
    assert browser.evaluate("[...document.querySelectorAll('.scrolls')]"
                            ".every((node) => node.scrollWidth <= node.clientWidth)")
    assert browser.driver.title.startswith("shop died")


def test_a_taps_reading_goes_away(browser, site):
    browser.open(site.url + "#carts", width=390)
    browser.wait_for_charts("pauses")

    def tap_gives_a_reading():
        box = browser.plot_box("pauses")
        browser.stroke("touch", [(box["x"] + 200, box["y"] + 60)])
        return browser.texts(".reading")

    wait_for(tap_gives_a_reading, "a reading")
    wait_for(lambda: not browser.texts(".reading") and not browser.texts(".cursor"), "the reading to go")


def test_the_axes_of_a_quiet_jvm_have_distinct_labels(browser, site):
    browser.open(site.url + "#idle")
    browser.wait_for_charts("heap")
    for chart in ("cpu", "roles", "heap", "memory"):
        labels = wait_for(lambda: browser.texts(f".chart-{chart} .dygraph-axis-label-y"), "an axis")
        assert len(set(labels)) == len(labels) > 1, labels


def test_all_text_is_legible_in_light_and_dark(browser, site):
    browser.open(site.url + "#")
    sights = {"#?view=incidents&q=o": ".table-incidents", "#shop": ".flag", "#carts": ".finding",
              "#orders?finding=pool_stuck": ".frames", "#carts?finding=heap_growing": ".holder"}
    try:
        for dark in (True, False):
            browser.prefer_dark(dark)
            for address, sight in sights.items():
                browser.evaluate("location.hash = arguments[0]", address)
                wait_for(lambda: browser.texts(sight) and not browser.texts(".waiting"), sight)
                assert browser.driver.execute_script(FAINT_TEXTS) == [], (address, dark)
    finally:
        browser.prefer_dark(False)
