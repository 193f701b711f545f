"""Random tables of models and terrain."""

import math
from random import Random
from typing import NamedTuple
from urllib.parse import urlencode

# The side of the square that the pieces are scattered over, in inches.
SCENES = {"spread over 48″": 48, "packed into 24″": 24}

_CENTRE_X = 4  # The square is centred between the charger and its target.
_MM_PER_INCH = 25.4
_CORNERS = 6


class _Base(NamedTuple):
    x: float
    y: float
    mm: int

    def touches(self, other: "_Base") -> bool:
        radii = (self.mm + other.mm) / 2 / _MM_PER_INCH
        return math.dist((self.x, self.y), (other.x, other.y)) <= radii + 0.01


def query(seed: int, side: int, models: int = 60, terrain: int = 20) -> str:
    """The query string of a charge on a random table."""
    random = Random(seed)
    pairs: dict[str, object] = {"_w": "table", "spd": 6, "melee_range": 2, "has_los": "yes"}
    charger, target, *others = _bases(random, side, models)
    pairs |= _base_pairs("table.charger", charger) | _base_pairs("table.target", target)
    for index, base in enumerate(others):
        path = f"table.models.{index}"
        pairs |= _base_pairs(path, base)
        pairs[f"{path}.name"] = f"M{index + 2}"
        pairs[f"{path}.side"] = random.choice(["enemy", "friend"])
    for index in range(terrain):
        path = f"table.terrain.{index}"
        pairs[f"{path}.name"] = f"T{index}"
        pairs[f"{path}.kind"] = random.choice(["obstacle", "obstruction", "rough"])
        pairs[f"{path}.polygon"] = _outline(random, side)
    return urlencode(pairs)


def _base_pairs(path: str, base: _Base) -> dict[str, object]:
    return {f"{path}.x": base.x, f"{path}.y": base.y, f"{path}.base_mm": base.mm}


def _bases(random: Random, side: int, count: int) -> list[_Base]:
    """The charger, its target and the other models. None touches another."""
    bases = [_Base(0.0, 0.0, 30), _Base(round(random.uniform(5, 11), 2), 0.0, 50)]
    while len(bases) < count:
        x, y = _random_point(random, side)
        base = _Base(round(x, 2), round(y, 2), random.choice([30, 30, 40, 50]))
        if not any(base.touches(other) for other in bases):
            bases.append(base)
    return bases


def _outline(random: Random, side: int) -> str:
    """A polygon that is clear of the charger, so that the charge has to be worked out."""
    x, y = _random_point(random, side)
    while math.hypot(x, y) <= 3.2:
        x, y = _random_point(random, side)
    angles = [(index + random.random() / 2) * math.tau / _CORNERS for index in range(_CORNERS)]
    corners = []
    for angle in angles:
        radius = random.uniform(1, 2.5)
        corners.append(f"{x + radius * math.cos(angle):.2f},{y + radius * math.sin(angle):.2f}")
    return " ".join(corners)


def _random_point(random: Random, side: int) -> tuple[float, float]:
    return _CENTRE_X + random.uniform(-side / 2, side / 2), random.uniform(-side / 2, side / 2)
