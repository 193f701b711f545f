"""Collects a document's defects, so that one pass reports them all."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from pydantic import ValidationError

from resolver.errors import InvalidInputError, Path, Problem, RulebookError, no_such_message, quoted
from resolver.expressions.compiler import Expression, Scope, compile_expression
from resolver.expressions.runtime import constant
from resolver.expressions.sentences import Sentence, compile_sentence
from resolver.expressions.types import YES_NO, ExpressionError, Type
from resolver.limits import Limits
from resolver.typed_input import TypedInputError

_MAX_PROBLEMS = 200


class Checker:
    """Compiles the parts of a document, and collects their problems with their paths.

    A part that fails to compile is replaced by a blank, so that checking can go on. The blank
    never runs, because `raise_if_refused` raises first.
    """

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.scope = Scope({}, limits)
        self.problems: list[Problem] = []

    def refuse(self, path: Path, message: str) -> None:
        self.problems.append(Problem(path, message))
        if len(self.problems) >= _MAX_PROBLEMS:
            self.raise_if_refused()

    def raise_if_refused(self) -> None:
        if self.problems:
            raise RulebookError(self.problems)

    @contextmanager
    def at(self, *path: str | int) -> Iterator[None]:
        """Records an error from the block as a problem at this path, and goes on after it."""
        try:
            yield
        except (ExpressionError, TypedInputError) as error:
            self.refuse(path, str(error))
        except InvalidInputError as error:
            for problem in error.problems:
                self.refuse((*path, *problem.path), problem.message)

    def expression(self, path: Path, source: str, wanted: Type) -> Expression:
        with self.at(*path):
            return compile_expression(source, self.scope, wanted)
        return Expression(source, YES_NO, constant(False))

    def optional_expression(
        self, path: Path, source: str | None, wanted: Type
    ) -> Expression | None:
        if source is None:
            return None
        return self.expression(path, source, wanted)

    def sentence(self, path: Path, source: str) -> Sentence:
        with self.at(*path):
            return compile_sentence(source, self.scope)
        return Sentence(source, ())

    def optional_sentence(self, path: Path, source: str | None) -> Sentence | None:
        if not source:
            return None
        return self.sentence(path, source)

    def require_known(
        self, path: Path, noun: str, name: str | None, known: Collection[str]
    ) -> None:
        """Refuses a name that does not exist. A name that was left out is not checked."""
        if name and name not in known:
            self.refuse(path, no_such_message(noun, name, known))

    def keep_known(
        self, path: Path, noun: str, names: Iterable[str], known: Collection[str]
    ) -> tuple[str, ...]:
        """Returns the names that exist, without repeats, and refuses the others."""
        existing = []
        for name in dict.fromkeys(names):
            if name in known:
                existing.append(name)
            else:
                self.refuse(path, no_such_message(noun, name, known))
        return tuple(existing)

    def require_unique(self, names: Iterable[tuple[Path, str]]) -> None:
        """Refuses each repeat of a name, at the path that comes with it."""
        seen = set()
        for path, name in names:
            if name in seen:
                self.refuse(path, f"{quoted(name)} is used twice.")
            seen.add(name)


def schema_problems(error: ValidationError, keys: Collection[str]) -> list[Problem]:
    """Pydantic's errors in a moderator's words. `keys` are offered for a misspelt key."""
    problems = []
    for detail in error.errors()[:_MAX_PROBLEMS]:
        # Pydantic adds "[key]" to the path when the fault is in a key rather than its value.
        path = tuple(part for part in detail["loc"] if part != "[key]")
        problems.append(Problem(path, _reword(detail, keys)))
    return problems


def _reword(detail: Any, keys: Collection[str]) -> str:
    match detail["type"]:
        case "extra_forbidden":
            key = detail["loc"][-1]
            # A real key in the wrong place must not be offered as its own correction.
            return no_such_message("key", str(key), set(keys) - {key})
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
