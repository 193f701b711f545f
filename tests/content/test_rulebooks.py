import re

import pytest

from resolver.authoring.examples import check_example, find_rule_uses
from tests.support.rulebooks import GAMES, ROOT, TODAY, folder, starter


@pytest.mark.parametrize("game", GAMES)
def test_every_example_holds(game):
    book = starter(game)
    assert book.examples
    assert [(e.name, f) for e in book.examples for f in check_example(book, e, TODAY)] == []


@pytest.mark.parametrize("game", GAMES)
def test_every_ruling_is_fired_by_an_example_or_marked_prose_only(game):
    fired = {cited.id for *_, rule in find_rule_uses(starter(game), TODAY) for cited in rule.cites}
    prose = {key for key, page in folder(game).rulings.items() if page.details.prose_only}
    assert set(folder(game).rulings) - fired == prose


@pytest.mark.parametrize("game", GAMES)
def test_every_rule_is_fired_by_an_example(game):
    book = starter(game)
    fired = {rule.id for *_, rule in find_rule_uses(book, TODAY)}
    rules = [rule for finding in book.findings.values() for rule in finding.rules]
    assert [rule.id for rule in rules if rule.id not in fired and not rule.is_otherwise] == []


@pytest.mark.parametrize("game", GAMES)
def test_every_ruling_is_cited_in_an_article(game):
    text = " ".join(page.body for page in folder(game).articles)
    assert set(folder(game).rulings) - set(re.findall(r"\{\{cite ([\w-]+)\}\}", text)) == set()


@pytest.mark.parametrize("game", GAMES)
def test_every_finding_is_shown_by_some_question(game):
    book = starter(game)
    shown = {name for each in book.questions.values() for name in (*each.findings, *each.odds)}
    assert set(book.public_findings) - shown == set()


def code_files():
    """Every file that is shipped as code, whatever its language. Byte code is not shipped."""
    for folder_name in ("resolver", "wiki", "templates", "static"):
        for file in (ROOT / folder_name).rglob("*"):
            if file.is_file() and "__pycache__" not in file.parts:
                yield file


def test_no_code_or_template_names_a_game():
    names = re.compile(rb"warmachine|warhammer|40k|punkapocalyptic|heresy|kharybdis|assault", re.I)
    files = list(code_files())
    assert len(files) > 50
    assert {".py", ".html", ".jinja", ".js", ".css"} <= {file.suffix for file in files}
    assert [file.name for file in files if names.search(file.read_bytes())] == []
