import re
from dataclasses import asdict

import pytest

from resolver.authoring.examples import failures
from resolver.expressions.functions import FUNCTIONS
from resolver.limits import Limits
from resolver.loading import load_rulebook
from tests.support.rulebooks import ROOT, TODAY
from wiki.accounts.limits import CommunityLimits
from wiki.articles.limits import ArticleLimits
from wiki.mediawiki.limits import ImportLimits
from wiki.text.yaml_read import read_yaml

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text()


def test_the_sample_rulebook_loads_and_its_examples_hold(tmp_path):
    sample = tmp_path / "sample.yaml"
    sample.write_text(re.search(r"```yaml\n(.*?)```", page("rule-language.md"), re.S)[1])
    rulings = {id: {"title": id, "authority": "rulebook"} for id in ("the-roll", "pinning")}
    book = load_rulebook(read_yaml(sample).data | {"rulings": rulings}, Limits())
    assert [failures(book, example, TODAY) for example in book.examples] == [[], []]


def test_every_function_is_described():
    text = page("rule-language.md") + page("table.md")
    names = [name for name in FUNCTIONS if name.isidentifier()]
    assert [name for name in names if not re.search(rf"`{name}[`(]", text)] == []


def test_every_limit_is_listed_with_its_default():
    listed = dict(re.findall(r"^\| `([A-Z_]+)` \| (\d+) \|", page("running.md"), re.M))
    limits = asdict(Limits()) | asdict(ArticleLimits()) | asdict(CommunityLimits())
    limits |= asdict(ImportLimits())
    assert listed == {name.upper(): str(value) for name, value in limits.items()}


@pytest.mark.parametrize("file", PAGES, ids=lambda file: file.name)
def test_links_lead_to_files(file):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", re.sub("`.*?`", "", file.read_text()))
    assert [each for each in targets if not (file.parent / each).exists()] == []
