"""Sentences with `{expressions}` in them, filled in from an evaluation."""

import re
from dataclasses import dataclass
from functools import cached_property

from resolver.expressions.compiler import Expression, Scope, compile_expression
from resolver.expressions.runtime import Context
from resolver.expressions.types import ExpressionError
from resolver.expressions.wording import value_text

_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")


@dataclass(frozen=True)
class Sentence:
    """A compiled sentence. Its `parts` are plain text and expressions, in order."""

    source: str
    parts: tuple[str | Expression, ...]

    @property
    def expressions(self) -> list[Expression]:
        return [part for part in self.parts if isinstance(part, Expression)]

    @cached_property
    def names(self) -> frozenset[str]:
        """The facts and findings that the sentence quotes."""
        names: set[str] = set()
        for expression in self.expressions:
            names |= expression.names
        return frozenset(names)

    def fill(self, context: Context) -> str:
        """The sentence, with each expression replaced by its value in words."""
        texts = []
        for part in self.parts:
            if isinstance(part, Expression):
                context.budget.spend(part.size)
                texts.append(value_text(part.run(context), part.type))
            else:
                texts.append(part)
        return "".join(texts)


def compile_sentence(source: str, scope: Scope) -> Sentence:
    one_line = " ".join(source.split())
    # Splitting on a pattern with a group gives text, expression, text, and so on, ending in text.
    fragments = _PLACEHOLDER.split(one_line)
    texts = fragments[::2]
    placeholders = fragments[1::2]
    if any("{" in text or "}" in text for text in texts):
        raise ExpressionError("A curly bracket in this sentence has no partner.")

    parts: list[str | Expression] = [texts[0]]
    for placeholder, following_text in zip(placeholders, texts[1:], strict=True):
        parts.append(compile_expression(placeholder, scope))
        parts.append(following_text)
    return Sentence(source, tuple(parts))
