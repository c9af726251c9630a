"""A real server for the web tests, and a real Chromium where there is one.

Without Chromium on the PATH, the tests of the page are skipped, and pytest's summary says so.
CI sets GENFUNC_NEEDS_BROWSER, which turns such a skip into a failure.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def chromium_path():
    """The first of the browsers that is on the PATH, or None."""
    return next(filter(None, map(shutil.which, BROWSERS)), None)


class Server:
    """`genfunc serve` in a process of its own, run in `folder`."""

    def __init__(self, folder, port=0):
        self.folder = folder
        self.process = subprocess.Popen(
            [sys.executable, "-m", "genfunc", "serve", "--no-browser", "--port", str(port)],
            cwd=folder,
            env={**os.environ, "PYTHONPATH": str(ROOT)},
            stdout=subprocess.PIPE,
            text=True,
        )
        match = re.search(r"http://127\.0\.0\.1:(\d+)/", self.process.stdout.readline())
        self.url, self.port = match[0], int(match[1])

    def workers(self):
        """The process ids of the server's workers, each with its state: R while it computes."""
        listing = subprocess.run(["ps", "-A", "-o", "pid=,ppid=,state="], capture_output=True)
        rows = map(str.split, listing.stdout.decode().splitlines())
        return {
            int(pid): state[0] for pid, parent, state in rows if int(parent) == self.process.pid
        }

    def stop(self):
        self.process.terminate()
        self.process.communicate(timeout=30)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    running = Server(tmp_path_factory.mktemp("served"))
    yield running
    running.stop()


@pytest.fixture
def start_server(tmp_path):
    """Starts servers that a test has to itself."""
    started = []

    def start(port=0):
        started.append(Server(tmp_path, port))
        return started[-1]

    yield start
    for each in started:
        if each.process.returncode is None:
            each.stop()


@pytest.fixture(scope="module")
def browser():
    path = chromium_path()
    if path is None:
        stop = pytest.fail if os.environ.get("GENFUNC_NEEDS_BROWSER") else pytest.skip
        stop("the web page is not tested in a browser, since Chromium is not on the PATH")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield chromium
        chromium.close()


@pytest.fixture
def open_page(browser):
    """Opens pages in one fresh profile. A script's error or an outside request fails the test."""
    context, faults = browser.new_context(), []
    context.set_default_timeout(60_000)
    context.on("weberror", lambda error: faults.append(error.error))

    def note_outside(request):
        if not re.match(r"(blob:)?http://127\.0\.0\.1:", request.url):
            faults.append(request.url)

    context.on("request", note_outside)

    def open_at(url):
        page = context.new_page()
        page.goto(url)
        page.wait_for_selector("[aria-selected]")
        return page

    yield open_at
    context.close()
    assert faults == []


@pytest.fixture
def page(open_page, server):
    return open_page(server.url)
