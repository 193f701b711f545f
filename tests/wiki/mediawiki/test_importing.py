import base64
import bz2
import gzip
from dataclasses import replace

import pytest
from django.core.management import CommandError

from tests.support.site import image_file, search, words
from tests.wiki.mediawiki.exports import article, export, html, imported, says
from wiki.articles.models import Game, Revision
from wiki.mediawiki import importing, saving

GAME = "/games/puddle"
PAGES = {
    "Template:Judge": "([https://forum.test/{{{1}}} Judge])",
    "Hop": [
        "First.",
        None,
        "A hop is short. {{Judge|7|date=2 March 2020}}\n== Far ==\n[[Category:Moves]]",
    ],
    "Jump": "#REDIRECT [[Leap#Far]]",
    "Leap": ["# Once an article.", "#REDIRECT [[Hop]]"],
    "Talk:Hop": "Why? {{Judge|date=2 March 2020|1= 7 }} {{Judge|8}}",
    "Category:Moves": "Ways to move.",
    "HOP": "An acronym. See [[Hop]], [[HOP]] and [[Jump]].",
}
pytestmark = pytest.mark.django_db


def test_history_comes_with_its_dates_and_credits(tmp_path, client):
    imported(tmp_path, PAGES)
    history = article("Hop").revisions.order_by("number")
    assert [
        (r.created_at.day, r.author_name, r.summary, r.is_hidden, r.author) for r in history
    ] == [(day, f"Editor {day}", f"Edit {day}", day == 2, None) for day in (1, 2, 3)]
    assert Game.objects.get(slug="puddle").name == "Puddle Wiki"
    assert search(client, "hop short", game="puddle") == ["hop"]
    assert "Why? (Judge)" in words(client.get(f"{GAME}/articles/hop/discussion"))
    assert "Ways to move." in words(client.get("/wiki/Category:Moves", follow=True))
    assert Revision.objects.get(body="1. Once an article.").article.is_deleted


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("/wiki/hop", "hop"),
        ("/wiki/HOP", "hop-imported"),
        ("/wiki/Jump", "hop#far"),
        ("/index.php?title=Leap&action=history", "hop/history"),
        ("/w/index.php?curid=2", "hop"),
        ("/index.php/Talk:Hop", "talkhop"),
    ],
)
def test_old_addresses_redirect(tmp_path, client, old, new):
    imported(tmp_path, export(PAGES, {"Hop": 2}))
    assert client.get(old).url == f"{GAME}/articles/{new}"
    assert client.get("/wiki/Never_written").status_code == 404


def test_each_distinct_citation_is_one_proposal_whose_badge_appears_when_it_is_approved(
    tmp_path, administrator
):
    for options in (["--ruling-template", "judge"], ["--ruling-template", "Template:Judge"], []):
        imported(tmp_path, PAGES, *options)
    first, _ = Revision.objects.filter(state="pending").order_by("pk")
    assert (first.title, first.details["from"]) == ("A hop is short", "2020-03-02")
    assert first.details["source_url"] == "https://forum.test/7"
    assert says("Hop") == "A hop is short. (Judge) Far"
    administrator.post(first.get_absolute_url(), {"approve": ""})
    assert "badge unconfirmed" in html("Hop")
    with pytest.raises(CommandError, match="Did you mean “Judge”"):
        imported(tmp_path, PAGES, "--ruling-template", "Jugde")


def test_a_second_run_adds_only_what_is_new_and_keeps_local_edits(tmp_path, administrator):
    imported(tmp_path, {"A": "One.", "B": "One.", "C": "{{T|x}}", "Template:T": "{{{1}}}!"})
    before = Revision.objects.count()
    assert "Unchanged pages: 2" in imported(tmp_path, {"A": "One.", "C": "{{T|x}}"})
    assert Revision.objects.count() == before
    administrator.post(f"{GAME}/articles/b/edit", {"body": "Ours.", "base": 1})
    newer = {"A": ["One.", "Two."], "B": ["One.", "Two."], "C": "{{T|x}}"}
    report = imported(tmp_path, newer | {"Template:T": ["{{{1}}}!", "{{{1}}}?"]})
    assert [says(each) for each in "ABC"] == ["Two.", "Ours.", "x?"]
    assert "its newer text was not brought in:\n    B" in report
    imported(tmp_path, {"A": "One.", "C": "{{T|x}}", "Template:T": "{{{1}}}!"})
    assert [says(each) for each in "AC"] == ["Two.", "x?"]


