"""Random Warmachine tables, and a slow simulation that steps along them."""

import math
from itertools import pairwise

STEP = 0.005
ABILITIES = [[], [], [], ["flight"], ["incorporeal"], ["ghostly"], ["pathfinder"]]


def radius(base):
    return base["base_mm"] / 50.8


def random_situation(random, models=4, terrain=3):
    """Everything lies about the line between the charger and its target."""

    def spot(length):
        return round(random.uniform(-1, length + 2), 2), round(random.uniform(-3.5, 3.5), 2)

    length = random.uniform(2.5, 11)
    bases = [{"x": 0, "y": 0, "base_mm": random.choice([30, 40, 50])}]
    bases.append(
        {
            "x": round(length, 2),
            "y": round(random.uniform(-1, 1), 2),
            "base_mm": random.choice([30, 40, 50]),
        }
    )
    for index in range(random.randint(0, models)):
        x, y = spot(length)
        base = {"name": f"M{index}", "x": x, "y": y, "base_mm": random.choice([30, 40, 50])}
        base |= {"melee_range": random.choice([0.5, 1, 2]), "facing": random.randrange(360) + 0.3}
        if all(_distance((x, y), other) > radius(base) + 0.01 for other in bases):
            bases.append(base | {"side": random.choice(["enemy", "enemy", "friend"])})
    pieces = []
    for index in range(random.randint(0, terrain)):
        kind = random.choice(["obstacle", "obstruction", "rough", "rough"])
        piece = {"name": f"T{index}", "kind": kind, "polygon": _star(random, *spot(length))}
        if kind == "rough" or all(
            _distance((b["x"], b["y"]), piece) > radius(b) + 0.01 for b in bases[:2]
        ):
            pieces.append(piece)
    table = {"charger": bases[0], "target": bases[1], "models": bases[2:], "terrain": pieces}
    return {
        "spd": random.randint(4, 7),
        "melee_range": random.choice([0.5, 1, 2]),
        "abilities": random.choice(ABILITIES),
        "has_los": True,
        "table": table | {"direction": round(random.uniform(-25, 25), 1)},
    }


def _star(random, x, y):
    """Often concave, and wound either way."""
    count = random.randint(4, 7)
    corners = []
    for index in range(count):
        angle, size = (index + random.uniform(0, 0.6)) * math.tau / count, random.uniform(0.4, 1.8)
        corners.append([round(x + size * math.cos(angle), 2), round(y + size * math.sin(angle), 2)])
    return corners[:: random.choice([1, -1])]


def _distance(point, piece):
    """Negative inside. Written apart from the product's geometry, on purpose."""
    if "polygon" not in piece:
        return math.dist(point, (piece["x"], piece["y"])) - radius(piece)
    here = complex(*point)
    corners = [complex(*corner) - here for corner in piece["polygon"]]
    edges = list(pairwise([*corners, corners[0]]))
    nearest = min(abs(a + (b - a) * min(max((-a / (b - a)).real, 0), 1)) for a, b in edges)
    winding = sum(math.atan2((b / a).imag, (b / a).real) for a, b in edges) if nearest else 0
    return -nearest if abs(winding) > 1 else nearest


def has_in_range(viewer, facing, reach, other, arc):
    """Compares angles, where the product's geometry compares distances."""
    dx, dy = other["x"] - viewer["x"], other["y"] - viewer["y"]
    distance = math.hypot(dx, dy)
    if distance - radius(viewer) - radius(other) > reach:
        return False
    if distance <= radius(other):
        return True
    off_facing = abs(math.remainder(math.degrees(math.atan2(dy, dx)) - facing, 360))
    half_its_width = math.degrees(math.asin(radius(other) / distance))
    return off_facing - half_its_width <= arc / 2


def ever_leaves(in_range_at_each_step):
    return any(before and not after for before, after in pairwise(in_range_at_each_step))


