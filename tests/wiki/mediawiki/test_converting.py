# ruff: noqa: E501
import pytest
from django.conf import settings
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from tests.wiki.mediawiki.exports import article, html, imported, says
from wiki.articles.markup.syntax import inline_text, parse
from wiki.mediawiki.articles import PageConverter
from wiki.mediawiki.dump.store import Dump
from wiki.mediawiki.wikitext.placeholders import escape_wikitext

TEMPLATES = {
    "Template:Echo": "<includeonly>({{{1}}}/{{{2|two}}}/{{{n|}}})</includeonly><noinclude>Docs",
    "Template:Only": "a<onlyinclude>b</onlyinclude>c<onlyinclude>{{{1|d}}}</onlyinclude>",
    "Template:Old echo": "#REDIRECT [[Template:Echo]]",
    "Template:Name": "Old Puddle Hopper",
    "Template:Yes": 'style="color:green" | Yes, it is allowed',
    "Template:Loop": "{{{1}}}{{Loop|x}}",
    "Template:Start": '{| class="wikitable"\n! Head one and two !! Three',
}
VISIBLE_TEXT = {
    "{{echo|a| b |n= c }} {{Old_echo|2=x|1=y=z}} {{Only}}": "(a/ b /c) (y=z/x/) bd",
    "{{Echo|[[A|b]]|''c|d''}}": "(b/c/)",
    "{{Echo|<nowiki>|}}</nowiki>|{{!}}}} {{Echo}}": "(|}}/|/) ({{{1}}}/two/)",
    "{{#if: |a|b}} {{#if:0|a|b}} {{#ifeq: 01|1|same}} {{#ifexist:Template:Only|y|n}}": "b a same y",
    "{{#switch:b|a|b|c=abc|d}} {{#switch:z|a=1|#default=2|b=3}} {{#switch:z|a=1|last}}": "abc 2 last",
    "{{#expr: 7 / 2 + 2 ^ 2}} {{#expr: 2.5 round 0}} {{#ifexpr: 1 > 2|a|b}} {{uc:é}}": "7.5 3 b É",
    "{{#ifeq:{{Name}}|Old Puddle Hopper|same}} {{#switch:{{Name}}|{{Name}}=yes}}": "same yes",
    "#Declare [[Hop]]\n#Move": "Declare Hop Move",
    "{|\n| {{Yes}} || {{Name}}\n|}": "Yes, it is allowed Old Puddle Hopper",
    "[[Bild:X.png|mini|hochkant|Text|verweis=A]]": "Datei:X.png A Text",
    "{{Loop|a}}": "aTemplate loop detected: Template:Loop",
    "{{Start}}\n|-\n| x || y\n|}": "Head one and two Three x y",
    "{{#invoke:Dice|roll|2|sides=6}} <youtube>x</youtube>": "Module:Dice (1: 2; sides: 6) x",
    "{{#time:Y|{{#foo:<nowiki>a</nowiki>}}}} <odd>b</odd>": "{{#time:Y|{{#foo:a}}}} <odd>b</odd>",
    "{{#vardefine:n|3}}{{#expr: 6 + {{#var:n}}}} {{#var:m|none}} {{#varexists:n|y}}": "9 none y",
    "<spoiler>\n{|\n|a||b\n|}\n* c\n</spoiler> [[en:Hop|d]]": "a b c d",
    r"<math>\frac{3}{2D6}</math>": "3/(2D6)",
    "Roll <source enclose=none>2d6</source> now<mainpage-endcolumn />.": "Roll 2d6 now.",
    "<languages/><translate>\n<!--T:1--> A <tvar name=n>b</tvar> <tvar|m>c</></translate>": "A b c",
    "Hi.<ac_metadata title='Subject'> </ac_metadata> <nowiki><translate></nowiki>": "Hi. Subject <translate>",
    "[[w:c:mire:Hop|there]] [[lexi:Hop]] [[de:Sprung]][[:fr:Saut]] [[It: a frog]]": "there lexi:Hop fr:Saut It: a frog",
    r"<math>2 \times D6 \le \frac{a+1}{2} + x^{10}</math>": "2 × D6 ≤ (a+1)/2 + x10",
    r"<math>1\frac{1}{2}</math> <math>\sqrt{2}</math>": r"1\frac{1}{2} \sqrt{2}",
    "{{Absent|damage=5}}": "Template:Absent (damage: 5)",
    "2*D6 + 3*X, a_b_c, _x_, `y`, ~~z~~ \\ [a](b) &amp;lt;": "2*D6 + 3*X, a_b_c, _x_, `y`, ~~z~~ \\ [a](b) &lt;",
    "1. one\n\n- two\n\n> three\n\n<nowiki>{{cite x}} [[y]] ::: open</nowiki>": "1. one - two > three {{cite x}} [[y]] ::: open",
    "'''「灰」'''の道 un''believ''able '''Note:'''this l'''eau''": "「灰」の道 unbelievable Note:this l'eau",
    "Hey![http://a.test/(x) link] [http://b.test] http://c.test/?a&copy=1.": "Hey!link [1] http://c.test/?a&copy=1.",
    "a<ref name=n/> b<ref>Two</ref><references><ref name=n>One</ref></references>": "a[1] b[2] [1] One [2] Two",
    "<script>alert(1)</script> [javascript:alert(1) x]": "<script>alert(1)</script> [javascript:alert(1) x]",
    "{|\n|a\n* b\n* c\n|d<nowiki>|</nowiki>e\n|}": "a • b • c d|e",
    "<ul><li>a<li>b</ul><table><tr><td>c<td>d</table><pre>''e'' &lt;</pre>": "a b c d ''e'' <",
    "<gallery>\nA.png|First\n</gallery>[[Datei:B.png|thumb|See [[C]]]]": "Datei:A.png First Datei:B.png See C",
    "*" * 30 + " deep": "deep",
}


