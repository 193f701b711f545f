import pytest

from wiki.articles.edits import Edit
from wiki.articles.limits import ArticleError
from wiki.articles.markup.includes import expand_article
from wiki.articles.models import Kind, Ruling
from wiki.articles.operations import create_article, edit_article
from wiki.views.widgets.in_articles import html_with_widgets


@pytest.fixture
def html(warmachine):
    def rendered(body):
        parts = expand_article(warmachine, "Test", body).parts
        return html_with_widgets(warmachine, parts)

    return rendered


@pytest.fixture
def write(warmachine):
    return lambda title, body: create_article(warmachine, title, Kind.GUIDE, Edit(body))


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ("[[assault]]", '<a href="/games/warmachine-mk3/articles/assault">assault</a>'),
        ("[[Assault#Units|them]]", 'articles/assault#units">them</a>'),
        ("[[Not here]]", 'class="missing" href="/games/warmachine-mk3/new?title=Not+here"'),
        ("{{cite no-assault-cra}}", 'href="/games/warmachine-mk3/rulings/no-assault-cra"'),
        ("{{cite nothing}}", "There is no ruling with the id “nothing”."),
        ("{{include Assault & CRA}}", "<summary>Assault &amp; CRA</summary>"),
        ("{{resolver charge spd=6 melee_range=1 gap='10 1/2'}}", "The charge fails."),
        ('{{resolver charge spd=6 melee_range=1\ngap=9"}}', "The charge succeeds"),
        ("{{resolver chrage}}", "Did you mean “charge”?"),
        ("{{resolver charge gpa=3}}", "Did you mean “gap”?"),
        ("See {{resolver charge}} here", "must be on a line of its own"),
        ("`{{cite x}} [[y]]`", "<code>{{cite x}} [[y]]</code>"),
        ("2*D6 + 3*X", "2*D6 + 3*X"),
        ("|a|b|\n|-|-|\n|[[Assault|it]]|kept|", ">it</a></td>\n<td>kept"),
        ("# Top\n\n# Top", '<h2 id="top-2">'),
        ("| a |\n|--:|\n| b |", '<td class="right">b</td>'),
    ],
)
def test_syntax(html, body, shown):
    assert shown in html(body)


@pytest.mark.parametrize(
    "body",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "[x](javascript:alert(1))",
        "[[<script>alert(1)</script>|<img src=x>]]",
        "{{cite <script>}}",
        "{{resolver charge gap='\"><script>alert(1)</script>'}}",
        "![x](https://example.org/x.png)",
        '<div class="slot"></div>\n\n# <script>',
    ],
)
def test_markup_stays_text(html, body):
    shown = html(body)
    assert not any(each in shown for each in ("<script", "<img", 'href="javascript'))


def test_a_superseded_ruling_is_marked_wherever_it_is_cited(html, warmachine):
    successor = warmachine.rulings.get(key="assault-shot")
    Ruling.objects.filter(key="failed-charge").update(superseded_by=successor)
    assert "(superseded)" in html("{{cite failed-charge}}")
    assert "(superseded)" in html("{{resolver charge spd=6 melee_range=1 gap=11}}")


def nested_list(levels):
    return "".join(f"{'  ' * level}- level {level + 1}\n" for level in range(levels)) + "\nThe end."


@pytest.mark.parametrize(
    ("within", "past", "message"),
    [
        (nested_list(15), nested_list(16), "at most 15 deep"),
        ("x" * (200 * 1024 - 8) + "The end.", "x" * (200 * 1024 + 1), "at most 200 KB"),
        ("{{resolver declare}}\n" * 20 + "The end.", "{{resolver declare}}\n" * 21, "20 widgets"),
        ("{{include Gone}}\n" * 100 + "The end.", "{{include Gone}}\n" * 101, "100 includes"),
    ],
    ids=["nesting", "size", "widgets", "includes"],
)
def test_a_limit_can_be_reached_but_not_passed(html, write, within, past, message):
    assert "The end." in html(write("Within", within).body)
    with pytest.raises(ArticleError, match=message):
        write("Past", past)


def test_includes_nest_five_deep_and_no_deeper(html, write):
    write("Level 5", "The bottom.")
    for level in range(4, 0, -1):
        write(f"Level {level}", f"{{{{include Level {level + 1}}}}}")
    assert "The bottom." in html(write("Level 0", "{{include Level 1}}").body)
    assert "at most 5 deep" in html("{{include Level 0}}")


def test_an_include_loop_is_refused_by_name(write):
    inner = write("Inner", "Text.")
    write("Outer", "{{include Inner}}")
    with pytest.raises(ArticleError, match="Inner → Outer → Inner"):
        edit_article(inner, inner.current, Edit("{{include Outer}}"))


def test_includes_cannot_multiply_a_page_past_its_limit(write):
    write("Large", "word " * 40_000)
    with pytest.raises(ArticleError, match="at most 1 MB"):
        write("Host", "{{include Large}}\n" * 6)
