"""Keeping a game, with a real server that is stopped and a real browser that is closed."""

import json
import shutil
import time
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from tests.browser.conftest import REPORT_VIOLATIONS
from tests.browser.phone import SMALL_PHONE, Thumb, delay_replies, settle
from tests.browser.test_picking import pick
from tests.browser.test_table import FAILS, by_touch, centre, piece
from tests.support.catalogues import as_xml, catalogue, profile, unit
from tests.support.rulebooks import GAMES, TODAY, document
from tests.support.servers import answers, editor, run, started
from tests.support.site import WARMACHINE

KILL_TEAM = "/games/kill-team-2024"
# Building a pack and starting Python each take seconds, and longer beside other tests.
LONG = {"timeout": 180_000}
KEPT_TEXT = """async () => {
  let text = "";
  for (const name of await caches.keys()) {
    for (const response of await (await caches.open(name)).matchAll()) {
      const unpacked = response.clone().body.pipeThrough(new DecompressionStream("gzip"));
      text += await new Response(unpacked).text().catch(() => response.text());
    }
  }
  return text;
}"""


class Hall:
    """A site that can be stopped and started at one address, and a phone that can be restarted."""

    def __init__(self, chromium, data, profile):
        self.chromium, self.data, self.profile = chromium, data, profile
        self.server = ExitStack()
        self.port = 0
        self.context = None
        self.errors = []

    def start_site(self, **variables):
        serving = started(self.data, port=self.port, **variables)
        self.site, process = self.server.enter_context(serving)
        self.server.callback(process.kill)  # Stopping gracefully would wait for idle connections.
        self.port = urlsplit(self.site).port

    def stop_site(self):
        self.server.close()
        while answers(self.site):  # Its workers take a moment to notice.
            time.sleep(0.1)

    def open_browser(self, **options):
        if self.context:
            self.context.close()
        launcher, path = self.chromium
        self.context = launcher.launch_persistent_context(
            self.profile, executable_path=path, base_url=self.site, **SMALL_PHONE, **options
        )
        page = self.context.new_page()
        page.add_init_script(REPORT_VIOLATIONS)
        page.on("pageerror", lambda error: self.errors.append(error.message))
        return page


@pytest.fixture
def bare_hall(chromium, new_filled_site, tmp_path):
    """Its site has no resolver for phones."""
    hall = Hall(chromium, new_filled_site(), tmp_path / "profile")
    with hall.server:
        yield hall
        hall.context.close()
    assert hall.errors == []


@pytest.fixture
def hall(bare_hall, runtime):
    shutil.copytree(runtime, bare_hall.data / "offline")
    return bare_hall


def keep(page, game):
    page.goto(game)
    page.get_by_role("link", name="Keep this game on this phone").tap()
    status = page.locator(".keeping [role=status]")
    expect(status).to_contain_text("MB.", **LONG)
    page.get_by_role("button", name="Keep this game on this phone").tap()
    expect(status).to_contain_text("This game is kept on this phone.", **LONG)


def test_a_kept_game_settles_a_charge_with_the_site_stopped(hall, tmp_path):
    hall.start_site()
    keep(hall.open_browser(), WARMACHINE)
    hall.stop_site()
    page = hall.open_browser()
    thumb = Thumb(page)
    headline = page.locator(".headline")

    page.goto("/")
    page.get_by_label("Words, or a question").fill("can I boost if I only moved 2 inches")
    page.keyboard.press("Enter")
    first_result = page.locator("#search--results a").first
    expect(first_result).to_have_attribute("href", f"{WARMACHINE}/rulings/short-charge")
    page.get_by_label("Words, or a question").fill('spd 6, 1" reach, 12 away')
    expect(headline).to_have_text("The charge fails.", **LONG)

    page.goto("/")
    thumb.first_question("Warmachine Mk3")
    pick(thumb, "Charger", "strom lan", "Storm Lances")
    thumb.enter("Gap", "12")
    expect(headline).to_contain_text("The charge succeeds")
    expect(page.locator(".kept-note")).to_contain_text("rulebook 1, last checked")
    settle(page)
    page.reload()
    expect(page.get_by_label("Gap", exact=True)).to_have_value("12", **LONG)
    expect(headline).to_contain_text("The charge succeeds")

    thumb.follow("Share")
    page.locator(".qr-code").screenshot(path=tmp_path / "code.png")
    link = zxingcpp.read_barcode(Image.open(tmp_path / "code.png")).text
    assert link == page.get_by_label("Permalink", exact=True).input_value()
    page.goto(link)
    page.get_by_role("link", name="This verdict looks wrong").tap()
    page.get_by_label("What should the verdict be").fill("Lances reach further.")
    page.get_by_role("button", name="Send the report").tap()
    expect(page.locator(".kept-notices")).to_contain_text("Your report is waiting")
    expect(headline).to_contain_text("The charge succeeds")

    page.goto(f"{WARMACHINE}/resolve/table")
    expect(headline).to_have_text(FAILS)
    x, y = centre(page, piece("target"))
    by_touch(page, (x, y), (x - 150, y - 30))
    expect(headline).to_contain_text("The charge succeeds", **LONG)
    settle(page)
    ruling = page.locator(".deciding .badge").first
    title = ruling.get_attribute("title")
    ruling.click()
    expect(page.get_by_role("heading", level=1)).to_have_text(title)

    page.goto("/watchlist")
    expect(page.get_by_role("heading", level=1)).to_have_text("This page needs a signal")
    hall.start_site()
    page.goto("/")
    page.get_by_role("link", name="Follow it").tap()
    expect(page.locator("main")).to_contain_text("Lances reach further.")
    assert editor(hall.site).get("/reports").count("Lances reach further.") == 1