def test_pages_say_what_mediawiki_shows(db, tmp_path):
    imported(tmp_path, TEMPLATES | {f"P{n}": text for n, text in enumerate(VISIBLE_TEXT)})
    assert {text: says(f"P{n}") for n, text in enumerate(VISIBLE_TEXT)} == VISIBLE_TEXT


@pytest.mark.parametrize(
    ("wikitext", "parts"),
    [
        (
            "# a\n#* b\n#: c\n# d\n\n# e",
            ["<ol> <li> <p>a</p> <ul> <li>b</li> </ul> <p>c</p>", "</ol> <ol>"],
        ),
        (
            "{|\n|rowspan=2|a||b\n|-\n|c\n|-\n|colspan=2|d\n|}",
            ['<td rowspan="2">a', '<td colspan="2">d'],
        ),
        ('{|class="mw-collapsible"\n!Title\n|-\n|\n* a\n|}', ['open=""><summary>Title', "<li>a"]),
        ('<span style="text-decoration: line-through">Yes</span> No', ["<s>Yes</s> No"]),
        (
            '{|\n|- style="text-decoration:line-through"\n|a||b\n|-\n|c||d\n|}',
            ["<s>b</s>", "<td>c"],
        ),
        ("[[#A_.28b.29]] [[#1.25]]\n==A (b)==\n==1.25==", ['href="#a-b"', 'href="#125"']),
        ("<s>\n* gone\n</s> x<sup>2</sup>", ["<li><s>gone</s>", "x<sup>2</sup>"]),
    ],
)
def test_structure_is_kept(db, tmp_path, wikitext, parts):
    imported(tmp_path, {"Page": wikitext})
    shown = " ".join(html("Page").split())
    assert [part for part in parts if part not in shown] == []


def test_a_content_template_is_included_where_that_says_the_same(db, tmp_path):
    shared = "* A hop covers {{{far|3}}} inches of open water, and no more than that{{#if:{{{boots|}}}|, in boots}}."
    pages = {"A": "{{RC Hop}}", "B": "{{RC Hop|far=5}}", "C": "{{RC Hop|boots=y}}"}
    report = imported(
        tmp_path, {"Template:RC Hop": f"{shared}<noinclude>Usage</noinclude>"} | pages
    )
    assert [article(each).body for each in "AB"] == [
        "{{include RC Hop | open}}",
        "{{include RC Hop | open | far=5}}",
    ]
    assert says("B") == "RC Hop A hop covers 5 inches of open water, and no more than that."
    assert says("C").endswith("than that, in boots.")
    assert "Template:RC Hop was copied in, and will not follow later edits to it:\n    C" in report
    assert says("Template:RC_Hop").endswith("Usage")


def test_templates_that_multiply_are_shown_as_written(db, tmp_path):
    bomb = {f"Template:B{n}": f"{{{{B{n + 1}|{{{{{{1}}}}}}}}}}" * 10 for n in range(7)}
    report = imported(tmp_path, {"Template:B7": "{{{1}}}", "Page": "{{B0|x}}"} | bomb)
    assert "It expands to too much" in report
    assert says("Page") == "{{B0|x}}"


def convert(wikitext):
    dump = Dump()
    try:
        converter = PageConverter(dump, settings.ARTICLE_LIMITS, lambda *_: "", frozenset())
        return converter.convert(dump.namespaces.parse_title("Page"), wikitext).markdown
    finally:
        dump.close()


@hypothesis_settings(max_examples=300)
@given(
    st.lists(st.tuples(st.sampled_from("bisu"), st.text("a1道 .!*_`~[](){}<>&#|\\-:^", max_size=4)))
)
def test_any_text_under_any_emphasis_reads_back_the_same(runs):
    wikitext = "".join(
        f"<{tag}>{escape_wikitext(text.replace('&', '&amp;'))}</{tag}>" for tag, text in runs
    )
    tokens = parse(convert(wikitext), settings.ARTICLE_LIMITS).tokens
    shown = " ".join(inline_text(each) for each in tokens)
    assert shown.split() == "".join(text for _, text in runs).split()


MARKUP = """{{ }} {{{ }}} [[ ]] [ ] | = \n \n* \n# \n: \n; \n{| \n|- \n| \n! \n|} '' ''' == a File:
http://a.test #if: #switch: #expr: #tag:ref <ref> </ref> <references/> <div> </div> <nowiki> <!-- -->
<infobox> </infobox> <data> </data> <tabber> </tabber> |-| <math> </math> #invoke: link=
<td colspan=0> <pre> </pre> <gallery> </gallery> &#0; <li>"""


@hypothesis_settings(max_examples=400)
@given(st.lists(st.sampled_from(MARKUP.split(" ")), max_size=25))
def test_any_markup_converts_and_leaves_no_marker(pieces):
    assert not set(convert("".join(pieces))) & set("\x00\x01\x02\x7f")
