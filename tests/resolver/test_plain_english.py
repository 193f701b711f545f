import pytest

from resolver.authoring.plain_english import rule_text
from tests.support.rulebooks import GAMES, otherwise, small, starter


@pytest.mark.parametrize("game", GAMES)
def test_no_function_reads_back_as_its_bare_name(game):
    book = starter(game)
    texts = [rule_text(rule, book) for rule in book.rules.values()]
    assert [text for text in texts if ": (" in text.partition(": ")[2].replace("”: (", "")] == []


def test_a_list_that_is_filtered_reads_as_its_rows():
    fields = {"name": {"type": "text", "label": "Name"}, "far": {"type": "yes_no", "label": "Far"}}
    rows = {"type": "list", "key": "name", "fields": fields}
    then = "[row.name for row in rows if row.far]"
    book = small(result={"type": "names", "otherwise": otherwise(then)}, facts={"rows": rows})
    assert rule_text(book.findings["result"].rules[0], book).endswith(
        "is the “Name” of each row in “rows” where “Far” of row is yes."
    )
