"""What Fandom and other large wikis add to wikitext, and what the report says of it."""

import shlex

import pytest
from backports import zstd
from django.core.management import CommandError, call_command
from PIL import Image

from tests.wiki.mediawiki.exports import article, export, html, imported, says

pytestmark = pytest.mark.django_db

INFOBOX = """<infobox><title source="name"><default>{{PAGENAME}}</default></title>
<image source="image"><caption source="caption"/></image>
<group><header>Moves & more</header>
<data source="hop"><label>Hop</label><format>{{{hop}}} inches</format></data>
<!-- <data source="hop"><label>Old</label></data> -->
<data source="traits"><label>Traits</label></data></group>
<group><header>Flight</header><data source="fly"><label>Fly</label></data></group></infobox>"""


@pytest.fixture
def images(tmp_path):
    folder = tmp_path / "images"
    folder.mkdir()
    Image.new("RGB", (4, 4)).save(folder / "Lily.png")
    frames = [Image.new("RGB", (4, 4), colour) for colour in ("red", "blue")]
    frames[0].save(folder / "Hop.gif", save_all=True, append_images=frames[1:])
    return "--images", str(folder)


def test_a_portable_infobox_is_a_table_of_the_fields_that_were_given(tmp_path, images):
    page = "{{Card|hop=7|image=Lily.png|caption=At rest|traits=\n* [[Wet]]\n* Loud|mood=glum}}"
    report = imported(tmp_path, {"Template:Card": INFOBOX, "Frog": page}, *images)
    assert says("Frog") == "Frog At rest Moves & more Hop 7 inches Traits • Wet • Loud"
    assert all(tag in html("Frog") for tag in ("<table>", "<img ", "?title=Wet"))
    assert "Template:Card does not use “mood=glum”:\n    Frog" in report
    assert "Flight Fly {{{fly}}}" in says("Template:Card")


def test_the_arguments_that_lua_would_read_stay_visible(tmp_path):
    template = "{{{name}}} {{#if:{{{hop}}}|{{#invoke:Stats|card}}}}"
    page = "{{Stats|name=Frog|hop=9|rule=It ignores [[mud]].|blank=}}"
    report = imported(tmp_path, {"Template:Stats": template, "Page": page})
    assert says("Page") == "Frog Module:Stats (hop: 9; rule: It ignores mud.)"
    assert "Module:Stats is not run, so its arguments are shown:\n    Page" in report


@pytest.mark.parametrize(
    "wikitext",
    [
        "<tabber>\nOld=\n* Add 3.\n|-|\nNew=\nAdd 2 = two.\n</tabber>",
        "<tabber>|-|Old=* Add 3.\n|-|New=Add 2 = two.</tabber>",
        "{{#tag:tabber|Old=* Add 3.{{!}}-{{!}}New=Add 2 = two.}}",
        '<tabs>\n<tab name="Old">* Add 3.</tab>\n<tab name="New">Add 2 = two.</tab>\n</tabs>',
    ],
)
def test_each_tab_is_a_titled_box(tmp_path, wikitext):
    imported(tmp_path, {"Page": wikitext})
    assert article("Page").body == "::: open Old\n- Add 3.\n:::\n\n::: open New\nAdd 2 = two.\n:::"


def test_marks_for_translators_leave_no_trace(tmp_path):
    page = "<translate>\n<!--T:1-->\nOne.\n\n== Two == <!--T:2-->\n[[Special:MyLanguage/A|a]]"
    report = imported(tmp_path, {"Page": f"<languages/>\n{page}\n</translate>"})
    assert article("Page").body == "One.\n\n## Two\n\n[[a]]"
    assert "not converted" not in report


def test_a_template_that_reads_a_variable_shows_each_pages_value(tmp_path):
    template = "A hop covers {{#var:far|3}} inches of water."
    pages = {"A": "{{Hop}}", "B": "{{#vardefine:far|5}}\n{{Hop}}"}
    imported(tmp_path, {"Template:Hop": template} | pages)
    assert ("covers 3" in says("A"), "covers 5" in says("B")) == (True, True)


def test_walls_blogs_and_documentation_are_archives(tmp_path):
    spaces = {112: "Lore", 500: "User blog", 1200: "Nachrichtenseite"}
    titles = [f"{name}:A" for name in spaces.values()] + ["Template:Hop/doc"]
    declared = "".join(f'<namespace key="{key}">{name}</namespace>' for key, name in spaces.items())
    xml = export(dict.fromkeys(titles, "Some words of its own."))
    imported(tmp_path, xml.replace("</namespaces>", f"{declared}</namespaces>"))
    assert [article(title).kind for title in titles] == ["guide", "archive", "archive", "archive"]


