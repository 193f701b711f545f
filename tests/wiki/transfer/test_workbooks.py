"""Workbooks, and the `import-rulings` command.

`saved_by_libreoffice/` has one model-written sheet, as LibreOffice Calc 7.4 saved it in four forms.
"""

import zipfile
from io import BytesIO, StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from tests.support.sheets import import_sheet, preview, problems, save, send_again
from tests.support.site import WARMACHINE, article, words
from wiki.articles.models import Revision

SAVED = Path(__file__).parent / "saved_by_libreoffice"


def workbook(**tabs):
    book = Workbook()
    book.remove(book.active)
    for name, rows in tabs.items():
        tab = book.create_sheet(name)
        for row in rows:
            tab.append(row)
    return book


def content(book):
    output = BytesIO()
    book.save(output)
    return output.getvalue()


def run(file, *options):
    output = StringIO()
    call_command("import-rulings", str(file), "--game", "warmachine-mk3", *options, stdout=output)
    return output.getvalue()


@pytest.mark.parametrize("name", ["rulings.xlsx", "utf-8.csv", "utf-16.csv"])
def test_each_form_that_libreoffice_saves_gives_the_same_rulings(moderator, name):
    import_sheet(moderator, (SAVED / name).read_bytes())
    wading = article("Reed Walker: Can it wade?")
    assert wading.body == "Yes, up to 3″.\\\nIt then has −1 to hit."
    assert wading.ruling.in_force_from.isoformat() == "2024-03-04"
    assert wading.ruling.source_url == "https://example.org/t/1"
    assert article("Reed Walker: Can it be pushed?").body == "No."
    assert article("Café Golem: Can it wade?").body == "No."


def test_characters_that_libreoffice_lost_are_warned_of(moderator):
    damaged = (SAVED / "windows-1252.csv").read_bytes()
    assert "Some cells have “?” where ″ or − might stand" in words(preview(moderator, damaged))
    import_sheet(moderator, (SAVED / "utf-8.csv").read_bytes())
    [problem] = problems(preview(moderator, damaged))
    assert "“?” in place of ″ −" in problem


def test_what_a_cell_shows_or_links_to_is_read(moderator):
    book = workbook(
        Rulings=[
            ["Question", "Answer", "Link"],
            ["Wade?", 0.5, '=HYPERLINK("https://example.org/a","Thread")'],
            ["Dive?", "One_x000D_\nTwo", "Spring notes"],
            ["Fly?", "Yes."],
        ]
    )
    tab = book.active
    tab["B2"].number_format = "0%"
    tab["A3"].hyperlink = "https://example.org/b"
    tab["B4"].font = Font(strike=True)
    page = preview(moderator, content(book))
    assert problems(page) == ["Its answer is struck through, so it may have been withdrawn."]
    send_again(moderator, page, save_good=page.context["seen"])
    wade, dive = article("Wade?"), article("Dive?")
    assert (wade.body, wade.ruling.source_url) == ("50%", "https://example.org/a")
    assert (dive.body, dive.ruling.source_url) == ("One\\\nTwo", "https://example.org/b")


def test_another_tab_is_named_and_can_be_chosen(moderator):
    book = workbook(Elks=[["Q", "A"], ["Wade?", "No."]], Oxen=[["A", "Q"], ["Yes.", "Dive?"]])
    page = preview(moderator, content(book))
    assert "This is the tab “Elks”. The workbook has 2" in words(page)
    save(moderator, send_again(moderator, page, tab="Oxen"))
    assert article("Dive?").body == "Yes."


def test_profiles_come_from_a_workbook_too(moderator):
    file = BytesIO(content(workbook(Notes=[["Read me"]], Units=[["Name", "SPD"], ["Elk", 7]])))
    file.name = "units.xlsx"
    page = moderator.post(f"{WARMACHINE}/import-profiles", {"file": file, "source": "A card"})
    assert "Save 1 profile" in words(page)


def test_a_workbook_that_is_too_large_inside_is_refused(moderator):
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", " " * 21 * 2**20)
    assert "may unpack to at most 20 MB" in words(preview(moderator, packed.getvalue()))
    book = workbook(Rulings=[["Q", "A"]])
    book.active["Z900000"] = "x"
    assert "reaches as far as Z900000" in words(preview(moderator, content(book)))


@pytest.mark.django_db
def test_the_command_imports_every_plain_tab_once():
    before = Revision.objects.count()
    assert "New rulings: 3" in run(SAVED / "rulings.xlsx", "--dry-run")
    assert Revision.objects.count() == before
    assert "Not read: the tab “Read me”" in run(SAVED / "rulings.xlsx")
    assert "Unchanged rulings: 3" in run(SAVED / "rulings.xlsx")
    assert Revision.objects.count() == before + 3


@pytest.mark.django_db
def test_the_command_hands_bad_rows_back(tmp_path):
    file = tmp_path / "judges.csv"
    file.write_text("Q,A,Date\nWade?,No.,\nDive?,No.,03/04/2021\n")
    with pytest.raises(CommandError, match="Rows to mend: 1"):
        run(file)
    assert article("Wade?").body == "No."
    run(tmp_path / "judges-to-mend.csv", "--date-order", "day")
    assert article("Dive?").current.details["from"] == "2021-04-03"


@pytest.mark.django_db
def test_the_command_saves_no_guess(tmp_path):
    file = tmp_path / "judges.csv"
    file.write_text("Elk,Can it wade?,No.\n")
    with pytest.raises(CommandError, match="Choose its columns on the page"):
        run(file)


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (2, "+0;-0", "+2"),
        (1.5, "# ?/?", "1 1/2"),
        (3, '0\\"', "3″"),
        (CellRichText(TextBlock(InlineFont(strike=True), "Yes. "), "No."), "@", "~~Yes.~~ No."),
    ],
)
def test_a_format_that_changes_the_meaning_is_kept(moderator, value, number_format, text):
    book = workbook(Rulings=[["Q", "A"], ["Wade?"]])
    book.active["B2"] = value
    book.active["B2"].number_format = number_format
    import_sheet(moderator, content(book))
    assert article("Wade?").body == text


def test_a_merged_column_is_refused_before_it_is_opened(moderator):
    book = workbook(Rulings=[["Q", "A"]])
    book.active.merged_cells.add("C1:C900000")
    assert "Whole rows or columns are merged" in words(preview(moderator, content(book)))


@pytest.mark.django_db
def test_one_tab_does_not_overwrite_another(tmp_path):
    tabs = {name: [["Q", "A"], ["Wade?", f"{name}."]] for name in ("Yes", "No")}
    workbook(**tabs).save(tmp_path / "judges.xlsx")
    with pytest.raises(CommandError, match="Rows to mend: 1"):
        run(tmp_path / "judges.xlsx")
    assert article("Wade?").body == "Yes."
