"""Collects a document's defects, so that one pass reports them all."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from pydantic import ValidationError

from resolver.errors import InvalidError, Path, Problem, RulebookError, no_such, quoted
from resolver.expressions.compiler import Expression, Scope, compile_expression
from resolver.expressions.runtime import constant
from resolver.expressions.sentences import Sentence, compile_sentence
from resolver.expressions.types import YES_NO, ExpressionError, Type
from resolver.limits import Limits
from resolver.typed_input import SpellingError

_MAX_PROBLEMS = 200


class Checker:
    """What fails to compile is replaced by a blank, which never runs: `finish` raises first."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.scope = Scope({}, limits)
        self.problems: list[Problem] = []

    def refuse(self, path: Path, message: str) -> None:
        self.problems.append(Problem(path, message))
        if len(self.problems) >= _MAX_PROBLEMS:
            self.finish()

    def finish(self) -> None:
        if self.problems:
            raise RulebookError(self.problems)

    @contextmanager
    def at(self, *path: str | int) -> Iterator[None]:
        try:
            yield
        except (ExpressionError, SpellingError) as error:
            self.refuse(path, str(error))
        except InvalidError as error:
            for problem in error.problems:
                self.refuse((*path, *problem.path), problem.message)

    def expression(self, path: Path, source: str, wanted: Type) -> Expression:
        with self.at(*path):
            return compile_expression(source, self.scope, wanted)
        return Expression(source, YES_NO, constant(False))

    def optional(self, path: Path, source: str | None, wanted: Type) -> Expression | None:
        return None if source is None else self.expression(path, source, wanted)

    def sentence(self, path: Path, source: str) -> Sentence:
        with self.at(*path):
            return compile_sentence(source, self.scope)
        return Sentence(source, ())

    def known(
        self, path: Path, what: str, names: Iterable[str], known: Collection[str]
    ) -> tuple[str, ...]:
        """Those of `names` that exist. The others are refused."""
        found = []
        for name in dict.fromkeys(names):
            if name in known:
                found.append(name)
            else:
                self.refuse(path, no_such(what, name, known))
        return tuple(found)

    def unique(self, places: Iterable[tuple[Path, str]]) -> None:
        seen = set()
        for path, name in places:
            if name in seen:
                self.refuse(path, f"{quoted(name)} is used twice.")
            seen.add(name)


def shape_problems(error: ValidationError, keys: Collection[str]) -> list[Problem]:
    """Pydantic's errors in a moderator's words. `keys` are offered for a misspelt one."""

    def message(detail: Any) -> str:
        match detail["type"]:
            case "extra_forbidden":
                return no_such("key", str(detail["loc"][-1]), set(keys) - {detail["loc"][-1]})
            case "missing":
                return "This is required."
            case "model_type" | "dict_type":
                return "This must be a set of keys and values."
            case "value_error":
                return f"{detail['ctx']['error']}."
            case "string_pattern_mismatch" if "[a-z" in detail["ctx"]["pattern"]:
                joiner = "underscores" if "_" in detail["ctx"]["pattern"] else "hyphens"
                return f"{quoted(detail['input'])} must be lower-case letters, digits and {joiner}."
        return f"{detail['msg']}."

    return [
        Problem(tuple(part for part in detail["loc"] if part != "[key]"), message(detail))
        for detail in error.errors()[:_MAX_PROBLEMS]
    ]