def test_an_id_is_an_anchor(tmp_path):
    page = '[[#Rule 7]] [[#b]] <span id="Rule_7"/>Seven.<div id=b>Bee.</div><div id=c>Sea.</div>'
    imported(tmp_path, {"Page": page})
    shown = html("Page")
    assert all(part in shown for part in ('href="#rule-7"', 'id="rule-7"', 'id="b"'))
    assert 'id="c"' not in shown


def test_an_images_link_is_kept_or_reported(tmp_path, images):
    links = ["16px|link=Pond", "link=Reeds", "link=https://example.org/a"]
    page = " ".join(f"[[File:Lily.png|{link}]]" for link in links)
    report = imported(tmp_path, {"Page": f"{page} [[File:Hop.gif]]"}, *images)
    assert says("Page") == "Reeds"
    assert '<a href="https://example.org/a"><img' in html("Page")
    assert "An icon’s link to “Pond” was left out" in report
    assert "Hop.gif is animated" in report
    assert "Lily.png is animated" not in report


@pytest.mark.parametrize(
    "text",
    ['<text bytes="9"/>', '<text id="4" bytes="9"/>', "<text/><sha1>abc</sha1>", ""],
)
def test_a_revision_whose_text_is_missing_does_not_blank_the_page(tmp_path, text):
    xml = export({"Page": ["Good.", "LOST"]}).replace("<text>LOST</text>", text)
    assert "The text of a revision is missing" in imported(tmp_path, xml)
    assert says("Page") == "Good."


def test_a_page_that_an_editor_blanked_stays_blank(tmp_path):
    assert "Its newest revision is blank" in imported(tmp_path, {"Page": ["Spam.", ""]})
    assert says("Page") == ""


def test_an_export_with_no_text_at_all_is_refused(tmp_path):
    xml = export({"Page": "LOST"}).replace("<text>LOST</text>", '<text id="4" bytes="9"/>')
    with pytest.raises(CommandError, match="stub export"):
        imported(tmp_path, xml)


def test_a_page_that_outgrows_the_limit_is_read_edited_and_exported(tmp_path, administrator):
    pages = {"Template:Row": "{{{1}}}" + "ribbit " * 1000, "Roll": "{{Row|}}" * 40 + "\n==End==\nx"}
    assert "It is over 200 KB once converted:\n    Roll" in imported(tmp_path, pages)
    assert says("Roll").endswith("ribbit End x")
    form = {"base": 1, "section": 1, "body": "## End\n\nAt last."}
    administrator.post(article("Roll").url("edit"), form)
    assert says("Roll").endswith("At last.")
    administrator.post(article("Roll").url("edit"), {"base": 2, "body": "Spam."})
    administrator.post(article("Roll").url("revert", 2), {"base": 3})
    assert says("Roll").endswith("At last.")
    call_command("export-game", "puddle", str(tmp_path / "folder"))
    call_command("check-game", str(tmp_path / "folder"))


def test_a_dump_packed_with_a_long_zstd_window_is_read(tmp_path):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 28})
    packed = packer.compress(export({"Page": "Good."}).encode()) + packer.flush()
    with pytest.raises(CommandError, match="ends too soon"):
        imported(tmp_path, packed[:-9])
    imported(tmp_path, packed)
    assert says("Page") == "Good."


def test_a_7z_archive_is_refused_with_the_command_that_unpacks_it(tmp_path):
    with pytest.raises(CommandError) as refusal:
        imported(tmp_path, b"7z\xbc\xaf\x27\x1c")
    assert f"7z x {shlex.quote(str(tmp_path / 'export.xml'))}" in str(refusal.value)


def test_the_report_leads_with_its_causes_and_stays_short(tmp_path):
    pages = {f"P{n}": f"{{{{Absent}}}} <abbr title='Tip {n}'>x</abbr> [[de:S]]" for n in range(60)}
    lines = imported(tmp_path, pages, "--dry-run").splitlines()
    assert [line.partition(". ")[0] for line in lines[2:5]] == [
        "  Missing templates: 60 pages",
        "  Hidden words that were left out: 60 pages",
        "  Links that were left out: 60 pages",
    ]
    assert len(lines) < 100
    whole = imported(tmp_path, pages, "--dry-run", "--verbosity=2")
    assert all(f"“Tip {n}”:\n    P{n}\n" in whole for n in range(60))


def test_another_page_with_the_same_numbers_is_not_a_move(tmp_path):
    imported(tmp_path, export({"Frog": "Hops."}, ids={"Frog": 1}))
    imported(tmp_path, export({"Newt": "Swims."}, ids={"Newt": 1}))
    assert (says("Frog"), says("Newt")) == ("Hops.", "Swims.")


@pytest.mark.parametrize(
    "wikitext", ["{{T|1=lost|1=b}}", "{|\n| lost | b\n|}", "[[File:A.png|thumb|lost|b]]"]
)
def test_words_that_mediawiki_passed_over_are_reported(tmp_path, wikitext):
    assert "lost”:\n    Page" in imported(tmp_path, {"Template:T": "{{{1}}}", "Page": wikitext})