def simulate(situation, arc=180):
    """Steps through a charge, and returns how far it goes, its success, and who strikes.

    An illegal direction gives None.
    """
    table, abilities, reach = (
        situation["table"],
        set(situation["abilities"]),
        situation["melee_range"],
    )
    heading, size, target = table["direction"], radius(table["charger"]), table["target"]
    flies = bool(abilities & {"flight", "incorporeal"})
    passed = set()
    if abilities == {"pathfinder"}:
        passed = {"obstacle"}
    elif abilities:
        passed = {"obstacle", "obstruction"}
    terrain, bases = table["terrain"], [target, *table["models"]]
    stoppers = [t for t in terrain if t["kind"] not in {"rough", *passed}]
    if not flies:
        stoppers += bases
    solids = [t for t in terrain if t["kind"] != "rough"] + bases
    rough = [t for t in terrain if t["kind"] == "rough" and not abilities]

    def after(steps):
        angle, distance = math.radians(heading), steps * STEP
        return {
            **table["charger"],
            "x": distance * math.cos(angle),
            "y": distance * math.sin(angle),
        }

    def touches(steps, pieces):
        base = after(steps)
        return any(_distance((base["x"], base["y"]), piece) < size for piece in pieces)

    def in_range(steps):
        return has_in_range(after(steps), heading, reach, target, arc)

    if not any(map(in_range, range(int(20 / STEP)))):
        return None
    steps, left = 0, round((situation["spd"] + 3) / STEP)
    while (left := left - (2 if touches(steps + 0.5, rough) else 1)) >= 0:
        if touches(steps + 1, stoppers) or (in_range(steps) and not in_range(steps + 1)):
            break
        steps += 1
    while touches(steps, solids):
        steps -= 1
    strikes = []
    for model in table["models"]:
        engaged = [
            has_in_range(model, model["facing"], model["melee_range"], after(n), arc)
            for n in range(steps + 1)
        ]
        if model["side"] == "enemy" and ever_leaves(engaged) and "ghostly" not in abilities:
            strikes.append(model["name"])
    return steps * STEP, in_range(steps), strikes


def sees_by_sampling(table, points=48):
    """True if one of many lines between the two rims is clear. It can miss a narrow view."""
    target = table["target"]
    screens = [t for t in table["terrain"] if t["kind"] == "obstruction"]
    screens += [m for m in table["models"] if m["base_mm"] >= target["base_mm"]]

    def rim(base):
        turns = (math.tau * index / points for index in range(points))
        return [
            complex(base["x"], base["y"]) + radius(base) * complex(math.cos(t), math.sin(t))
            for t in turns
        ]

    def clear(start, end):
        here, length = 0, abs(end - start)
        while here < length:  # Each step is as long as the nearest screen is far.
            point = start + (end - start) * here / length
            room = min(
                (_distance((point.real, point.imag), each) for each in screens), default=length
            )
            if room < 0.002:
                return False
            here += room
        return True

    return any(clear(a, b) for a in rim(table["charger"]) for b in rim(target))


def transformed(situation, turn, mirror, shift):
    def point(x, y):
        moved = complex(x, -y if mirror else y) * complex(
            math.cos(math.radians(turn)), math.sin(math.radians(turn))
        )
        return [round(moved.real + shift[0], 12), round(moved.imag + shift[1], 12)]

    def angle(degrees):
        return round((-degrees if mirror else degrees) + turn, 9)

    def base(old):
        new = old | dict(zip("xy", point(old["x"], old["y"]), strict=True))
        return new | ({"facing": angle(old["facing"])} if "facing" in old else {})

    table = situation["table"]
    return situation | {
        "table": {
            "charger": base(table["charger"]),
            "target": base(table["target"]),
            "direction": angle(table["direction"]),
            "models": [base(model) for model in table["models"]],
            "terrain": [
                t | {"polygon": [point(*c) for c in t["polygon"]]} for t in table["terrain"]
            ],
        }
    }


def tone_of(verdict):
    """The shade that the fan should give to this verdict's direction."""
    if verdict["charge_attack"].value:
        return "yes"
    if verdict["charge_succeeds"].value:
        return "partly"
    return "no"
