"""Circumstances: the facts that a player enters together, such as all about one wall."""

from dataclasses import dataclass

from resolver.situations.read import Situation


@dataclass(frozen=True, eq=False)
class Circumstance:
    """Some facts that a widget adds and removes together.

    Adding it gives the values in `sets`. The facts in `asks` are then unknown until they are
    entered, even if they have assumed values. One that `is_group` only gathers facts under a
    heading, so its facts may have nothing to do with each other.
    """

    id: str
    label: str
    facts: tuple[str, ...]
    sets: Situation
    asks: tuple[str, ...]
    is_group: bool = False
