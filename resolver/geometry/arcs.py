"""A base's front arc: a wedge that starts at its centre, with half on each side of its facing.

Another base is "in front" when any part of it is in the wedge or on its edge.
"""

import math
from dataclasses import dataclass

from resolver.geometry.shapes import TOLERANCE, Disc, unit_vector

# Rulebooks that were published before the arc could be given all rely on this default.
DEFAULT_ARC = 180
ALL_ROUND = 360


def is_valid_arc(arc: float) -> bool:
    return 0 < arc <= ALL_ROUND


def in_front(viewer: Disc, facing: float, other: Disc, arc: float) -> bool:
    """Whether some part of `other` is in the viewer's front arc."""
    dx, dy = unit_vector(facing)
    x = other.x - viewer.x
    y = other.y - viewer.y
    ahead = x * dx + y * dy
    aside = y * dx - x * dy
    return ahead - least_ahead(aside, other.radius, arc) >= -TOLERANCE


def least_ahead(aside: float, radius: float, arc: float) -> float:
    """How far ahead of a viewer the centre of a base must be, for the base to be in front.

    The base has this `radius`, and its centre is `aside` from the line of the viewer's facing.
    The result is negative where the centre may be behind the viewer's.
    """
    if arc == ALL_ROUND:
        return -math.inf
    # Taken from the perpendicular, so that the sine and cosine are exact for a 180° arc.
    lean = math.radians(90 - arc / 2)
    across_the_edge = abs(aside) * math.sin(lean) - radius
    if abs(aside) < radius * math.sin(lean):
        # A base that is nearly dead ahead leaves a narrow wedge by its tip, not by an edge.
        return -math.sqrt(radius**2 - aside**2)
    return across_the_edge / math.cos(lean)


def widest_angle(distance: float, radius: float, arc: float) -> float:
    """How far from a viewer's facing the centre of a base may be, for the base to be in front.

    The base has this `radius`, and its centre is `distance` from the viewer's.
    """
    half_its_width = math.degrees(math.asin(min(radius / distance, 1)))
    return min(arc / 2 + half_its_width, 180)


@dataclass(frozen=True)
class HalfPlane:
    """The points that are ahead of a viewer along `heading`, or at most `allowance` behind."""

    heading: float
    allowance: float


def half_planes(facing: float, radius: float, arc: float) -> list[HalfPlane]:
    """The half-planes that bound where the centre of a base of this `radius` is in front.

    With an arc of 180° or more, the centre must be in any one of them. With a narrower arc it
    must be in all of them, unless the base covers the viewer's centre.
    """
    if arc == 180:
        return [HalfPlane(facing, radius)]
    lean = 90 - arc / 2
    planes = [HalfPlane(facing - lean, radius), HalfPlane(facing + lean, radius)]
    if arc < 180:
        # The first two meet too far behind the viewer. This cuts off their point.
        planes.append(HalfPlane(facing, radius * math.sin(math.radians(arc / 2))))
    return planes
