import json
import re
from dataclasses import asdict

import pytest

from resolver.authoring.examples import check_example
from resolver.expressions.functions import FUNCTIONS
from resolver.figures.table import draw_fan, draw_overlays, lay_out
from resolver.limits import Limits
from resolver.loading import load_rulebook, schema
from resolver.values import Status
from tests.support.rulebooks import ROOT, TODAY, starter, verdict
from wiki.accounts.limits import CommunityLimits
from wiki.articles.limits import ArticleLimits
from wiki.mediawiki.limits import ImportLimits
from wiki.text.yaml_read import read_yaml

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text()


def code_blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.S)


def sample_rulebook(name, ruling_ids, tmp_path):
    """The rulebook that a page's YAML examples make together."""
    document = {"rulings": {id: {"title": id, "authority": "rulebook"} for id in ruling_ids}}
    for index, block in enumerate(code_blocks(name, "yaml")):
        file = tmp_path / f"{index}.yaml"
        file.write_text(block)
        for section, content in read_yaml(file).data.items():
            if section not in document:
                document[section] = content
            elif isinstance(content, list):
                document[section] += content
            else:
                document[section] |= content
    return load_rulebook(document, Limits())


@pytest.fixture
def table_sample(tmp_path):
    return sample_rulebook("table.md", ["moving", "facing"], tmp_path)


def test_the_sample_rulebook_loads_and_its_examples_hold(tmp_path):
    book = sample_rulebook("rule-language.md", ["the-roll", "pinning"], tmp_path)
    assert [check_example(book, example, TODAY) for example in book.examples] == [[]] * 5


def test_the_sample_tables_examples_hold(table_sample):
    assert [check_example(table_sample, example, TODAY) for example in table_sample.examples] == [
        [],
        [],
    ]


def test_the_sample_table_is_drawn_as_described(table_sample):
    drawing = table_sample.drawing
    evaluation = verdict(table_sample, **table_sample.examples[-1].given).evaluation
    drawn = {overlay.kind: overlay for overlay in draw_overlays(drawing, evaluation)}
    assert set(drawn) == {"ring", "path", "tape", "flag"}
    assert (drawn["ring"].arc, drawn["flag"].piece.name) == (90, "Wall")
    fan = draw_fan(drawing.fan, evaluation)
    assert {band.shade.label for band in fan.bands} == {"Arrives", "Falls short"}
    assert fan.better.shade.label == "Arrives"


def test_the_sample_layout_measures_what_was_typed(table_sample):
    typed = verdict(table_sample, move=8, gap=6)
    on_table = verdict(table_sample, **lay_out(table_sample.drawing, typed.evaluation))
    assert on_table.measured() == {"gap": 6}
    assert typed["arrives"].value is on_table["arrives"].value is True


def test_the_sample_situation_is_answered():
    [situation] = code_blocks("table.md", "json")
    answered = verdict(starter("warmachine-mk3"), **json.loads(situation))
    assert answered["charge_succeeds"].status is Status.DECIDED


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
    targets = re.findall(r"\]\((?!https?:)([^)# ]+)", re.sub("`.*?`", "", file.read_text()))
    assert [each for each in targets if not (file.parent / each).exists()] == []


@pytest.mark.parametrize(
    "part",
    [
        schema.FactSchema,
        schema.EffectKindSchema,
        schema.EffectSchema,
        schema.AbilitySchema,
        schema.StatSchema,
    ],
)
def test_every_key_of_facts_abilities_and_stats_is_described(part):
    text = page("rule-language.md") + page("table.md")
    assert [key for key in part.model_fields if not re.search(rf"`{key}[`:]", text)] == []
