"""The rules for templates' source that the formatter does not hold."""

import re
from pathlib import Path

import pytest
from django.template.loader import render_to_string

from wiki.config.settings import TEMPLATE_DIR

MOST_COLUMNS = 120
TEMPLATES = sorted(path for path in Path(TEMPLATE_DIR).rglob("*") if path.is_file())


def lines_matching(pattern):
    """Each line of a template that has the pattern, as its file and number."""
    places = []
    for path in TEMPLATES:
        for number, line in enumerate(path.read_text("utf-8").splitlines(), start=1):
            if re.search(pattern, line):
                places.append(f"{path.relative_to(TEMPLATE_DIR)}:{number}")
    return places


def test_no_line_is_too_long():
    assert TEMPLATES
    assert lines_matching(f"^.{{{MOST_COLUMNS + 1}}}") == []


def test_no_address_is_written_out():
    assert lines_matching(r'(href|action|src|hx-get)="/') == []


def test_only_widgets_are_jinja():
    assert {path.parent.name for path in TEMPLATES if path.suffix == ".jinja"} == {"widgets"}


def test_the_text_of_a_textarea_is_not_indented():
    """djhtml indents it, and so changes what is posted, unless `fmt:off` comes before."""
    for path in TEMPLATES:
        assert not re.search(r"<textarea[^>]*>\n ", path.read_text("utf-8")), path


@pytest.mark.parametrize(
    ("template", "context", "expected"),
    [
        ("shared/who.html", {"pk": None, "name": "Ann"}, "Ann"),
        ("shared/who.html", {"pk": 1, "name": "Ann"}, '<a href="/people/1">Ann</a>'),
        ("shared/licence.html", {"this_site": {"licence": "CC0"}}, "CC0"),
    ],
)
def test_an_include_within_a_sentence_adds_no_white_space(template, context, expected):
    assert render_to_string(template, context) == expected


def test_a_passage_has_only_its_own_white_space():
    spans = [("same", " a\n"), ("removed", "b"), ("same", " "), ("added", " ")]
    passage = [{"kind": kind, "text": text} for kind, text in spans]
    html = render_to_string("shared/passages.html", {"passages": [passage]})
    assert html.strip() == '<p class="passage"> a\n<del>b</del> <ins> </ins></p>'
