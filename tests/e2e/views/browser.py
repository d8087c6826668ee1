"""A headless browser, with what the tests ask of a page: Chromium, unless JVMPULSE_BROWSER is firefox."""

import json
import os
import shutil
import tempfile
import urllib.error
import urllib.parse

from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.chrome.service import Service as ChromiumService
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.firefox.service import Service as FirefoxService

from harness import PATIENCE, wait_for
from jdks import conda_program

CHROMIUM_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
FIREFOX_PREFERENCES = {
    "network.proxy.type": 0,
    "network.dns.disabled": True,
    "fission.autostart": False,
    "devtools.console.stdout.content": True,
    "ui.systemUsesDarkTheme": 0,
}

# Axes and grid lines are grey, so only a series leaves a pixel with a hue.
HAS_COLOURED_PIXEL = """
    return [...document.querySelectorAll(arguments[0] + ' canvas')].some((canvas) => {
      if (canvas.width === 0) return false;
      const {data} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      return data.some((red, at) => at % 4 === 0 && data[at + 3] > 128 && Math.abs(red - data[at + 2]) > 80);
    });
"""
CLICK = """[...document.querySelectorAll(arguments[0])]
    .filter((node) => node.checkVisibility() && node.innerText.includes(arguments[1]))
    .slice(0, 1).map((node) => (node.focus(), node.click(), true))"""
REFRESH = """
    const [done] = arguments;
    const before = page.status;
    document.dispatchEvent(new Event('visibilitychange'));
    const isShown = () => page.status !== before && !page.frame && !document.querySelector('[aria-busy]');
    const check = () => (isShown() ? done() : setTimeout(check, 2));
    check();
"""


class Browser:
    def __enter__(self):
        self.driver.set_script_timeout(PATIENCE)
        return self

    def __exit__(self, *_):
        self.driver.quit()

    def open(self, url, width=1280):
        self.driver.get("about:blank")
        self.console_errors()
        self.resize(width)
        self.driver.get(url)
        self.next_frame()  # in which charts make room for a scroll bar

    def evaluate(self, expression, *arguments):
        return self.driver.execute_script("return " + expression, *arguments)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        """The text of each visible element that matches."""
        return self.evaluate(
            "[...document.querySelectorAll(arguments[0])].filter((node) => "
            "node.checkVisibility()).map((node) => node.innerText)",
            selector,
        )

    def rows(self, table):
        return [row.split("\t") for row in self.texts(f".table-{table} tbody tr")]

    def figures(self):
        return dict(self.evaluate("[...document.querySelectorAll('.figure')].map((node) => "
                                  "[node.firstChild.innerText, node.querySelector('.value').innerText])"))

    def wait_for_text(self, selector, text):
        wait_for(lambda: any(text in shown for shown in self.texts(selector)), f"{text} in {selector}")

    def wait_for_charts(self, *names):
        """Until these show something, and the live page has nothing more to fetch or paint for any."""
        for name in names:
            wait_for(lambda: self.driver.execute_script(HAS_COLOURED_PIXEL, f".chart-{name}"), name)
        wait_for(lambda: not self.evaluate("document.querySelectorAll('[aria-busy], .is-loading').length"),
                 "the other charts")

    def wait_for_focus(self, key):
        wait_for(lambda: self.focused() == key, f"the focus on {key}")

    def click(self, selector, text=""):
        """Clicks the first in sight that has this text, once there is one. A refresh cannot get between."""
        wait_for(lambda: self.evaluate(CLICK, selector, text), f"{text} in {selector}, to click")

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()
        self.next_frame()

    def focused(self):
        return self.evaluate("document.activeElement.dataset.key ?? document.activeElement.tagName")

    def address(self):
        return self.evaluate("location.hash")

    def refresh_figures(self):
        """Makes the live page ask for the status at once, and waits until it has shown it."""
        self.driver.execute_async_script(REFRESH)

    def next_frame(self):
        self.driver.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")

    def plot_box(self, chart):
        """Where the chart is in the window, once scrolled to."""
        return self.evaluate(
            "(arguments[0].scrollIntoView({block: 'center'}), arguments[0].getBoundingClientRect().toJSON())",
            self.find(f".chart-{chart} .plot"),
        )

    def stroke(self, kind, *paths, press=True):
        """Moves a "mouse", or with "touch" one finger for each path, along these points of the window."""
        actions = ActionBuilder(self.driver, mouse=PointerInput(kind, f"{kind}0"))
        pointers = actions.pointer_inputs + [
            actions.add_pointer_input(kind, f"{kind}{n}") for n in range(1, len(paths))
        ]
        for pointer, path in zip(pointers, paths):
            for step, (x, y) in enumerate(path):
                pointer.create_pointer_move(duration=20, x=round(x), y=round(y), origin="viewport")
                if press and step == 0:
                    pointer.create_pointer_down(button=0)
            if press:
                pointer.create_pointer_up(button=0)
        actions.perform()
        self.next_frame()

    def overflows_sideways(self):
        return self.evaluate("document.documentElement.scrollWidth > innerWidth")

    def requests(self):
        return self.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")


class Chromium(Browser):
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in CHROMIUM_FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        self.driver = webdriver.Chrome(service=ChromiumService(shutil.which("chromedriver")), options=options)

    def resize(self, width, height=900):
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)

    def prefer_dark(self, dark):
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [scheme]})

    def console_errors(self):
        """Those since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser") if entry["level"] == "SEVERE"]


class Firefox(Browser):
    def __init__(self):
        options = webdriver.FirefoxOptions()
        options.binary_location = shutil.which("firefox-esr")
        options.add_argument("--headless")
        for name, value in FIREFOX_PREFERENCES.items():
            options.set_preference(name, value)
        self.log = tempfile.NamedTemporaryFile("r", errors="replace")
        service = FirefoxService(conda_program("geckodriver"), log_path=self.log.name,
                                 service_args=["--allow-system-access"])
        self.driver = webdriver.Firefox(service=service, options=options)

    def resize(self, width, height=900):
        """Its window may be no narrower than 500 pixels."""
        self.driver.set_window_size(width, height + 100)

    def prefer_dark(self, dark):
        with self.driver.context(self.driver.CONTEXT_CHROME):
            self.driver.execute_script(
                "Services.prefs.setIntPref('layout.css.prefers-color-scheme.content-override', arguments[0])",
                0 if dark else 1)
        wait_for(lambda: self.evaluate("matchMedia('(prefers-color-scheme: dark)').matches") == dark,
                 "the scheme")

    def console_errors(self):
        return [
            line for line in self.log if line.startswith(("JavaScript error: http", "JavaScript error: file"))
        ]


def once_recorded(exporter):
    """Its address, once its record knows each target. Until then the page gets a 404, which browsers log."""
    def knows(name):
        try:
            return exporter.get(f"/api/v1/incidents?target={urllib.parse.quote(name)}")
        except urllib.error.HTTPError:
            return None

    for target in json.loads(exporter.get("/api/v1/status"))["targets"]:
        wait_for(lambda: knows(target["name"]), f"{target['name']} in the record")
    return exporter.url


def start_browser():
    return Firefox() if os.environ.get("JVMPULSE_BROWSER") == "firefox" else Chromium()
