from hypothesis import given
from hypothesis import strategies as st

from wiki.text.diff import diff_words, has_conflict_markers, merge_texts

TEXTS = st.lists(st.sampled_from(["a", "b", "c", "d", ""]), max_size=8).map("\n".join)


@given(TEXTS, TEXTS)
def test_a_change_on_one_side_or_the_same_on_both_is_taken_whole(base, changed):
    for mine, theirs in [(changed, base), (base, changed), (changed, changed)]:
        assert merge_texts(base, mine, theirs).text == changed


@given(st.data())
def test_a_merge_loses_no_new_line_and_brings_back_none_that_was_cleanly_removed(data):
    base = [f"line {n}" for n in range(6)]

    def edited(side):
        choices = [
            [[line], [], [f"{side} {n}"], [line, f"{side} {n}"]] for n, line in enumerate(base)
        ]
        return [line for each in choices for line in data.draw(st.sampled_from(each))]

    mine, theirs = edited("mine"), edited("theirs")
    result = merge_texts(*("\n".join(["top", *each]) for each in (base, mine, theirs)))
    lines = set(result.text.split("\n"))
    assert {*mine, *theirs} - set(base) <= lines
    assert has_conflict_markers(result.text) is bool(result.conflicts)
    if not result.conflicts:
        assert lines & set(base) == set(mine) & set(theirs)


def test_a_diff_marks_words_and_shows_only_what_is_near():
    old = "\n".join(["It moves more than 3 inches.", *"abcdefgh", "灰の道"])
    first, second = diff_words(old, old.replace("more than", "at least").replace("道", "山"))
    assert first[:3] == [("same", "It moves "), ("removed", "more than"), ("added", "at least")]
    assert [span for span in second if span.kind != "same"] == [("removed", "道"), ("added", "山")]
    assert "d" not in "".join(span.text for span in first + second)
