"""The GC log's report as it is used in an investigation: ranges, moments, paper, and a phone."""

import random

import pytest
from selenium.webdriver import Keys

import made_up_logs as logs
from browser import start_browser
from harness import wait_for
from paper import PrintedPages, full_page_capture, red_places_in
from reports import (PLACE_OF_DOT, controls_that_tab_misses, dots, log_report_opener, pauses_counted, press,
                     type_time, zoom)

# Whether the chart has a colour at each of these shares of its width, half-way up.
IS_COLOURED_AT = """(() => {
  const [{graph}] = report.charts.charts, {x, y, w, h} = graph.getArea();
  const context = document.querySelector('.chart-pauses canvas').getContext('2d');
  return arguments[0].map((share) => context.getImageData(x + share * w, y + h * 0.55, 1, 1).data)
    .map(([red, , blue, alpha]) => alpha > 50 && red - blue > 80);
})()"""
# A last, full pause is the only red thing in its report.
RED_AT_THE_END = logs.steady_log() + logs.pause(60, 601, 9, logs.FULL)


@pytest.fixture(scope="module")
def browser():
    with start_browser() as started:
        yield started


@pytest.fixture
def open_report(browser, tmp_path):
    yield from log_report_opener(browser, tmp_path)


def shown_range(browser):
    return browser.evaluate("['from', 'to'].map((end) => document.querySelector(`.period .${end}`).value)")


def charts_fit(browser):
    return browser.evaluate(
        "report.charts.shown.every(({plot}) => "
        "plot.querySelector('canvas')?.clientWidth === plot.clientWidth)"
    )


def axis_labels(browser, chart, axis):
    return browser.texts(f".chart-{chart} .dygraph-axis-label-{axis}")


def test_a_zoom_inside_or_across_a_long_pause_counts_its_part(browser, open_report):
    open_report(**{"gc.log": logs.long_pause_log()})
    zoom(browser, 310, 320)
    figures = browser.figures()
    assert (figures["Pauses"], figures["Throughput"], figures["Longest pause"]) == ("1", "0.00%", "10.00 s")
    assert "part of 55.00 s" in browser.texts(".figure .note")
    assert browser.evaluate(IS_COLOURED_AT, [0.02, 0.5, 0.98]) == [True] * 3
    box = browser.plot_box("pauses")
    browser.stroke("mouse", [(box["x"] + 400, box["y"] + 100)], press=False)
    assert browser.texts(".reading") == ["55.00 s full, G1 Compaction Pause\nuptime 355.000 s"]

    zoom(browser, 275, 375)
    assert browser.figures()["Throughput"] == "44.98%"
    assert browser.evaluate(IS_COLOURED_AT, [0.2, 0.3, 0.75, 0.85]) == [False, True, True, False]

    open_report("--since=310s", "--until=320s", **{"gc.log": logs.long_pause_log()})
    assert (browser.figures()["Pauses"], browser.figures()["Throughput"]) == ("1", "0.00%")
    assert browser.evaluate(IS_COLOURED_AT, [0.02, 0.5, 0.97]) == [True] * 3


@pytest.mark.parametrize("dated", [False, True])
def test_the_stopped_time_of_any_zoom_is_that_of_the_log_clipped_to_it(browser, open_report, dated):
    seeded = random.Random(dated)
    pauses = logs.random_pauses(seeded, 200)
    open_report(**{"gc.log": logs.log_of(pauses, dated=dated)})
    for _ in range(25):
        start, stop = logs.random_range(seeded, pauses)
        inside = logs.seconds_inside(pauses, start, stop)
        assert pauses_counted(browser, start, stop) == pytest.approx((len(inside), sum(inside)), abs=1e-5)


def test_a_log_without_times_is_drawn_in_its_order(browser, open_report):
    open_report(**{"gc.log": logs.untimed_zgc_log()})

    def places(chart, label=""):
        return [at for at, _ in dots(browser, chart, label)]

    assert places("pauses") == [5 * cycle + step for cycle in range(12) for step in (1, 2, 4)]
    assert places("stalls") == [5 * cycle + 3 for cycle in range(12)]
    assert places("heap", "After") == [5 * cycle + 5 for cycle in range(12)]
    assert browser.texts(".leading")[0].startswith("This log has no times.")
    assert "In this log, threads waited" in browser.texts(".finding")[0]
    assert "Throughput" not in browser.figures()


