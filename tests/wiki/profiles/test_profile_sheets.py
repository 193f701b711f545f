from dataclasses import replace
from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from resolver.profiles import ProfileAbility, Variant
from tests.support.profiles import RIDERS, article_of, change, store, stored
from tests.support.site import WARMACHINE, words
from wiki.articles.profile_details import source_of

IMPORT = f"{WARMACHINE}/import-profiles"
SHEET = (
    "Name,Faction,SPD,Weapon,Melee range,Abilities,Points\n"
    'Fen Ögre,Fenfolk,5,Club,"0,5","Ghostly, Hatred [Elves, Dwarfs]",9\n'
    "marsh riders,,9,,,,\n"
)


@pytest.fixture(autouse=True)
def _riders(warmachine):
    store(warmachine, RIDERS)


def preview(client, text, encoding="utf-8"):
    file = SimpleUploadedFile("models.csv", text.encode(encoding))
    return client.post(IMPORT, {"file": file, "source": "The club’s sheet"})


def confirm(client, page):
    form = {"sheet": page.context["text"], "source": "The club’s sheet"}
    return client.post(IMPORT, {**form, "save": page.context["seen"]}, follow=True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_sheet_adds_and_changes_profiles_after_a_preview(moderator, warmachine, encoding):
    page = preview(moderator, SHEET, encoding)
    assert "To add or change: 2" in words(page)
    assert "Points" in page.context["sheet"].passed_over[0]
    assert stored(warmachine, "riders") == RIDERS

    assert "Saved 2 profiles" in words(confirm(moderator, page))
    ogre = stored(warmachine, "fenfolk-fen-ogre")
    assert (ogre.name, ogre.stats) == ("Fen Ögre", {"move": "5", "melee_range": "0,5"})
    assert ogre.weapons == (Variant("Club"),)
    assert ogre.abilities == (ProfileAbility("Ghostly"), ProfileAbility("Hatred [Elves, Dwarfs]"))
    riders = stored(warmachine, "riders")
    assert (riders.name, riders.weapons) == (RIDERS.name, RIDERS.weapons)
    assert riders.stats["move"] == "9"
    assert article_of(warmachine, "riders").current.author == moderator.user
    assert "To add or change: 0. Unchanged: 2" in words(preview(moderator, SHEET))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Newt,Fenfolk,fast,,,,", "SPD:"),
        ("Fen Ogre,Fenfolk,6,,,,", "Row 2 is for the same profile"),
        ("Checked by Sam,,,,,,", "a note or a total"),
        ("Total,,14,,,,", "a note or a total"),
        (",Fenfolk,6,,,,", "Name:"),
        ("Newt,Fenfolk,6,,,,,extra", "more cells than there are headings"),
    ],
)
def test_one_bad_row_saves_nothing(moderator, warmachine, row, message):
    page = preview(moderator, f"{SHEET}{row}\n")
    assert "Row 4" in words(page)
    assert message in words(page)
    confirm(moderator, page)
    assert stored(warmachine, "riders") == RIDERS


def test_an_edit_made_since_the_preview_is_not_overwritten_unseen(moderator, warmachine):
    page = preview(moderator, SHEET)
    change(warmachine, "riders", moderator.user, stats={"move": "3"})
    assert "changed since the preview" in words(confirm(moderator, page))
    assert stored(warmachine, "riders").stats == {"move": "3"}


def test_changed_numbers_are_credited_to_the_sheet(moderator, warmachine):
    confirm(moderator, preview(moderator, "Name,SPD,Date\nMarsh Riders,9,2 Jan 2021\n"))
    source = source_of(article_of(warmachine, "riders").current.details)
    assert source.words == "A test sheet · Later changes: The club’s sheet"
    assert source.day == date(2021, 1, 2)


def test_an_ambiguous_date_is_not_guessed(moderator):
    page = preview(moderator, "Name,SPD,Date\nMarsh Riders,9,03/04/2021\n")
    assert "could be 4 March 2021 or 3 April 2021" in words(page)


def test_a_faction_keeps_its_spelling(moderator, warmachine):
    confirm(moderator, preview(moderator, "Name;Faction;SPD\nNewt;FENFOLK;4\n"))
    assert stored(warmachine, "fenfolk-newt").faction == "Fenfolk"


def test_a_file_with_no_headings_is_refused(moderator):
    assert "It needs Name, or Id, and one more" in words(preview(moderator, "a,b\n1,2\n"))


def test_an_exported_sheet_imports_as_no_change(moderator, warmachine):
    odd = replace(RIDERS, id="odd", name="=1+1", abilities=(ProfileAbility("Up, and at them"),))
    store(warmachine, odd)
    exported = moderator.get(f"{WARMACHINE}/profiles.csv").content.decode("utf-8-sig")
    assert '"\'=1+1"' in exported
    page = preview(moderator, exported).context
    assert (page["changed"], page["refused"], page["same"]) == ([], [], 42)
    one_faction = moderator.get(f"{WARMACHINE}/profiles.csv", {"faction": RIDERS.faction})
    assert preview(moderator, one_faction.content.decode("utf-8-sig")).context["same"] == 2


def test_changing_one_cell_keeps_the_source_of_the_other_numbers(moderator, warmachine):
    before = source_of(article_of(warmachine, "riders").current.details)
    for base in ("40", "50"):
        confirm(moderator, preview(moderator, f"Name,Base\nMarsh Riders,{base}\n"))
    assert stored(warmachine, "riders").stats["base_mm"] == "50"
    after = source_of(article_of(warmachine, "riders").current.details)
    assert after == replace(before, words=f"{before.words} · Later changes: The club’s sheet")
