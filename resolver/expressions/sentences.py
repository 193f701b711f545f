"""Sentences with `{expressions}` in them, filled in from an evaluation."""

import re
from dataclasses import dataclass

from resolver.expressions.compiler import Expression, Scope, compile_expression
from resolver.expressions.runtime import Context
from resolver.expressions.types import ExpressionError
from resolver.expressions.wording import value_text

_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")


@dataclass(frozen=True)
class Sentence:
    source: str
    parts: tuple[str | Expression, ...]

    @property
    def expressions(self) -> list[Expression]:
        return [part for part in self.parts if isinstance(part, Expression)]

    def fill(self, context: Context) -> str:
        words = []
        for part in self.parts:
            if isinstance(part, Expression):
                context.budget.spend(part.size)
                words.append(value_text(part.run(context), part.type))
            else:
                words.append(part)
        return "".join(words)


def compile_sentence(source: str, scope: Scope) -> Sentence:
    pieces = _PLACEHOLDER.split(" ".join(source.split()))
    if any("{" in text or "}" in text for text in pieces[::2]):
        raise ExpressionError("A curly bracket in this sentence has no partner.")
    return Sentence(
        source,
        tuple(compile_expression(text, scope) if i % 2 else text for i, text in enumerate(pieces)),
    )
