import shutil
from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.wiki.text.generated_edits import (
    block,
    generate,
    git_merge,
    repeats_more,
    sentence,
    text_of,
)
from wiki.text.merge import has_conflict_markers, merge_texts

TEXTS = st.lists(st.sampled_from(["a", "b", "c", "d", ""]), max_size=8).map("\n".join)
CASES = st.tuples(TEXTS, TEXTS, TEXTS) | st.integers(0, 10**6).map(generate)


def merged(base, mine, theirs):
    """The merged text, or None if there is a conflict."""
    result = merge_texts(base, mine, theirs)
    assert has_conflict_markers(result.text) is bool(result.conflicts)
    return None if result.conflicts else result.text


def paragraphs(letters):
    return letters and letters.replace(" ", "\n\n").replace("/", "\n")


@pytest.mark.parametrize(
    ("base", "mine", "theirs", "expected"),
    [
        ("A C D", "A B C D", "A2 B C D", "A2 B C D"),
        ("A C D", "A B C D2", "A2 B C D", "A2 B C D2"),
        ("A C", "A B C", "A B X C", "A B X C"),
        ("A S D", "A D", "A2 D", "A2 D"),
        ("A B C D", "A C D", "A B D", "A D"),
        ("A B", "A2 B", "A B X", "A2 B X"),
        ("a/b/c", "a2/b/c", "a/b2/c", "a2/b2/c"),
        ("A x/x/x B", "A x/x B", "A x/x B2", "A x/x B2"),
        ("A B C", "A C", "A B2 C", None),
        ("A B C", "X A B/b C", "X A B B C", None),
        ("A B C", "A X B C", "A B C X", None),
        ("A B C D E", "B C A D E", "B C D E A", None),
        ("A B C D", "B C D A", "B C D", None),
        ("A B C", "A C", "A x/B C", None),
    ],
)
def test_known_cases_merge_or_clash_either_way_round(base, mine, theirs, expected):
    base, mine, theirs, expected = map(paragraphs, (base, mine, theirs, expected))
    assert merged(base, mine, theirs) == merged(base, theirs, mine) == expected


def test_a_conflict_holds_only_the_lines_that_clash():
    result = merge_texts(*map(paragraphs, ["A B C", "A2 B2 C2", "A B3 C"]))
    assert result.conflicts == [("B2", "B3")]


@given(CASES)
def test_it_does_not_matter_which_side_is_mine(case):
    base, mine, theirs = case
    assert merged(base, mine, theirs) == merged(base, theirs, mine)


@given(CASES)
def test_a_line_is_neither_lost_nor_repeated(case):
    text = merged(*case)
    if text is None:
        return
    base, mine, theirs, result = (Counter(each.split("\n")) for each in (*case, text))
    for line in base | mine | theirs | result:
        if not any(map(str.isalnum, line)):
            continue
        gains = [mine[line] - base[line], theirs[line] - base[line]]
        losses = sum(gain for gain in gains if gain < 0)
        assert result[line] <= max(mine[line], theirs[line])
        if base[line] <= 1:
            assert result[line] >= base[line] + losses + max(0, *gains)


@given(st.randoms(use_true_random=True))
def test_changes_to_different_paragraphs_merge_and_a_shared_one_is_made_once(random):
    base = [[sentence(random)] for _ in range(8)]
    changes = {}
    for index in random.sample(range(8), 3):
        rewritten = [[base[index][0] + " More."]]
        changes[index] = random.choice([rewritten, [*rewritten, [sentence(random)]]])
    first, second, shared = changes

    def with_changes(*indexes):
        chosen = {index: changes[index] for index in indexes}
        return text_of(new for index, old in enumerate(base) for new in chosen.get(index, [old]))

    text = text_of(base)
    both = with_changes(first, second)
    assert merged(text, with_changes(first), with_changes(second)) == both
    assert merged(text, with_changes(first), both) == both
    overlapping = merged(text, with_changes(first, shared), with_changes(second, shared))
    assert overlapping in (None, with_changes(*changes))


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_it_agrees_with_git_except_where_git_makes_a_shared_change_twice(tmp_path):
    compared = 0
    for seed in range(300):
        case = generate(seed)
        ours = merged(*case)
        gits = git_merge(tmp_path, *case)
        if ours is not None and gits is not None:
            compared += 1
            assert ours == gits or repeats_more(gits, ours), seed
    assert compared > 150


def test_the_largest_articles_merge():
    random = Random(1)
    text = text_of(block(random) for _ in range(4000))
    assert len(text) > 200_000
    assert merged(text, f"Top\n\n{text}", f"{text}\n\nEnd") == f"Top\n\n{text}\n\nEnd"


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
