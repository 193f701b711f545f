"""Writes what a verdict gives as an example."""

from collections.abc import Iterable, Mapping
from typing import Any

from resolver.situations.read import UNKNOWN
from resolver.situations.url import typed
from resolver.values import Corner, Status, Value
from resolver.verdicts.verdict import Verdict

_EXPECTATIONS = ["expect", "needs", "not_applicable", "not_covered", "disputed", "refused"]


def written(value: Value) -> Any:
    if isinstance(value, Mapping):
        return {name: written(each) for name, each in value.items()}
    if isinstance(value, tuple) and value and isinstance(value[0], Corner):
        return " ".join(f"{typed(x)},{typed(y)}" for x, y in value)
    return (
        [written(each) for each in value]
        if isinstance(value, tuple)
        else UNKNOWN
        if value is None
        else typed(value)
    )


def expecting(example: Mapping[str, Any], verdict: Verdict, names: Iterable[str]) -> dict[str, Any]:
    """The example, expecting of these findings just what the verdict gives."""
    found = {key: value for key, value in example.items() if key not in _EXPECTATIONS}
    for name in names:
        conclusion = verdict[name]
        if conclusion.status is Status.DECIDED:
            found.setdefault("expect", {})[name] = written(conclusion.value)
        elif conclusion.status is Status.NEEDS_FACTS:
            found.setdefault("needs", {})[name] = list(conclusion.needs)
        else:
            found.setdefault(str(conclusion.status), []).append(name)
    return found
