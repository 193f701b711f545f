"""Imports 40 MB of invented catalogues, in each of the two forms, and measures its memory.

    python -m benchmarks.catalogues WORK

That runs this part alone, which needs no MediaWiki.
"""

import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.measuring import print_row
from benchmarks.servers import run_command
from tests.support import catalogues as build

_TOTAL_BYTES = 40_000_000
_MOST_MEGABYTES = 500
_UNITS_A_FILE = 100
_OPTIONS_A_UNIT = 16

Tree = dict[str, Any]


def measure(work: Path) -> None:
    forms: list[tuple[str, str, Callable[[Tree], bytes]]] = [
        ("XML", "cat", build.as_xml),
        ("JSON", "json", build.as_json),
    ]
    for form, suffix, encode in forms:
        data = work / "site-catalogues"
        folder = work / "catalogues"
        for old in (data, folder):
            shutil.rmtree(old, ignore_errors=True)
        folder.mkdir(parents=True)
        unit_count = _write_files(folder, suffix, encode)
        run_command(data, "set-up")
        usage = run_command(data, "import-catalogue", folder, "--game", build.GAME)
        print_row(
            f"Memory to import 40 MB of {form} catalogues: {unit_count} units",
            f"{usage.megabytes:.0f} MB, in {usage.seconds:.0f} s",
            "",
            usage.megabytes,
            f"at most {_MOST_MEGABYTES}",
        )


def _write_files(folder: Path, suffix: str, encode: Callable[[Tree], bytes]) -> int:
    """Fills the folder, and returns how many units it has."""
    rules = [build.rule(f"Core rule {number}") for number in range(_OPTIONS_A_UNIT)]
    byte_count = (folder / f"system.{suffix}").write_bytes(
        encode(build.game_system(sharedRules=rules))
    )
    unit_count = 0
    while byte_count < _TOTAL_BYTES:
        units = [_unit(unit_count + number) for number in range(_UNITS_A_FILE)]
        tree = build.catalogue(*units, name=f"Faction {unit_count}")
        byte_count += (folder / f"{unit_count}.{suffix}").write_bytes(encode(tree))
        unit_count += _UNITS_A_FILE
    return unit_count


def _unit(number: int) -> Tree:
    """A unit of about 20 KB. As in real catalogues, most of that is its options' small elements."""
    options = []
    for index in range(_OPTIONS_A_UNIT):
        name = f"Weapon {number}-{index}"
        weapon = build.profile(name, "Melee Weapons", Range="Melee", A="3", WS="3+", S="5", D="1")
        condition = {"type": "atLeast", "field": "selections", "childId": name, "value": 2}
        hiding = {"type": "set", "field": "hidden", "value": True, "conditions": [condition]}
        option = build.entry(
            name,
            weapon,
            constraints=build.at_least(int(index == 0)),
            modifiers=[hiding],
            infoLinks=[build.link(f"Core rule {index}", "rule", id=f"Link {name}")],
        )
        options.append(option)
    unit: Tree = build.unit(
        f"Unit {number}",
        build.ability(f"Surge {number % 400}", build.RE_ROLL),
        build.ability(f"Lore {number}", f"Unit {number} is known for a long story. " * 8),
        selectionEntries=options,
    )
    return unit


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    measure(Path(sys.argv[1]).resolve())
