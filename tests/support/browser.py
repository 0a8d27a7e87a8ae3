"""Opens a report in the system's Chromium, and fails if the page misbehaves."""

import asyncio
import shutil
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from tests.support.needs import absent

PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

LOG_VIOLATIONS = """
document.addEventListener("securitypolicyviolation", (event) =>
  console.error(`CSP violation: ${event.violatedDirective} ${event.blockedURI}`));
"""


@cache
def _started():
    """Playwright and its browser, which all tests share. Each page has a context of its own."""
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if program is None:
        absent("Chromium")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        absent("Playwright")
    playwright = sync_playwright().start()
    browser = playwright.chromium.launch(executable_path=program, args=QUIET)
    return playwright, browser, asyncio.get_running_loop()


@contextmanager
def _browser():
    """Playwright needs its loop marked as running, and other tests' `asyncio.run` needs none."""
    try:
        _, browser, loop = _started()
        asyncio._set_running_loop(loop)
        yield browser
    finally:
        asyncio._set_running_loop(None)


def close_browser():
    if _started.cache_info().currsize:
        with _browser() as browser:
            browser.close()
            _started()[0].stop()


@contextmanager
def open_page(path, width=1280, *, javascript=True):
    """Give a Playwright page that shows the file at `path`.

    Leaving the block fails on any script error, console error, dialog, CSP violation or request.
    """
    address = Path(path).resolve().as_uri()
    problems = []

    def on_request(request):
        if request.url != address and not request.url.startswith("blob:"):
            problems.append(f"request: {request.url}")

    def on_console(message):
        if message.type == "error":
            problems.append(f"console error: {message.text}")

    def on_dialog(dialog):
        problems.append(f"dialog: {dialog.message}")
        dialog.dismiss()

    with _browser() as browser:
        page = browser.new_page(
            viewport={"width": width, "height": 900}, offline=True, java_script_enabled=javascript
        )
        try:
            page.on("request", on_request)
            page.on("console", on_console)
            page.on("dialog", on_dialog)
            page.on("pageerror", lambda error: problems.append(f"script error: {error}"))
            page.add_init_script(LOG_VIOLATIONS)
            page.goto(address)
            if javascript:
                page.locator(".count", has_text="Loading").first.wait_for(state="detached")
            yield page
            # A round trip delivers the events that are still on their way.
            page.title()
        finally:
            page.close()
            assert not problems, "\n".join(problems)
