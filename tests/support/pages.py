"""What must hold for every page in a browser."""

from weakref import WeakKeyDictionary

from axe_playwright_python.base import AXE_SCRIPT, AxeResults
from playwright.sync_api import expect

# Three browsers and their servers share two cores, and no test is about speed.
expect.set_options(timeout=20_000)

PHONE = {"width": 360, "height": 740}
LAPTOP = {"width": 1280, "height": 800}
# The browsers reach loopback by this name, and so treat it as they do a laptop on a home network: not as secure.
INSECURE_HOST = "wellworn.test"

STANDARDS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
VIOLATIONS = "async (runOnly) => (await axe.run({ runOnly, resultTypes: ['violations'] })).violations"
ERRORS = WeakKeyDictionary()
# Playwright is quick enough to send a form before the page's scripts have run, but it waits for what is disabled.
DISABLE_UNTIL_READY = """
    new MutationObserver((_, observer) => {
      observer.disconnect();
      if (document.readyState === "loading") document.documentElement.ariaDisabled = "true";
    }).observe(document, { childList: true });
    addEventListener("DOMContentLoaded", () => (document.documentElement.ariaDisabled = null));
"""


def watch(page):
    errors = ERRORS[page] = []
    page.add_init_script(DISABLE_UNTIL_READY)
    page.on("console", lambda message: errors.append(message.text) if message.type == "error" else None)
    page.on("pageerror", lambda error: errors.append(str(error)))
    return page


def assert_sound(page, expected_errors=()):
    """No axe violation, no sideways scroll, and no console error so far but those that contain an expected text."""
    errors = [error for error in ERRORS[page] if not any(expected in error for expected in expected_errors)]
    assert not errors, f"Console errors on {page.url}: {errors}"
    overflow = page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")
    assert overflow <= 0, f"{page.url} scrolls sideways by {overflow} px"
    if not page.evaluate("'axe' in window"):
        page.evaluate(f"{AXE_SCRIPT};null")
    results = AxeResults({"violations": page.evaluate(VIOLATIONS, STANDARDS)})
    assert not results.violations_count, f"On {page.url}: {results.generate_report()}"
