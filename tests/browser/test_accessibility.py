import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.site import WARMACHINE

PATHS = [
    "/",
    "/sign-in",
    "/sign-up",
    "/help/changing-rules",
    "/games/wh40k-11e/rules",
    "/games/wh40k-11e/rules/no-chance",
    "/search?q=assault+shot",
    WARMACHINE,
    f"{WARMACHINE}/articles/assault-drag",
    f"{WARMACHINE}/articles/assault-drag/history",
    f"{WARMACHINE}/rulings?authority=official",
    f"{WARMACHINE}/rulings/no-assault-cra",
    f"{WARMACHINE}/resolve/first-attack",
    f"{WARMACHINE}/resolve/charge?gap=nine",
    f"{WARMACHINE}/resolve/table?_selected=table.terrain.0",
    "/games/punkapocalyptic/resolve/mass-combat",
    "/games/wh40k-11e/articles/charges",
]
LOOKS = {
    "light phone": {"color_scheme": "light"},
    "dark desktop": {"color_scheme": "dark", "viewport": {"width": 1280, "height": 800}},
}
_OPTIONS = {"resultTypes": ["violations"], "rules": {"target-size": {"enabled": True}}}


def assert_accessible(page):
    results = Axe().run(page, options=_OPTIONS)
    assert results.violations_count == 0, f"{page.url}\n{results.generate_report()}"
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


@pytest.mark.parametrize("look", LOOKS)
def test_axe_finds_nothing_with_every_fold_open(visit, look):
    page = visit("/", **LOOKS[look])
    for path in PATHS:
        page.goto(path)
        page.evaluate("document.querySelectorAll('details').forEach((d) => d.open = true)")
        assert_accessible(page)


@pytest.mark.parametrize("look", LOOKS)
def test_axe_finds_nothing_in_the_main_article_or_the_editor(sign_in, look):
    page = sign_in(f"{WARMACHINE}/articles/assault", **LOOKS[look])
    assert_accessible(page)
    page.goto(f"{WARMACHINE}/articles/assault-drag/edit")
    page.locator(".markdownx-preview .widget").first.wait_for()
    assert_accessible(page)


def test_axe_finds_nothing_in_the_moderators_pages(sign_in):
    page = sign_in(f"{WARMACHINE}/articles/assault-cra/edit")
    page.get_by_label("Text", exact=True).fill("One basic shot only.")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("article")).to_contain_text("One basic shot only.")
    article = [f"articles/assault-cra/{end}" for end in ("history", "diff", "discussion", "rename")]
    game = [*article, "new?kind=ruling", "replace?find=Thresher&put=x", "uploads"]
    site = ["/changes", "/review", "/settings", "/people/1", "/people/1/role", "/account"]
    for path in [*(f"{WARMACHINE}/{each}" for each in game), *site]:
        page.goto(path)
        assert_accessible(page)
