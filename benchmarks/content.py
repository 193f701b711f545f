"""Generated content, for the measures of growth."""

import json
from pathlib import Path

_FACT_COUNT = 20
_RULES_A_FINDING = 10
_CITATION = {"because": "It is so.", "cites": ["only"]}


def write_history(file: Path) -> Path:
    """Writes a MediaWiki export of two pages with the same text, of 1 revision and of 1,000."""
    file.write_text(f"<mediawiki>{_page('Short', 1)}{_page('Long', 1000)}</mediawiki>")
    return file


def _page(title: str, revision_count: int) -> str:
    revisions = "".join(_revision(number) for number in range(1, revision_count + 1))
    return f"<page><title>{title}</title>{revisions}</page>"


def _revision(number: int) -> str:
    hour, minute = divmod(number, 60)
    return (
        f"<revision><id>{number}</id><timestamp>2024-01-01T{hour:02}:{minute:02}:00Z</timestamp>"
        f"<contributor><username>Admin</username></contributor><comment>Edit {number}</comment>"
        f"<text>{'A model moves in a straight line. ' * 50}{number:04}</text></revision>"
    )


def write_game(folder: Path, rule_count: int) -> Path:
    """Writes a game's folder. Each finding has ten rules, and the answer adds up every finding."""
    files = {
        "game.yaml": f"format: 1\nslug: rules-{rule_count}\nname: {rule_count} rules\n",
        "rulings/only.md": "---\ntitle: Only\nauthority: unconfirmed\nsource: None.\n---\nText.",
        "rulebook/all.yaml": json.dumps(_rulebook(rule_count), indent=1),
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def _rulebook(rule_count: int) -> dict[str, object]:
    parts = [f"part_{number}" for number in range((rule_count - 1) // _RULES_A_FINDING)]
    rules = []
    for number in range(rule_count - len(parts)):
        part = parts[number % len(parts)]
        when = f"f{number % _FACT_COUNT} > {number % 13}"
        rules.append({"id": f"r{number}", "finding": part, "when": when, "add": "1", **_CITATION})
    for number, part in enumerate(parts):
        rules.append({"id": f"s{number}", "finding": "total", "add": part, **_CITATION})

    facts = {}
    for number in range(_FACT_COUNT):
        facts[f"f{number}"] = {"type": "distance", "label": f"F{number}", "assume": "5"}
    finding = {"type": "number", "label": "Part", "otherwise": {"then": "0", **_CITATION}}
    question = {"title": "Total?", "answer": "total", "findings": ["total"], "facts": ["f0"]}
    return {
        "language": "1",
        "facts": facts,
        "findings": dict.fromkeys([*parts, "total"], finding),
        "rules": rules,
        "questions": {"total": question},
    }
