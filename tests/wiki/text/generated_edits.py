"""Generates articles and pairs of edits to them, and merges them with git for comparison."""

import subprocess
from collections import Counter
from copy import deepcopy
from random import Random

WORDS = ["model", "charge", "moves", "target", "melee", "range", "focus", "attack", "roll", "base"]
REPEATED = ["See the errata.", "{{cite charge-movement}}", "---", "- None"]


def sentence(random):
    return " ".join(random.choices(WORDS, k=5)) + f" {random.randrange(10**6)}."


def block(random):
    """The lines of a paragraph, a list, a box or a line that recurs."""
    kind = random.random()
    if kind < 0.5:
        return [sentence(random)]
    if kind < 0.6:
        return [sentence(random), sentence(random)]
    if kind < 0.78:
        return [list_item(random) for _ in range(random.randint(2, 4))]
    if kind < 0.85:
        return ["::: closed Example", sentence(random), ":::"]
    return [random.choice(REPEATED)]


def list_item(random):
    return "- None" if random.random() < 0.2 else f"- {sentence(random)}"


def edited(random, blocks, count):
    blocks = deepcopy(blocks)
    for _ in range(count):
        index = random.randrange(len(blocks))
        lines = blocks[index]
        line = random.randrange(len(lines))
        kind = random.random()
        if kind < 0.35:
            lines[line] += f" {random.choice(WORDS)}"
        elif kind < 0.55:
            blocks.insert(random.randint(0, len(blocks)), block(random))
        elif kind < 0.7 and len(blocks) > 1:
            del blocks[index]
        elif kind < 0.8:
            blocks.insert(random.randrange(len(blocks)), blocks.pop(index))
        elif kind < 0.9 or len(lines) == 1:
            lines.insert(random.randint(0, len(lines)), list_item(random))
        else:
            del lines[line]
    return blocks


def text_of(blocks):
    return "\n\n".join("\n".join(lines) for lines in blocks)


def generate(seed):
    """A base text and two edits of it. In a third of the cases the edits share a change."""
    random = Random(seed)
    base = [block(random) for _ in range(random.randint(3, 14))]
    shared = edited(random, base, random.choice([0, 0, 1]))
    mine = edited(random, shared, random.randint(int(shared == base), 2))
    theirs = edited(random, shared, random.randint(1, 3))
    return text_of(base), text_of(mine), text_of(theirs)


def git_merge(folder, base, mine, theirs):
    """The text that git merges to, or None if it reports a conflict."""
    for name, text in {"base": base, "mine": mine, "theirs": theirs}.items():
        (folder / name).write_text(f"{text}\n")
    command = ["git", "merge-file", "--stdout", "mine", "base", "theirs"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert not result.stderr
    return None if result.returncode else result.stdout.removesuffix("\n")


def repeats_more(text, other):
    """Whether a text has all the lines of another, and some of them more often."""
    lines = Counter(filter(None, text.split("\n")))
    other_lines = Counter(filter(None, other.split("\n")))
    return lines > other_lines and lines.keys() == other_lines.keys()
