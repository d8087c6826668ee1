"""A page as it comes out of a printer, or in a picture of its whole length."""

import base64
import re
import subprocess

from selenium.webdriver.common.print_page_options import PrintOptions

# The red pixels of a picture, by the same rule as `is_red`.
RED_PLACES = """
    const [address, done] = arguments;
    const picture = new Image();
    picture.onload = () => {
      const context = new OffscreenCanvas(picture.width, picture.height).getContext('2d');
      context.drawImage(picture, 0, 0);
      const {data} = context.getImageData(0, 0, picture.width, picture.height);
      const places = [];
      for (let at = 0; at < data.length; at += 4) {
        if (data[at] - Math.max(data[at + 1], data[at + 2]) > 90)
          places.push([at / 4 % picture.width, Math.floor(at / 4 / picture.width)]);
      }
      done({width: picture.width, height: picture.height, places});
    };
    picture.src = address;
"""


class PrintedPages:
    """What the browser prints on A4."""

    def __init__(self, browser):
        if hasattr(browser.driver, "execute_cdp_cmd"):  # chromedriver's own command gives up after 10 s
            inches = {"paperWidth": 21.0 / 2.54, "paperHeight": 29.7 / 2.54, "preferCSSPageSize": True}
            self.pdf = base64.b64decode(browser.driver.execute_cdp_cmd("Page.printToPDF", inches)["data"])
            return
        options = PrintOptions()
        options.page_width, options.page_height = 21.0, 29.7
        options.shrink_to_fit = False
        self.pdf = base64.b64decode(browser.driver.print_page(options))

    def run(self, *command):
        return subprocess.run(command, input=self.pdf, capture_output=True, check=True).stdout

    def text(self):
        """With one space for any run of them."""
        return " ".join(self.run("pdftotext", "-raw", "-", "-").decode().split())

    def red_places(self, page=1):
        """Of each red pixel, as shares of the page's width and height."""
        picture = self.run("pdftoppm", "-r", "72", "-f", str(page), "-l", str(page), "-")
        header = re.match(rb"P6\s(\d+)\s(\d+)\s255\s", picture)
        width, height, pixels = int(header[1]), int(header[2]), picture[header.end():]
        colours = enumerate(zip(pixels[0::3], pixels[1::3], pixels[2::3]))
        return [(at % width / width, at // width / height) for at, colour in colours if is_red(*colour)]


def is_red(red, green, blue):
    return red - max(green, blue) > 90


def full_page_capture(browser):
    """As a PNG, taken as the browser's own tools take it."""
    if hasattr(browser.driver, "get_full_page_screenshot_as_png"):
        return browser.driver.get_full_page_screenshot_as_png()
    size = browser.driver.execute_cdp_cmd("Page.getLayoutMetrics", {})["cssContentSize"]
    clip = {**size, "width": browser.evaluate("innerWidth"), "scale": 1}
    options = {"captureBeyondViewport": True, "clip": clip}
    return base64.b64decode(browser.driver.execute_cdp_cmd("Page.captureScreenshot", options)["data"])


def red_places_in(browser, png):
    """{width, height, places} of a picture, in pixels."""
    address = "data:image/png;base64," + base64.b64encode(png).decode()
    return browser.driver.execute_async_script(RED_PLACES, address)