@pytest.mark.parametrize("left", [{"Old": "#REDIRECT [[New]]"}, {}])
def test_a_page_that_was_moved_is_not_imported_twice(tmp_path, left):
    imported(tmp_path, export({"Old": "Text."}, {"Old": 1}))
    moved = export({"New": ["Text.", "More."]} | left, {"New": 1, "Old": 2})
    imported(tmp_path, moved)
    assert [each.revisions.count() for each in Game.objects.get(slug="puddle").articles.all()] == [
        2
    ]
    assert says("New") == says("Old") == "More."


def test_a_title_that_is_taken_is_reported_and_not_overwritten(tmp_path, administrator):
    Game.objects.create(slug="puddle", name="Puddle")
    administrator.post(f"{GAME}/new", {"title": "Hop", "kind": "guide", "body": "Ours."})
    assert "taken by an article here, so it is “Hop (imported)”" in imported(tmp_path, {"Hop": "x"})
    assert (article("Hop").body, says("Hop")) == ("Ours.", "x")


def test_an_interrupted_import_resumes(tmp_path, monkeypatch):
    pages = {f"P{n}": f"Text {n}" for n in range(5)}
    add_histories = saving.add_histories

    def add_then_interrupt(game, histories):
        add_histories(game, histories)
        if histories[0][0].title == "P2":
            raise KeyboardInterrupt

    monkeypatch.setattr(importing, "_BATCH_PAGES", 2)
    with monkeypatch.context() as patch:
        patch.setattr(saving, "add_histories", add_then_interrupt)
        with pytest.raises(CommandError, match="resume"):
            imported(tmp_path, pages)
    assert "New pages: 3" in imported(tmp_path, pages)
    assert Revision.objects.filter(article__game__slug="puddle").count() == 5


def test_images_come_from_a_folder_or_from_the_export(tmp_path, client):
    (tmp_path / "images/a/ab").mkdir(parents=True)
    (tmp_path / "images/a/ab/One_lane.png").write_bytes(image_file().read())
    (tmp_path / "images/Bad.svg").write_text("<svg/>")
    inside = base64.b64encode(image_file(size=(2, 2)).read()).decode()
    upload = (
        f"<upload><timestamp>2020-01-01T00:00:00Z</timestamp><contents>{inside}</contents></upload>"
    )
    pages = {
        "File:Two.png": "Two.",
        "A": "[[File:one lane.png|9px]] [[Image:Two.png]] [[File:Bad.svg]]",
    }
    xml = export(pages).replace("</page>", f"{upload}</page>", 1)
    assert "Bad.svg is not shown" in imported(tmp_path, xml, "--images", str(tmp_path / "images"))
    imported(tmp_path, xml)
    assert (html("A").count("<img"), 'width="9"' in html("A")) == (2, True)
    assert article("A").revisions.count() == 1


def test_a_dry_run_reports_and_saves_nothing(tmp_path):
    assert "Draft rulings, in the review queue: 2" in imported(
        tmp_path, PAGES, "--dry-run", "--ruling-template", "Judge"
    )
    assert not Game.objects.filter(slug="puddle").exists()


XML = export({"Café": "Naïve\ntext"})


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(XML.encode()),
        bz2.compress(XML.encode()),
        XML.replace("\n", "\r\n").encode("utf-8-sig"),
        XML.encode("utf-16"),
        f'\n<?xml version="1.0" encoding="windows-1252"?>{XML}'.encode("cp1252"),
    ],
    ids=["gz", "bz2", "bom", "utf-16", "windows-1252"],
)
def test_however_it_was_saved_it_reads_the_same(tmp_path, content):
    imported(tmp_path, content)
    assert article("Café").body == "Naïve text"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (XML[:-30], "ends too soon"),
        (gzip.compress(XML.encode())[:-30], "ends too soon"),
        (XML.replace("</page>", "</pag>"), "not sound XML: mismatched tag"),
        (f'<!DOCTYPE a [<!ENTITY b SYSTEM "secret">]>{XML}', "entities are not allowed"),
        ("<html></html>", "not a MediaWiki export"),
        ("", "empty"),
        (XML.replace("2020-01-01T10:00:00Z", "soon"), "“soon” is not one"),
        (XML.replace("Naïve", "x" * 600_000), "at most 256 KB"),
        (gzip.compress(b"<mediawiki>" + b" " * 10**7), "at most 256 KB"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_refused_and_the_site_is_left_as_it_was(tmp_path, settings, content, message):
    settings.IMPORT_LIMITS = replace(settings.IMPORT_LIMITS, import_item_bytes=256 * 1024)
    with pytest.raises(CommandError, match=message):
        imported(tmp_path, content)
    assert not Game.objects.filter(slug="puddle").exists()