def lengthen_the_charge(hall, folder):
    """Publishes a rulebook in which a Kill Team charge is Move + 4, and not Move + 2."""
    assert run(hall.data, "export-game", "kill-team-2024", str(folder)).returncode == 0
    shutil.rmtree(folder / "examples")
    for file in (folder / "rulebook").iterdir():
        file.write_text(file.read_text().replace("move_stat + 2", "move_stat + 4"))
    assert run(hall.data, "import-game", str(folder)).returncode == 0


def stop_building_packs(hall):
    """The site can then say what has changed, but can give nothing in its place."""
    packs = hall.data / "offline" / "games"
    shutil.rmtree(packs)
    packs.touch()


def test_it_follows_new_rules_and_says_which_answer_has_changed(hall, tmp_path):
    hall.start_site()
    page = hall.open_browser()
    keep(page, KILL_TEAM)
    hall.stop_site()
    headline = page.locator(".headline")
    for gap, answer in (("3", "takes 2″ of 8″"), ("10", "Too far")):
        page.goto(f"{KILL_TEAM}/resolve/charge?movement=6&gap={gap}")
        expect(headline).to_contain_text(answer, **LONG)

    lengthen_the_charge(hall, tmp_path / "game")
    hall.start_site()
    page.evaluate("dispatchEvent(new Event('online'))")
    notices = page.locator(".kept-notices")
    expect(notices).to_contain_text("Rulebook 2 answers differently", **LONG)
    expect(notices.locator("li")).to_contain_text(["movement 6, gap 10"])
    expect(headline).to_contain_text("The Charge is legal")

    page.goto(f"{KILL_TEAM}/keep")
    expect(page.locator(".keeping")).to_contain_text("It has rulebook 2", **LONG)
    hall.stop_site()
    page.goto(f"{KILL_TEAM}/resolve/charge?movement=6&gap=10.5")
    expect(headline).to_contain_text("of 10″", **LONG)
    expect(page.locator(".kept-note")).to_contain_text("rulebook 2")


def test_a_phone_that_cannot_update_never_passes_for_the_site(hall, tmp_path):
    hall.start_site()
    page = hall.open_browser()
    keep(page, KILL_TEAM)
    stop_building_packs(hall)
    page.goto(f"{KILL_TEAM}/articles/charging")
    widget = page.locator("form.widget").first
    headline, note = widget.locator(".headline"), widget.locator(".kept-note")
    gap = widget.get_by_label("Gap", exact=True)
    gap.fill("10")
    expect(headline).to_contain_text("Too far")

    # The page is not opened again, so only the site's own reply can show that there are new rules.
    lengthen_the_charge(hall, tmp_path / "game")
    gap.fill("10.5")
    expect(headline).to_contain_text("of 10″")
    expect(note).to_have_count(0)
    hall.stop_site()
    widget.get_by_text("Step by step").tap()
    expect(widget.locator("[open] > .unfetched")).to_contain_text("Not fetched")
    gap.fill("10")
    expect(headline).to_contain_text("Too far")
    expect(widget.locator(".answer.open")).to_contain_text("may be out of date")

    # A changed limit makes another release, whose pages must not use the kept code.
    hall.start_site(CHARGEWIKI_LIMIT_DICE="29")
    page.goto(f"{KILL_TEAM}/resolve/charge")
    hall.stop_site()
    page.get_by_label("Gap", exact=True).fill("4")
    expect(page.locator(".stale-note")).to_contain_text("Reload, to use the kept game")
    page.reload()
    expect(page.locator(".headline")).to_contain_text("takes 3″ of 8″", **LONG)


def test_a_model_that_the_phone_picked_takes_the_sites_newer_numbers(hall, tmp_path):
    def import_operative(move):
        operative = unit("Warden") | {"profiles": [profile("Warden", "Operative", Move=move)]}
        (tmp_path / "team.cat").write_bytes(as_xml(catalogue(operative)))
        arguments = [str(tmp_path / "team.cat"), "--game", "kill-team-2024"]
        assert run(hall.data, "import-catalogue", *arguments).returncode == 0

    import_operative('6"')
    hall.start_site()
    page = hall.open_browser()
    keep(page, KILL_TEAM)
    keep(page, "/games/wh40k-10e")
    page.goto(f"{KILL_TEAM}/resolve/charge")
    delay_replies(page)
    page.get_by_label("Gap", exact=True).fill("10")
    expect(page.locator(".kept-note")).to_be_visible(**LONG)

    import_operative('8"')
    pick(Thumb(page), "Charger", "ward", "Warden")
    expect(page.locator(".headline")).to_contain_text("takes 9″ of 10″")

    # With no signal, words are read in the game last used unless they name another.
    hall.stop_site()
    for words, game in (("7 inch charge", "Kill Team"), ("40k, 7 inch charge", "40,000")):
        page.goto(f"/search?q={words}")
        expect(page.locator(".widget .edition")).to_contain_text(game, **LONG)


