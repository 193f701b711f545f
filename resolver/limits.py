"""Caps on the size of input, and on the work that it may cause."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    """The most that a rulebook, a situation or a request may hold or do. Each is a setting."""

    rules: int = 2_000
    abilities: int = 5_000
    expression_characters: int = 2_000
    situation_bytes: int = 64 * 1024
    list_items: int = 200
    vertices: int = 400
    dice: int = 30
    number_characters: int = 30
    number_magnitude: int = 10**6
    steps: int = 2_000_000


class OutOfStepsError(Exception):
    """A request has spent its whole budget."""


class Budget:
    """The work left to one request. Size caps alone do not bound it: loops nest."""

    __slots__ = ("left", "steps")

    def __init__(self, steps: int) -> None:
        self.steps = steps
        self.left = steps

    def spend(self, steps: int) -> None:
        """Takes steps from what is left, and raises `OutOfStepsError` if there are too few."""
        self.left -= steps
        if self.left < 0:
            raise OutOfStepsError(
                f"Working this out takes more than the limit of {self.steps:,} steps a request."
            )
