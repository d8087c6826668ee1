"""Headless Chromium, with what the tests ask of the status page."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

from harness import wait_for

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--no-proxy-server",
         "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]

# Axes and grid lines are grey, so only a series leaves a pixel with a hue.
HAS_COLOURED_PIXEL = """
    return [...document.querySelectorAll(arguments[0] + ' canvas')].some((canvas) => {
      if (canvas.width === 0) return false;
      const {data} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      return data.some((red, at) => at % 4 === 0 && data[at + 3] > 128 && Math.abs(red - data[at + 2]) > 80);
    });
"""


class Browser:
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.driver.quit()

    def open(self, url):
        self.driver.get("about:blank")
        self.console_errors()
        self.emulate()
        self.driver.get(url)

    def emulate(self, width=1280, height=900, scheme="light"):
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia",
                                    {"features": [{"name": "prefers-color-scheme", "value": scheme}]})

    def evaluate(self, expression, *arguments):
        return self.driver.execute_script("return " + expression, *arguments)

    def texts(self, selector):
        """The text of each visible element that matches."""
        return self.evaluate("[...document.querySelectorAll(arguments[0])].filter((node) => "
                             "node.checkVisibility()).map((node) => node.innerText)", selector)

    def wait_for_text(self, selector, text):
        wait_for(lambda: any(text in shown for shown in self.texts(selector)), f"{text} in {selector}")

    def wait_for_charts(self, *names):
        for name in names:
            wait_for(lambda: self.driver.execute_script(HAS_COLOURED_PIXEL, f"#chart-{name}"), name)

    def requests(self):
        return self.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")

    def console_errors(self):
        """Those since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser") if entry["level"] == "SEVERE"]
