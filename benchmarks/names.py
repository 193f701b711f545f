"""A game with 2,000 profiles and 1,000 abilities, against the same game as it starts.

It needs no MediaWiki, and so also runs alone: python -m benchmarks.names WORK
"""

import json
import shutil
import sys
from functools import partial
from itertools import product
from pathlib import Path
from urllib.parse import urlencode

from benchmarks.measuring import Visitor, median_milliseconds, print_row, print_slowdown
from benchmarks.parts import FRAGMENT, WARMACHINE
from benchmarks.servers import run_command, serving

_PROFILES = 2000
_ABILITIES = 1000
_ABILITIES_A_PROFILE = 5
_STARTER = Path(__file__).parent.parent / "fixtures/warmachine-mk3"
_LARGE = "/games/many-names"
_KINDS = ("move_bonus", "spd_bonus", "attack_bonus", "damage_bonus", "def_bonus")
_SYLLABLES = ("ka", "dor", "vel", "mi", "stor", "an", "hal", "ber", "qu", "rith", "lo", "zen", "tu")
_WORDS = ["".join(parts).capitalize() for parts in product(_SYLLABLES, repeat=3)]

_SITUATIONS = {
    "typed numbers": "spd=6&melee_range=1",
    "two models and a spell": (
        "charger=storm-lances&target=houseguard-halberdiers&abilities=boundless_charge"
    ),
}


def many_names(work: Path) -> None:
    data = work / "site-names"
    shutil.rmtree(data, ignore_errors=True)
    run_command(data, "set-up")
    run_command(data, "import-game", _write_game(work / "many-names"))
    with serving(data) as server:
        visitor = Visitor(server.url)
        _compare_times(visitor)
        _compare_sizes(visitor)


def _compare_times(visitor: Visitor) -> None:
    for label, facts in _SITUATIONS.items():
        large, starter = median_milliseconds(
            partial(_ask_for_verdict, visitor, _LARGE, facts),
            partial(_ask_for_verdict, visitor, WARMACHINE, facts),
        )
        print_slowdown(f"A verdict on {label}, against the starter's", large, starter, at_most=1.3)

    verdict, models, abilities = median_milliseconds(
        partial(_ask_for_verdict, visitor, _LARGE, "spd=7&melee_range=1"),
        partial(_ask_for_suggestions, visitor, "charger"),
        partial(_ask_for_suggestions, visitor, "ability"),
    )
    print_slowdown("A type-ahead for a model, against a verdict", models, verdict, at_most=1)
    print_slowdown("A type-ahead for an ability, against a verdict", abilities, verdict, at_most=1)


def _ask_for_verdict(visitor: Visitor, game: str, facts: str, number: int) -> None:
    query = f"_w=charge&{facts}&gap={4 + number / 25:.2f}"
    visitor.expect(f"{game}/resolve/charge?{query}", "The charge", headers=FRAGMENT)


def _ask_for_suggestions(visitor: Visitor, picker: str, number: int) -> None:
    """Types part of a name. Every other one has two letters swapped."""
    typed = _name(number * 5)[: 5 + number % 9]
    if number % 2:
        typed = typed[0] + typed[2] + typed[1] + typed[3:]
    query = urlencode({"_suggest": picker, "_typed": typed, "_w": number})  # None is cached.
    visitor.expect(f"{_LARGE}/resolve/charge?{query}", 'class="options"', headers=FRAGMENT)


def _compare_sizes(visitor: Visitor) -> None:
    pages = {"A question's page": "resolve/charge", "The Charges article": "articles/charges"}
    for label, path in pages.items():
        _, large = visitor.send(f"{_LARGE}/{path}")
        _, starter = visitor.send(f"{WARMACHINE}/{path}")
        print_row(
            f"{label}, against the starter's",
            f"{len(large) / 1024:.0f} KB",
            f"{len(starter) / 1024:.0f} KB",
            len(large) / len(starter),
            "at most 1.3",
        )


def _name(number: int) -> str:
    return f"{_WORDS[number * 7 % len(_WORDS)]} {_WORDS[number % 97]}"


def _write_game(folder: Path) -> Path:
    """Copies the starter game, and adds the profiles and abilities to its own."""
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(_STARTER, folder)
    settings = (folder / "game.yaml").read_text()
    settings = settings.replace("slug: warmachine-mk3", "slug: many-names")
    (folder / "game.yaml").write_text(settings.replace("name: Warmachine Mk3", "name: Many names"))

    abilities = {f"extra_{number}": _ability(number) for number in range(_ABILITIES)}
    (folder / "rulebook/extra.yaml").write_text(json.dumps({"abilities": abilities}, indent=1))
    for number in range(_PROFILES):
        text = f"---\n{json.dumps(_profile(number))}\n---\n"
        (folder / f"profiles/extra-{number}.md").write_text(text)
    return folder


def _ability(number: int) -> dict[str, object]:
    effect = {"kind": _KINDS[number % len(_KINDS)], "amount": "1"}
    if number % 3 == 0:
        effect["condition"] = "the target is living"
    return {"name": f"{_name(number)} Rite", "effects": [effect], "cites": ["charge-movement"]}


def _profile(number: int) -> dict[str, object]:
    abilities = []
    for step in range(_ABILITIES_A_PROFILE):
        abilities.append(f"{_name((number + step * 211) % _ABILITIES)} Rite")
    return {
        "title": _name(number),
        "faction": _WORDS[number % 20],
        "stats": {"move": str(4 + number % 5), "melee_range": "1", "mat": "6", "def": "13"},
        "abilities": abilities,
        "authority": "unconfirmed",
        "source": "Generated",
    }


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    many_names(Path(sys.argv[1]).resolve())
