import pytest

from resolver.authoring.examples import check_example
from resolver.errors import RulebookError
from resolver.limits import Limits
from resolver.loading import load_rulebook
from tests.support.rulebooks import TODAY, rule, small, small_document


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (small_document(rule("r", "yes", cites=[])), "No rule without a ruling"),
        (small_document(rule("r", "yes", cites=["cor"])), "Did you mean “core”?"),
        (small_document(rule("r", "yes", finding="reslt")), "Did you mean “result”?"),
        (small_document(rule("r", "yes"), rule("r", "no")), "“r” is used twice"),
        (small_document(rule("r", "yes", wehn="a")), "Did you mean “when”?"),
        (small_document(rule("r")), "exactly one of"),
        (small_document(rule("r", "not result")), "result → result"),
        (small_document(rule("r", add="1")), "Only a number can be added to"),
        (small_document(rule("r", "yes", because="It is {n.")), "no partner"),
        (
            small_document(rule("p", "yes", overrides=["q"]), rule("q", "no", overrides=["p"])),
            "in a circle",
        ),
        (small_document(facts={"x": {"type": "choice"}}), "needs “choices”"),
        (small_document(facts={"x": {"type": "distance", "assume": "-1"}}), "cannot be negative"),
        (small_document(facts={"result": {"type": "yes_no"}}), "used twice"),
        (small_document(language=3), "this version reads 1 to 2"),
        (small_document(*[rule("r", "yes")] * 2001), "at most 2,000 rules"),
        (["not a rulebook"], "set of keys and values"),
    ],
)
def test_a_defect_is_named(document, message):
    with pytest.raises(RulebookError) as refusal:
        load_rulebook(document, Limits())
    assert message in str(refusal.value)


def test_every_defect_is_reported_at_once():
    with pytest.raises(RulebookError) as refusal:
        small(rule("p", "x"), rule("q", "yes", when="y"))
    assert [each.field for each in refusal.value.problems] == ["rules.0.then", "rules.1.when"]


def test_a_headline_cannot_hide_a_rule():
    headlines = [{"when": "a", "say": "Yes.", "tone": "yes"}]
    with pytest.raises(RulebookError, match="only its question's findings"):
        small(questions={"q": {"title": "Q", "answer": "result", "headlines": headlines}})


def test_an_example_that_goes_wrong_says_how():
    example = {"name": "E", "given": {"a": "no"}, "expect": {"result": "yes"}}
    book = small(rule("r", "a"), examples=[example])
    assert check_example(book, book.examples[0], TODAY) == ["result should be yes, and is no."]


@pytest.mark.parametrize(
    ("type", "said", "message"),
    [
        ("distance", "away", "needs one N"),
        ("distance", "N", "needs a word"),
        ("distance", "N away = 3", "takes no “=”"),
        ("distance", "miles off = far", "is not a distance"),
        ("number", "@nothing N deep", "nothing"),
        ("yes_no", "a/b/c/d/e f/g/h/i/j k/l/m/n/o p/q/r", "over 300 phrases"),
        ("yes_no", "N away", "takes no N"),
    ],
)
def test_a_phrase_that_could_state_nothing_is_refused(type, said, message):
    document = small_document()
    document["facts"]["extra"] = {"type": type, "label": "Extra", "said": said}
    with pytest.raises(RulebookError, match=message):
        load_rulebook(document, Limits())
