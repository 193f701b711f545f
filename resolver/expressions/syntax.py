"""Turns what a moderator typed into a syntax tree, or into advice."""

import ast
import re
import warnings

from resolver.expressions.types import ExpressionError
from resolver.limits import Limits

MAX_DEPTH = 30

_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
# How players write distances, dice and words. Strings are matched too, so that they are skipped.
# A bare "d6" is left alone, since a fact may have that name.
_PLAYERS_SPELLING = re.compile(
    r"""'[^']*' | "[^"]*"
    | (?<![\w.]) (?P<inches>[0-9.]+) ["″]
    | (?<![\w.]) (?:(?P<count>[0-9]+)[dD]|D) (?P<sides>[0-9]+) \b
    | \b (?P<word>AND|OR|NOT|IN|And|Or|Not|Yes|No|YES|NO) \b""",
    re.VERBOSE,
)
_STRING = re.compile(r"'[^']*'|\"[^\"]*\"")
# Slips that Python would either explain badly or accept with another meaning.
_ADVICE = [
    (re.compile("#"), "An expression cannot hold a comment: take out the “#”."),
    (re.compile("&"), "Write “and” in place of “&&”."),
    (re.compile(r"\|"), "Write “or” in place of “||”."),
    (re.compile("!(?!=)"), "Write “not” in place of “!”."),
    (re.compile("≤|=<"), "Write “<=” for “at most”."),
    (re.compile("≥|=>"), "Write “>=” for “at least”."),
    (re.compile("≠|<>"), "Write “!=” for “is not”."),
    (re.compile("(?<![<>=!])=(?!=)"), "Write “==” to compare two things."),
]


def parse(source: str, limits: Limits) -> tuple[str, ast.expr]:
    """Parses an expression, and returns its tidied text with its syntax tree.

    Curly quotes, line breaks, 2D6, No and 1″ are forgiven. Other slips are refused with advice.
    """
    if len(source) > limits.expression_characters:
        raise ExpressionError(
            f"An expression may have at most {limits.expression_characters:,} characters."
        )
    text = " ".join(source.translate(_STRAIGHT_QUOTES).split())
    if not text:
        raise ExpressionError("The expression is empty.")
    text = _PLAYERS_SPELLING.sub(_respell, text)
    outside_quotes = _STRING.sub("''", text)
    for pattern, advice in _ADVICE:
        if pattern.search(outside_quotes):
            raise ExpressionError(advice)
    tree = _parse_as_python(text)
    if depth(tree) > MAX_DEPTH:
        raise ExpressionError(f"An expression may nest at most {MAX_DEPTH} deep.")
    return text, tree


def _respell(match: re.Match[str]) -> str:
    if match["inches"]:
        return match["inches"]
    if match["sides"]:
        return f"dice({match['count'] or 1}, {match['sides']})"
    if match["word"]:
        return match["word"].lower()
    return match[0]


def _parse_as_python(text: str) -> ast.expr:
    try:
        # Python's own warnings, such as one about a backslash in a string, do not apply here.
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text, mode="eval").body
    except SyntaxError as error:
        place = f" near character {error.offset}" if error.offset else ""
        raise ExpressionError(f"This cannot be read{place}: {error.msg}.") from None
    except (ValueError, RecursionError, MemoryError):
        raise ExpressionError("This cannot be read as an expression.") from None


def depth(tree: ast.AST) -> int:
    """The number of levels in a tree. It does not recurse, since the tree may be too deep to."""
    levels = 0
    nodes = [tree]
    while nodes:
        levels += 1
        children: list[ast.AST] = []
        for node in nodes:
            children += ast.iter_child_nodes(node)
        nodes = children
    return levels


def size(tree: ast.AST) -> int:
    """The number of expression nodes in a tree, which is what running it costs in steps."""
    return sum(1 for node in ast.walk(tree) if isinstance(node, ast.expr))
