"""Line of sight: whether some straight line joins two bases without crossing anything.

If a line is free, it can be slid and turned until it leans on two things. So it is enough to try
the common tangents of each pair of bases and corners.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product

from resolver.geometry.shapes import TOLERANCE, Disc, Piece, bearing, edges_of, gap, measuring_cost
from resolver.geometry.sweeps import Sweep

_STEPS_PER_PAIR = 4
# Two pieces that are this close along a line count as touching.
_SEAM = 4 * TOLERANCE

# A start and an end, as distances along a line.
_Span = tuple[float, float]


def sees(viewer: Disc, other: Disc, pieces: Sequence[Piece], spend: Callable[[int], None]) -> bool:
    """Whether some line from the viewer to `other` misses all the pieces.

    A line may brush past a piece, but not squeeze between two that touch.
    """
    if gap(viewer, other) <= TOLERANCE:
        return True
    corridor = _Corridor(viewer, other)
    between = [piece for piece in pieces if corridor.may_hold(piece)]
    cost_per_line = measuring_cost(between)
    spend(len(pieces) + cost_per_line)
    if _is_free(corridor.centre_line, viewer, other, between):
        return True

    posts = [viewer, other]
    for piece in between:
        posts += [post for post in _posts_of(piece) if corridor.may_hold(post)]
    for first, second in combinations(posts, 2):
        spend(_STEPS_PER_PAIR)
        for line in _common_tangents(first, second):
            if _meets(line, viewer) and _meets(line, other):
                spend(cost_per_line)
                if _is_free(line, viewer, other, between):
                    return True
    return False


class _Corridor:
    """The rectangle that holds every line between two bases."""

    def __init__(self, viewer: Disc, other: Disc) -> None:
        self.centre_line = Sweep(viewer, bearing(viewer.centre, other.centre))
        self.half_width = max(viewer.radius, other.radius)
        self.length = math.dist(viewer.centre, other.centre)

    def may_hold(self, piece: Piece) -> bool:
        along, aside = self.centre_line.local(piece.x, piece.y)
        margin = self.half_width + piece.radius + TOLERANCE
        return abs(aside) <= margin and -margin <= along <= self.length + margin


def _posts_of(piece: Piece) -> list[Disc]:
    """The parts of a piece that a line can lean on: a whole base, or a polygon's corners."""
    if isinstance(piece, Disc):
        return [piece]
    return [Disc(x, y, 0) for x, y in piece.corners]


def _common_tangents(first: Disc, second: Disc) -> Iterator[Sweep]:
    distance = math.dist(first.centre, second.centre)
    if distance <= TOLERANCE:
        return
    to_second = bearing(first.centre, second.centre)
    # A line may pass either side of each circle. The sets merge the two sides of a corner.
    for first_offset in {first.radius, -first.radius}:
        for second_offset in {second.radius, -second.radius}:
            drift = second_offset - first_offset
            if abs(drift) <= distance:
                heading = to_second - math.degrees(math.asin(drift / distance))
                yield Sweep(first.moved(heading - 90, first_offset), heading)


def _meets(line: Sweep, base: Disc) -> bool:
    _, aside = line.local(base.x, base.y)
    return abs(aside) <= base.radius + TOLERANCE


def _is_free(line: Sweep, viewer: Disc, other: Disc, pieces: Sequence[Piece]) -> bool:
    """Whether the line is clear between the two bases.

    The line is blocked wherever something lies just to its left and something just to its right.
    """
    (_, leaves_nearer), (enters_further, _) = sorted(
        [_chord(line, viewer, 0), _chord(line, other, 0)]
    )
    between_bases = (leaves_nearer + TOLERANCE, enters_further - TOLERANCE)
    on_the_left = _covered_spans(line, pieces, TOLERANCE, between_bases)
    on_the_right = _covered_spans(line, pieces, -TOLERANCE, between_bases)
    for (left_start, left_end), (right_start, right_end) in product(on_the_left, on_the_right):
        if max(left_start, right_start) <= min(left_end, right_end) + _SEAM:
            return False
    return True


def _covered_spans(
    line: Sweep, pieces: Sequence[Piece], offset: float, limits: _Span
) -> list[_Span]:
    """The spans of a parallel line, `offset` to the left and within `limits`, that pieces cover."""
    low, high = limits
    spans = []
    for piece in pieces:
        for start, end in _spans_inside(line, piece, offset):
            start = max(start, low)
            end = min(end, high)
            if start < end:
                spans.append((start, end))
    return spans


def _chord(line: Sweep, base: Disc, offset: float) -> _Span:
    """The span of a parallel line that is inside a base. It has no length if the line misses."""
    along, aside = line.local(base.x, base.y)
    half_chord = math.sqrt(max(base.radius**2 - (aside - offset) ** 2, 0))
    return along - half_chord, along + half_chord


def _spans_inside(line: Sweep, piece: Piece, offset: float) -> list[_Span]:
    """The spans of a parallel line, `offset` to the left, that lie in the piece."""
    if isinstance(piece, Disc):
        return [_chord(line, piece, offset)]
    corners = [line.local(x, y) for x, y in piece.corners]
    crossings = []
    for (start_along, start_aside), (end_along, end_aside) in edges_of(corners):
        if (start_aside > offset) != (end_aside > offset):
            share = (offset - start_aside) / (end_aside - start_aside)
            crossings.append(start_along + share * (end_along - start_along))
    crossings.sort()
    # The line enters at one crossing and leaves at the next.
    return list(zip(crossings[::2], crossings[1::2], strict=True))
