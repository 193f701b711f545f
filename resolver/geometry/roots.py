"""Finds where a function changes sign, for the turning points that have no closed form."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

_SAMPLES = 24
_REFINEMENTS = 30

Curve = Callable[[float], float]


def find_roots(curve: Curve, limit: float, extra_samples: Iterable[float]) -> Iterator[float]:
    """The points between `-limit` and `limit` at which the curve changes sign.

    Each root is bracketed by two samples and then bisected. The point that is returned is on
    the side where the curve is not negative.
    """
    samples = [limit * (2 * index / _SAMPLES - 1) for index in range(_SAMPLES + 1)]
    samples += extra_samples
    heights = {x: curve(x) for x in samples if abs(x) <= limit}
    heights |= _hidden_peaks(curve, heights)

    for low, high in pairwise(sorted(heights)):
        if heights[low] < 0 <= heights[high]:
            yield _bisect(curve, negative=low, positive=high)
        elif heights[high] < 0 <= heights[low]:
            yield _bisect(curve, negative=high, positive=low)


def _hidden_peaks(curve: Curve, heights: dict[float, float]) -> dict[float, float]:
    """More samples, at the peaks that might rise above zero between negative samples."""
    peaks = {}
    xs = sorted(heights)
    for low, middle, high in zip(xs, xs[1:], xs[2:], strict=False):
        height = heights[middle]
        is_negative_peak = max(heights[low], heights[high]) <= height < 0
        rise = height - min(heights[low], heights[high])
        if is_negative_peak and height + 2 * rise > 0:
            peak = _find_peak(curve, low, high)
            peaks[peak] = curve(peak)
    return peaks


def _find_peak(curve: Curve, low: float, high: float) -> float:
    for _ in range(_REFINEMENTS):
        middle = (low + high) / 2
        step = (high - low) / 100
        if curve(middle - step) < curve(middle + step):
            low = middle - step
        else:
            high = middle + step
    return (low + high) / 2


def _bisect(curve: Curve, *, negative: float, positive: float) -> float:
    for _ in range(_REFINEMENTS):
        middle = (positive + negative) / 2
        if curve(middle) < 0:
            negative = middle
        else:
            positive = middle
    return positive
