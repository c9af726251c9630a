"""The web page: the time from a keystroke in the editor until the new count is on the screen.

These are wall times, by the browser's own clock, so they need a quiet machine. A keystroke changes
the Tundra Orcs' limit on mercenaries, and the time ends with the frame that shows the right count.
"""

import re
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import expect, sync_playwright

import genfunc
from tests.benchmarks.measuring import show_time, verdict
from tests.benchmarks.realistic import FORMATS, pool_text
from tests.web.conftest import QUIET, Server, chromium_path

ORCS = "summoner-wars/tundra-orcs"
HEAVY = FORMATS["cmd-all-50"]
KEYSTROKES = 20
PAUSE_MILLISECONDS = 500
TARGET_SECONDS = 0.3

# A task that is queued from an animation frame runs once that frame is painted.
_WATCH = """([place, count]) => {
  const [editor, total] = ["format", "total"].map((id) => document.getElementById(id));
  editor.focus();
  editor.setSelectionRange(place, place + 1);
  window.delay = new Promise((resolve) => {
    editor.addEventListener("keydown", ({ timeStamp }) => {
      const look = () => {
        if (total.querySelector(".headline")?.textContent !== count) requestAnimationFrame(look);
        else setTimeout(() => resolve(performance.now() - timeStamp));
      };
      look();
    }, { once: true });
  });
}"""


def main():
    """Print the times, idle and beside a long count, and return whether the target is met."""
    path = chromium_path()
    if path is None:
        raise SystemExit("The section `web` needs Chromium on the PATH.")
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        server = Server(folder)
        try:
            browser = playwright.chromium.launch(executable_path=path, args=QUIET)
            # Tabs of one profile share the browser's few connections to a server.
            profile = browser.new_context()
            page, other = profile.new_page(), profile.new_page()
            page.goto(server.url)
            expect(page.locator("#breakdown .grid")).to_be_visible(timeout=60_000)
            idle = _delays(page)
            _start_long_count(other, server.url)
            busy = _delays(page)
            if not other.locator("#total[aria-busy]").count():
                raise SystemExit("The long count ended before the keystrokes did.")
        finally:
            server.stop()
    return all([_report("idle", idle), _report("beside a long count", busy)])


def _delays(page):
    """The seconds that each keystroke takes to show its count."""
    place = re.search(r"^mercenaries = (\d)", page.input_value("#format"), re.MULTILINE).start(1)
    # A tab in the background draws only about one frame a second.
    page.bring_to_front()
    delays = []
    for stroke in range(KEYSTROKES):
        limit = stroke % 5 + 1
        count = genfunc.count(ORCS, parameters={"mercenaries": limit})
        page.wait_for_timeout(PAUSE_MILLISECONDS)
        page.evaluate(_WATCH, [place, f"{count:,}"])
        page.keyboard.press(str(limit))
        delays.append(page.wait_for_function("window.delay").json_value() / 1000)
    return delays


def _start_long_count(page, url):
    """Count every commander's decks under a budget, which takes over a minute."""
    page.goto(url)
    page.wait_for_selector("[aria-selected]")
    for field in ("#by", "#and-by"):
        page.fill(field, "")
    page.fill("#format", HEAVY.text())
    cards = pool_text(HEAVY.pool).encode()
    file = {"name": f"{HEAVY.pool}.csv", "mimeType": "text/csv", "buffer": cards}
    page.set_input_files("#pool input", file)
    page.wait_for_selector("#total[aria-busy] progress[value]", timeout=300_000)


def _report(label, delays):
    times = f"median {show_time(median(delays))}, worst of {len(delays)} {show_time(max(delays))}"
    text = f"Keystroke to count, {label}: {times} ({show_time(TARGET_SECONDS)})"
    return verdict(text, max(delays) <= TARGET_SECONDS)