def test_the_worst_stretch_is_named_marked_and_one_click_away(browser, open_report):
    open_report(**{"gc.log": logs.overhead_log(dated=True)})
    (card,) = browser.texts(".finding")
    assert "85% of the time. That share is of the worst stretch, the 5 minutes" in card
    assert browser.texts(".chart-pauses .flag") == browser.texts(".finding h2")
    browser.find(".finding .screen-only button").click()
    browser.next_frame()
    assert shown_range(browser) == ["2026-03-01 00:06:39.680", "2026-03-01 00:16:40.000"]
    assert browser.evaluate("document.activeElement.matches('.chart-pauses .plot')")


def test_a_rise_of_the_heap_has_its_rate(browser, open_report):
    open_report(**{"gc.log": logs.leak_log()})
    assert "grew by 100 MiB a minute" in browser.texts(".finding")[0]
    assert browser.figures()["Heap growth"] == "100 MiB" and "a minute, after GC" in browser.texts(".note")
    open_report(**{"gc.log": logs.slow_rise_log()})
    assert "grew by 12.0 MiB an hour" in browser.texts(".leading")[0]


def test_a_small_heap_under_a_large_maximum_fills_its_chart(browser, open_report):
    open_report(**{"gc.log": logs.log_of([(n, 5, logs.YOUNG, 2000 + n) for n in range(1, 50)], 31 * 1024)})
    assert "Maximum31.0 GiB, far above" in browser.texts(".chart-heap .legend span")
    assert browser.evaluate("report.charts.shown[1].graph.yAxisRange()[1]") < 2.5 * 2**30
    open_report(**{"gc.log": logs.slow_rise_log()})
    assert browser.evaluate("report.charts.shown[2].graph.yAxisRange()[1]") < 3 * 2**30
    assert browser.texts(".chart h2")[2] == "Heap after GC"


def test_a_moment_is_found_again_by_a_click_by_typing_and_by_its_address(browser, open_report):
    open_report(**{"gc.log": logs.leak_log(dated=True)})
    whole = shown_range(browser)
    browser.find(".finding button.time").click()
    browser.next_frame()
    assert shown_range(browser) == ["2026-03-01 00:45:00.000", "2026-03-01 00:50:01.000"]
    press(browser, "0")
    assert shown_range(browser) == whole
    browser.find(".chart-pauses .flag[title='The heap is full']").click()
    browser.next_frame()
    assert shown_range(browser)[0] == "2026-03-01 00:30:30.000"

    for typed in ("00:10", "2026-03-01T01:10:00+01:00", " 2026-03-01 00:10:00,000 UTC"):
        type_time(browser, "from", "")
        type_time(browser, "from", typed)
        assert shown_range(browser)[0] == "2026-03-01 00:10:00.000", typed
    type_time(browser, "to", "0:20:30")
    for typed, complaint in [("soon", '"soon" is not a time here'), ("2026-03-02", "outside the charts")]:
        type_time(browser, "from", typed)
        assert complaint in browser.texts(".complaint")[0]
    press(browser, Keys.ESCAPE)
    assert not browser.texts(".complaint")

    ends = (f"from={logs.EPOCH + 600}", f"to={logs.EPOCH + 1230}")
    wait_for(lambda: all(end in browser.driver.current_url for end in ends), "the range in the address")
    browser.driver.refresh()
    assert shown_range(browser) == ["2026-03-01 00:10:00.000", "2026-03-01 00:20:30.000"]
    assert browser.figures()["Pauses"] == "10"


def test_charts_are_whole_on_a4_and_in_a_full_page_capture(browser, open_report):
    open_report(**{"gc.log": RED_AT_THE_END})
    pages = PrintedPages(browser)
    assert 0.85 < max(x for x, _ in pages.red_places()) < 0.94, "the last pause is by the right margin"
    assert all(words in pages.text() for words in ("10 min", "Worst pauses", "Forecasts", "Longest"))

    wait_for(lambda: charts_fit(browser), "the charts to fit the screen again")
    capture = red_places_in(browser, full_page_capture(browser))
    assert capture["height"] > 1200
    box = browser.plot_box("pauses")
    x, _ = browser.evaluate(PLACE_OF_DOT, 601, 0.009)
    assert max(x for x, _ in capture["places"]) == pytest.approx(box["x"] + x, abs=20)
    assert x > 0.95 * box["width"], "it is as wide as the screen again"