def test_pages_are_kept_with_no_resolver_and_nothing_removed_outlives_a_contact(bare_hall):
    hall = bare_hall
    hall.start_site()
    post = editor(hall.site)
    _, doomed = post(f"{KILL_TEAM}/new", title="Zqxjtitle", kind="guide", body="Zqxjbody.")
    post(f"{KILL_TEAM}/new", title="Host", kind="guide", body="{{include Zqxjtitle}}")
    page = hall.open_browser()
    keep(page, KILL_TEAM)
    assert "Zqxjbody" in page.evaluate(KEPT_TEXT)

    post(f"{doomed}/delete")
    stop_building_packs(hall)
    page.goto("/")
    for _ in range(100):
        if "zqxj" not in page.evaluate(KEPT_TEXT).lower():
            break
        page.wait_for_timeout(200)
    assert "zqxj" not in page.evaluate(KEPT_TEXT).lower()
    page.goto(f"{KILL_TEAM}/keep")
    expect(page.locator(".keeping")).to_contain_text("The site cannot store")
    hall.stop_site()

    page.goto("/search?q=injured")
    page.get_by_role("link", name="Injured").first.tap()
    expect(page.locator(".kept-copy")).to_contain_text("last checked")
    page.goto(f"{KILL_TEAM}/resolve/charge?movement=6&gap=3")
    expect(page.locator(".kept-copy")).to_contain_text("needs a signal for its verdicts")
    expect(page.locator(".headline")).to_be_hidden()

    page.goto(f"{KILL_TEAM}/keep")
    page.get_by_role("button", name="Remove it from this phone").tap()
    expect(page.locator(".keeping")).to_contain_text("no longer on this phone")
    assert page.evaluate(KEPT_TEXT) == ""


def test_a_reader_who_has_kept_nothing_fetches_none_of_it_and_plain_http_is_explained(bare_hall):
    bare_hall.start_site()
    page = bare_hall.open_browser(args=["--host-resolver-rules=MAP club.test 127.0.0.1"])
    fetched = []
    page.context.on("request", lambda request: fetched.append(request.url))
    for path in ("/", KILL_TEAM, f"{KILL_TEAM}/resolve/charge"):
        page.goto(path)
    page.get_by_label("Gap", exact=True).fill("30")
    expect(page.locator(".headline")).to_contain_text("Too far")
    assert [url for url in fetched if "offline" in url or "worker" in url or "/pack" in url] == []

    page.goto(f"http://club.test:{bare_hall.port}{KILL_TEAM}/keep")
    expect(page.locator(".keeping")).to_contain_text("plain HTTP")


# The same lines run here and in the browser.
FINDINGS = """
import json
from datetime import date

from resolver.evaluation.engine import Evaluation
from resolver.limits import Limits
from resolver.loading import load_rulebook
from resolver.situations.read import parse_situation
from resolver.verdicts.verdict import Verdict


def findings_of_examples(document, today):
    rulebook = load_rulebook(json.loads(document), Limits())
    found = []
    for example in rulebook.examples:
        if example.refused:
            continue
        situation = parse_situation(example.given, rulebook.facts, rulebook.limits)
        day = example.as_of or date.fromisoformat(today)
        verdict = Verdict(Evaluation(rulebook, situation, day))
        for name in rulebook.public_findings:
            each = verdict[name]
            rulings = [ruling.id for ruling in each.rulings]
            said = [each.status, each.value, each.because, each.needs, rulings]
            found.append([example.name, name, *said])
    return json.dumps(found, default=str)
"""


def test_every_starter_example_has_the_same_findings_in_the_browser(hall):
    hall.start_site()
    page = hall.open_browser(bypass_csp=True)  # This page runs Python itself, as no real one may.
    keep(page, KILL_TEAM)
    page.evaluate(
        """async (source) => {
          const { startPython } = await import("/static/js/offline/python.js");
          const { keptGames } = await import("/static/js/offline/store.js");
          const python = await startPython(await keptGames.get("kill-team-2024"));
          window.findingsOfExamples = python.runPython(`${source}\nfindings_of_examples`);
        }""",
        FINDINGS,
    )
    here = {}
    exec(FINDINGS, here)
    for game in GAMES:
        arguments = [json.dumps(document(game), default=str), TODAY.isoformat()]
        in_browser = json.loads(page.evaluate("(each) => findingsOfExamples(...each)", arguments))
        assert in_browser
        assert in_browser == json.loads(here["findings_of_examples"](*arguments)), game
