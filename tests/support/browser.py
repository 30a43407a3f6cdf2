"""Headless Chromium, driven by Playwright, and the console in it."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# The headless shell is the same engine without the browser's own windows, and needs far less of the processor.
_INSTALLED = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


class NoBrowser(Exception):
    pass


def _executable(playwright):
    if found := next(filter(None, map(shutil.which, _INSTALLED)), None):
        return found
    if Path(own := playwright.chromium.executable_path).exists():
        return own
    if os.geteuid() == 0 and shutil.which("apt-get"):
        install = "apt-get install -qy --no-install-recommends chromium-headless-shell fonts-liberation"
        found, command = "/usr/bin/chromium-headless-shell", ["sh", "-c", f"apt-get update -q && {install}"]
    else:
        found, command = own, [sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"]
    if (done := subprocess.run(command, capture_output=True, text=True)).returncode:
        raise NoBrowser((done.stdout + done.stderr)[-500:])
    return found


@contextmanager
def chromium():
    """The machine's own, or else one that is installed now. As root it cannot start in its sandbox."""
    with sync_playwright() as playwright:
        sandbox = os.geteuid() != 0 and "GITHUB_ACTIONS" not in os.environ
        browser = playwright.chromium.launch(
            executable_path=_executable(playwright), args=_OFFLINE, chromium_sandbox=sandbox
        )
        yield browser
        browser.close()


class Console:
    """`faults` collects script errors, breaches of the content policy, and requests to other sites."""

    def __init__(self, browser, url, space, **options):
        self.url, self.space, self.faults = url, space, []
        self.page = page = browser.new_page(timezone_id="UTC", **options)
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", self._note)
        page.on("request", lambda it: it.url.startswith((url, "data:")) or self.faults.append(it.url))

    def _note(self, message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self.faults.append(message.text)

    def open(self, name, /, **params):
        self.page.evaluate("document.querySelector('h1')?.remove()")
        target = f"{self.url}/#/{name}?{urlencode({'space': self.space} | params)}"
        self.page.reload() if self.page.url == target else self.page.goto(target)
        return self.settled()

    def settled(self):
        self.page.locator("body:has(h1):not(:has([aria-busy]))").wait_for()
        return self.page

    def press(self, text):
        self.page.get_by_role("button", name=text, exact=True).click()

    def confirm(self, text, /, **typed):
        """Fill in the open dialog, by its fields' names, and send it."""
        for name, value in typed.items():
            self.page.locator(f"dialog [name={name}]").fill(value)
        self.page.get_by_role("dialog").get_by_role("button", name=text, exact=True).click()
