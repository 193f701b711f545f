import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.servers import SQLITE, run, serving
from tests.support.site import PASSWORD

PHONE = {"width": 390, "height": 844}
_NAMES = ["chromium", "chromium-browser", "google-chrome"]
REPORT_VIOLATIONS = """
addEventListener("securitypolicyviolation", (event) => {
  throw new Error(`The policy blocked ${event.violatedDirective} at ${event.sourceFile}`);
});
"""

expect.set_options(timeout=15_000)


@pytest.fixture(scope="package")
def chromium():
    """Playwright's launcher, and the program for it to start."""
    path = next(filter(None, map(shutil.which, _NAMES)), None)
    if path is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("NO CHROMIUM ON PATH: THE BROWSER TESTS DID NOT RUN. Install Chromium to run them.")
    with sync_playwright() as playwright:
        yield playwright.chromium, path


@pytest.fixture(scope="package")
def browser(chromium):
    launcher, path = chromium
    return launcher.launch(executable_path=path)


@pytest.fixture(scope="package")
def runtime(pytestconfig):
    """The folder that `install-offline` makes. It is fetched once, into pytest's cache."""
    data = pytestconfig.cache.mkdir("offline") / "data"
    result = run(data, "install-offline", **SQLITE)
    if result.returncode != 0:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"THE RESOLVER FOR PHONES WAS NOT TESTED. {result.stderr}")
    return data / "offline"


@pytest.fixture(scope="module")
def site(browser, new_filled_site):
    with serving(new_filled_site()) as address:
        yield address


@pytest.fixture
def visit(browser, site):
    """Opens a path in a new window. A script error or a breach of the policy fails the test."""
    contexts, errors = [], []

    def opened(path, **options):
        contexts.append(browser.new_context(**{"base_url": site, "viewport": PHONE, **options}))
        page = contexts[-1].new_page()
        page.add_init_script(REPORT_VIOLATIONS)
        page.on("pageerror", lambda error: errors.append(error.message))
        page.goto(path)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def sign_in(visit):
    def signed_in(path, name="moderator", **options):
        page = visit(f"/sign-in?next={path}", **options)
        page.get_by_label("Name").fill(name)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_url(f"**{path}")
        return page

    return signed_in