def test_charts_follow_the_window_and_never_draw_while_hidden(browser, open_report):
    open_report(**{"gc.log": logs.slow_rise_log()})
    for size in [(390, 844), (844, 390), (1280, 900)]:
        browser.evaluate("report.charts.container.hidden = true")
        browser.resize(*size)
        wait_for(lambda: browser.evaluate("document.querySelector('canvas') === null"), "the charts to go")
        browser.evaluate("report.charts.container.hidden = false")
        wait_for(lambda: charts_fit(browser), "the charts to fit")
        browser.resize(*reversed(size))
        is_wide = size[1] > size[0]
        wait_for(lambda: browser.evaluate("innerWidth > innerHeight") == is_wide, "the window to turn")
        wait_for(lambda: charts_fit(browser), "the charts to follow")
        assert 2 <= len(axis_labels(browser, "heap", "x")) <= 15 and not browser.overflows_sideways()
    ticks = "[0, -68, NaN, 1e9].map((pixels) => report.scene.axis.ticks(0, 86400, pixels).length)"
    assert browser.evaluate(ticks) == [0, 0, 0, 49]


def test_flags_and_pointers_have_the_places_that_dygraphs_gives_its_points(browser, open_report):
    open_report(**{"gc.log": logs.steady_log()})
    ours, theirs = browser.evaluate(
        "report.charts.shown.slice(0, 1).flatMap(({projection, graph}) => [[projection.x(100), "
        "projection.y(0.002), projection.timeAt(900)], "
        "[...graph.toDomCoords(100, 0.002), graph.toDataXCoord(900)]])")
    assert ours == pytest.approx(theirs)
    box = browser.plot_box("pauses")
    browser.stroke("mouse", [(box["x"] + 10, box["y"] + 90), (box["x"] + 50, box["y"] + 90)])
    assert not browser.texts(".is-zoomed"), "a drag across the axis' labels chooses no range"


def test_the_axis_of_tiny_values_has_distinct_labels(browser, open_report):
    open_report(**{"gc.log": logs.steady_log(milliseconds=0.001)})
    assert axis_labels(browser, "pauses", "y") == ["0", "0.001 ms"]
    scale = """valueScale([{times: [0], values: [arguments[0]]}], {from: 0, to: 1},
                          {format: (cores) => cores.toFixed(2)}, 170)"""
    for cores, wanted in [(0.002, ["0", "0.01"]), (0, ["0", "0.2", "0.4", "0.6", "0.8", "1"])]:
        assert [tick["label"] for tick in browser.evaluate(scale, cores)["ticks"]] == wanted


def test_one_of_31_logs_comes_into_view_when_it_is_chosen(browser, open_report):
    open_report(**{f"shop-{n:02}/gc.log": logs.steady_log(10 + n) for n in range(31)})
    browser.find(".table-comparison tr:nth-child(3) a").click()
    browser.wait_for_text("h1", "shop-02")
    assert 0 <= browser.evaluate("document.querySelector('h1').getBoundingClientRect().top") < 300
    browser.find(".log-steps a:last-child").click()
    browser.wait_for_text("h1", "shop-03")
    browser.find(".log-steps button").click()
    assert browser.evaluate("document.activeElement.innerText") == "shop-03"
    assert PrintedPages(browser).text().count("4096 MiB") >= 31, "the table's last column is on the paper"


def test_a_phone_shows_the_whole_cause(browser, open_report):
    open_report(width=390, **{"a/gc.log": logs.leak_log(dated=True), "b/gc.log": logs.steady_log()})
    assert not browser.overflows_sideways()
    assert browser.evaluate(
        "[...document.querySelectorAll('.scrolls')].filter((node) => node.scrollWidth > node.clientWidth)"
        ".map((node) => node.parentNode.className)"
    ) == []
    assert "G1 Compaction Pause" in browser.texts(".table-worst td:last-child")


def test_all_can_be_reached_and_read_by_keyboard(browser, open_report):
    open_report(**{"a/gc": logs.leak_log(), "b/gc": logs.steady_log(), "c/gc": logs.steady_log(5)})
    plot = browser.find(".chart-pauses .plot")
    plot.send_keys(Keys.SHIFT, Keys.ARROW_RIGHT, Keys.ARROW_RIGHT, Keys.ARROW_RIGHT, Keys.ARROW_LEFT)
    assert browser.texts(".reading") == ["50.00 ms full, G1 Compaction Pause\nuptime 120.000 s"]
    press(browser, Keys.TAB)
    assert not browser.texts(".reading")
    assert controls_that_tab_misses(browser) == []
