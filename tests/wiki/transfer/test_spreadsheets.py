import csv
from io import StringIO

import pytest

from tests.support.sheets import preview, save
from tests.support.site import WARMACHINE, article, edit, words
from wiki.articles.models import Revision
from wiki.transfer.spreadsheets.dates import DateError, parse_sheet_date

CLEAN = """Title,Text,Authority,Date,Source
Café walls,"Stop at 3"", or sooner; always.",Infernal Ruling,2021-06-13,Forum
Bare title,,,,
"""
TEXT = 'Stop at 3", or sooner; always.'


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        f"Rulings, 2021\n\n{CLEAN.replace('Bare', ',,,,' + chr(10) + 'Bare')}\n\n",
        'sep=;\n TITLE ;text;AUTHORITY;date;source;\nCafé walls;"Stop at 3"", or sooner; always.";'
        "official;13.06.2021;Forum;\nBare title\n",
        f"Title\tText\tAuthority\tDate\tSource\n"
        f"Café walls\t{TEXT}\tOfficial\tJune 13, 2021\tForum\n"
        "Bare title\n".encode("utf-16"),
    ],
    ids=["clean", "bom", "windows-1252", "title-and-blanks", "semicolons", "tabs"],
)
def test_a_file_as_people_save_it_gives_the_same_rulings_after_a_preview(moderator, content):
    before, page = Revision.objects.count(), preview(moderator, content)
    assert Revision.objects.count() == before
    assert save(moderator, page).status_code == 302
    full, bare = article("Café walls"), article("Bare title")
    assert (full.body, bare.ruling.authority) == (TEXT, "unconfirmed")
    expected = {
        "id": "cafe-walls",
        "authority": "official",
        "from": "2021-06-13",
        "source": "Forum",
    }
    assert full.current.details == expected
    assert preview(moderator, content).context["changed"] == []


@pytest.mark.parametrize(
    "text",
    [
        *("2021/6/13", "13/06/2021", "6/13/21", "13-Jun-21", "13th of June 2021", "20210613"),
        *("Sunday, June 13, 2021", "2021-06-13T00:00:00Z", "6/13/2021 12:00:00 AM", "44360"),
    ],
)
def test_common_spellings_of_a_date(text):
    assert parse_sheet_date(text).isoformat() == "2021-06-13"


@pytest.mark.parametrize(
    "text", ["03/04/2021", "21-06-01", "June 2021", "31/02/2021", "2021", "1/2/3"]
)
def test_a_date_is_never_guessed(text):
    with pytest.raises(DateError):
        parse_sheet_date(text)


def test_an_ambiguous_date_names_its_row_until_the_order_is_given(moderator):
    content = "\n" + CLEAN.replace("2021-06-13", "03/04/2021")
    page = preview(moderator, content)
    assert "Row 3 Café walls In force from: “03/04/2021” could be 4 March 2021 or 3 April" in words(
        page
    )
    assert save(moderator, page).status_code == 200
    save(moderator, preview(moderator, content, order="day"), order="day")
    assert article("Café walls").current.details["from"] == "2021-04-03"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN[:60], "Row 2: A quotation mark has no partner"),
        ("Title,Text\nA,one, two", "more cells than headings"),
        ("Title,Text\nA,x\na,y", "the same ruling as row 2"),
        ("Title,Authority\nA,erata", "Did you mean “errata”"),
        ("Title,Link\nA,javascript:alert(1)", "Link: A link starts with"),
        ("Title,Superseded by\nA,B\nB,A", "in a circle"),
        ("Id,Text,Source\ndrag,Cut sho", "may be cut short"),
        ("Title,Text\nCharges,x", "already has an article"),
        ("1,2\n3,4", "Say which column has the question"),
        (b"PK\x03\x04", "not a whole .xlsx workbook"),
        (b"\xd0\xcf\x11\xe0", "This is an .xls workbook"),
        ("", "is empty"),
        ("x" * (2 * 2**20 + 1), "at most 2 MB"),
    ],
    ids=range(13),
)
def test_a_bad_file_says_why(moderator, content, message):
    assert message in words(preview(moderator, content))


def test_an_edit_made_after_the_preview_is_not_overwritten(moderator):
    title = "A failed charge ends the activation"
    page = preview(moderator, "Id,Text\nfailed-charge,From the sheet.")
    edit(moderator, title, "From the editor.")
    assert "changed since the preview" in words(save(moderator, page))
    assert article(title).body == "From the editor."


def test_an_export_holds_no_formula_and_imports_as_no_change(moderator, client):
    texts = ["=1+1", "- a list", "+2 to hit", "@judge", "'=quoted"]
    save(moderator, preview(moderator, "Title,Text\n" + "\n".join(f"T{t[0]},x" for t in texts)))
    for text in texts:
        edit(moderator, f"T{text[0]}", text)
    exported = client.get(f"{WARMACHINE}/rulings.csv").content
    cells = {cell for row in csv.reader(StringIO(exported.decode("utf-8-sig"))) for cell in row}
    assert {f"'{text}" for text in texts} <= cells
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    page = preview(moderator, exported).context
    assert (page["changed"], page["refused"], page["same"] > 100) == ([], [], True)
