"""What the tests of the two offline reports share."""

import subprocess

from selenium.webdriver import ActionChains, Keys

from harness import BINARY

# Each dot that dygraphs was given, as [the log's own stamp, value].
DRAWN_DOTS = """(() => {
  const {graph, plotted} = report.charts.charts.find(({definition}) => definition.id === arguments[0]);
  const stamp = (at) => at + (report.log.spans.findLast(({from}) => from < at) ?? report.log.spans[0]).shift;
  return plotted.flatMap(({label}, column) => !label.match(arguments[1]) ? [] :
    Array.from({length: graph.numRows()},
               (_, row) => [stamp(graph.getValue(row, 0)), graph.getValue(row, column + 1)])
      .filter(([, value]) => Number.isFinite(value)));
})()"""
PLACE_OF_DOT = (
    "report.charts.charts[0].graph.toDomCoords(arguments[0] - report.log.spans[0].shift, arguments[1])"
)


def log_report_opener(browser, tmp_path):
    """For a fixture: yields a function that takes paths, flags and {name: text} of logs to be written."""

    def open_it(*arguments, width=1280, **texts):
        for name, text in texts.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        with open(tmp_path / "report.html", "w") as report:
            subprocess.run(
                [BINARY, "replay", "--format=html", *arguments, *(tmp_path / name for name in texts)],
                stdout=report,
            )
        browser.open((tmp_path / "report.html").as_uri(), width)

    yield open_it
    assert browser.requests() == []
    assert browser.console_errors() == []


def dots(browser, chart, label=""):
    return sorted(
        (round(stamp, 3), round(value, 9)) for stamp, value in browser.evaluate(DRAWN_DOTS, chart, label)
    )


def zoom(browser, start, end):
    browser.evaluate(
        "report.charts.viewport.zoomTo(...[...arguments].map((at) => at - report.log.spans[0].shift))",
        start,
        end,
    )
    browser.next_frame()


def pauses_counted(browser, start, end):
    """How many the page counts once it is zoomed to the range, and how long they took in it."""
    return tuple(browser.evaluate(
        """(report.charts.setRange({from: arguments[0], to: arguments[1]}),
            [summarizeRange(report.log, report.charts.viewport.range).pauses]
              .flatMap(({count, total_seconds}) => [count, total_seconds]))""",
        start, end))


def shown_seconds(browser):
    return browser.evaluate("report.charts.viewport.width")


def press(browser, *keys):
    ActionChains(browser.driver).send_keys(*keys).perform()
    browser.next_frame()


def type_time(browser, end, text):
    field = browser.find(f".period .{end}")
    field.send_keys(Keys.CONTROL, "a")
    field.send_keys(text or Keys.DELETE, Keys.ENTER)
    browser.next_frame()


def controls_that_tab_misses(browser):
    """The visible links, buttons, fields and charts that Tab never reaches. A repeated flag is none."""
    count = browser.evaluate(
        """(window.unreached = new Set([...document.querySelectorAll(arguments[0])].filter((node) =>
             node.checkVisibility() && !node.closest('[aria-hidden]'))),
           addEventListener('focusin', ({target}) => unreached.delete(target)),
           document.querySelector('.brand').focus(), unreached.delete(document.activeElement),
           unreached.size)""",
        "a[href], button, input, select, summary, .plot",
    )
    assert count > 0
    scrollers = browser.evaluate("document.querySelectorAll('.scrolls, [tabindex=\"0\"]:not(.plot)').length")
    for _ in range(0, count + scrollers, 8):
        if browser.evaluate("unreached.size") == 0:
            break
        ActionChains(browser.driver, duration=0).send_keys(Keys.TAB * 8).perform()
    return browser.evaluate("[...unreached].map((node) => node.outerHTML)")
