"""Headless Chromium on the dashboard. A test module asks for it with pytest_plugins = "browser"."""
import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service

from support import ROOT

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
         "--disable-dev-shm-usage"]

# Runs before each page's own scripts.
WATCHER = """
window.problems = [];
addEventListener('error', (event) => problems.push(String(event.error?.stack ?? event.message)));
addEventListener('unhandledrejection', (event) => problems.push(String(event.reason.stack)));
addEventListener('securitypolicyviolation', (event) => problems.push(event.violatedDirective));
performance.setResourceTimingBufferSize(10000);
// The page refreshes itself ten times as often as it would for a person.
const repeat = setInterval;
window.setInterval = (action, delay) => repeat(action, delay / 10);
"""

# Waits inside the page, which costs far less than asking again and again through the driver.
WAIT = """
const [selector, text, present, done] = arguments;
const deadline = Date.now() + 25000;
(function look() {
  const found = [...document.querySelectorAll(selector)].find(
    (element) => element.checkVisibility() && element.innerText.includes(text));
  if (Boolean(found) === present) done(found ?? true);
  else if (Date.now() > deadline) done(null);
  else setTimeout(look, 20);
})();
"""

AXE = """
const done = arguments[0];
axe.run({resultTypes: ['violations']}).then(({violations}) => done(violations
  .filter(({impact}) => impact === 'serious' || impact === 'critical')
  .map(({id, nodes}) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)));
"""


def program(name):
    path = shutil.which(name)
    assert path, f"{name} is not on PATH: install the packages chromium and chromium-driver"
    return path


class Browser:
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = program("chromium")
        for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        self.driver = webdriver.Chrome(service=Service(program("chromedriver")), options=options)
        self.driver.set_script_timeout(120)
        self.run = self.driver.execute_script
        self.devtools("Page.addScriptToEvaluateOnNewDocument", source=WATCHER)

    def devtools(self, command, **parameters):
        return self.driver.execute_cdp_cmd(command, parameters)

    def emulate(self, width=1280, height=900, scheme="light"):
        self.devtools("Emulation.setDeviceMetricsOverride", width=width, height=height,
                      deviceScaleFactor=1, mobile=False)
        self.devtools("Emulation.setEmulatedMedia",
                      features=[{"name": "prefers-color-scheme", "value": scheme}])

    def leave(self):
        """Close the page, which must have thrown nothing and kept to its security policy."""
        problems = self.run("return window.problems ?? []")
        self.driver.get("about:blank")
        assert problems == []

    def open(self, url):
        self.leave()
        self.driver.get(url)
        self.settle()

    def visit(self, path):
        """Change pages as the Back button does, without loading the dashboard again."""
        self.run("window.visited = performance.now(); history.pushState(null, '', arguments[0]);"
                 "dispatchEvent(new PopStateEvent('popstate'))", path)
        self.settle()

    def sign_in(self, daemon, path="/"):
        self.open(f"{daemon.url}{path}#token={daemon.admin_token}")

    def settle(self):
        self.find("main[aria-busy=false]")

    def _wait(self, selector, text, present):
        found = self.driver.execute_async_script(WAIT, selector, text, present)
        if not found:
            shown = self.run("return [window.problems, document.body.innerText]")
            pytest.fail(f"{'no' if present else 'still a'} {selector} with {text!r} in {shown}")
        return found

    def find(self, selector, text=""):
        """Wait for a visible element that holds the text."""
        return self._wait(selector, text, True)

    def wait_gone(self, selector, text=""):
        self._wait(selector, text, False)

    def click(self, selector, text=""):
        self.find(selector, text)
        self.settle()
        element = self.find(selector, text)
        self.run("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()
        self.settle()

    def press(self, *keys):
        """Type into whatever has the focus."""
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def texts(self, selector):
        return self.run("return [...document.querySelectorAll(arguments[0])]"
                        ".map((element) => element.textContent)", selector)

    def value(self, selector):
        return self.find(selector).get_property("value")

    @property
    def url(self):
        return self.driver.current_url

    def requests(self):
        """The size of each reply to this page, by address."""
        return dict(self.run("return performance.getEntriesByType('resource')"
                             ".filter((entry) => entry.startTime >= (window.visited ?? 0))"
                             ".map((entry) => [entry.name, entry.decodedBodySize])"))

    def overflows(self):
        """Whether the page scrolls sideways."""
        return self.run("const page = document.documentElement;"
                        "return page.scrollWidth > page.clientWidth")

    def accessibility_violations(self):
        if not self.run("return 'axe' in window"):
            self.run((ROOT / "node_modules/axe-core/axe.min.js").read_text())
        return self.driver.execute_async_script(AXE)


@pytest.fixture(scope="session")
def chromium():
    browser = Browser()
    yield browser
    browser.driver.quit()


@pytest.fixture
def page(chromium):
    chromium.devtools("Network.clearBrowserCookies")
    chromium.emulate()
    yield chromium
    chromium.leave()
