"""A value of any type as rows: yes or no, a choice, a number, some dice or a chance."""

import ast
import re
from dataclasses import dataclass

from resolver.expressions.compiler import TRUTH_WORDS
from wiki.drafts.rows.amounts import fill_amount, fill_number, read_amount, read_number
from wiki.drafts.rows.conditions import fill_condition, read_condition
from wiki.drafts.rows.controls import AN_EXPRESSION, EXPRESSION, Options, Rows, Values
from wiki.drafts.rows.subjects import NUMBER_TYPES, Subject, Subjects

_IF = ":if"
_SUM = ":sum"
# A control's name has a part for each value that it is inside.
_DEEPEST_NAME = 8
_DICE_FUNCTIONS = ("dice", "highest", "lowest")
_TYPED_DICE = Options("Something else", {EXPRESSION: "Typed, such as 2D6…"})


@dataclass(frozen=True)
class _Phrase:
    """An expression with gaps, and how it is read out. Each gap is a name from `_GAPS`."""

    label: str
    template: str
    # The words and the gaps that follow the label, in order.
    parts: tuple[str, ...] = ()


# The label of each gap.
_GAPS = {
    "COUNT": "how many dice",
    "SIDES": "their sides",
    "KEPT": "how many are kept",
    "BONUS": "what is added",
    "DICE": "the dice",
    "OTHERS": "the other dice",
    "ODDS": "the chance of one try",
    "NEEDED": "what they must reach",
    "EVENT": "what happens",
    "ROLL": "the roll",
}
_GAP_NAME = re.compile("|".join(_GAPS))
_POOL = ("COUNT", "dice, with", "SIDES", "sides")
_REACHING = ("DICE", "reach", "NEEDED")
_PHRASES = {
    "dice": {
        ":total": _Phrase("the total of", "dice(COUNT, SIDES)", _POOL),
        ":bonus": _Phrase(
            "with a bonus, the total of", "dice(COUNT, SIDES) + BONUS", (*_POOL, "plus", "BONUS")
        ),
        ":highest": _Phrase("the highest", "highest(COUNT, SIDES, KEPT)", ("KEPT", "of", *_POOL)),
        ":lowest": _Phrase("the lowest", "lowest(COUNT, SIDES, KEPT)", ("KEPT", "of", *_POOL)),
        _SUM: _Phrase("two rolls together:", "DICE + OTHERS", ("DICE", "plus", "OTHERS")),
    },
    "chance": {
        ":once": _Phrase("the chance that", "at_least(DICE, NEEDED)", _REACHING),
        ":all": _Phrase(
            "re-rolling all the dice, the chance that",
            "at_least(reroll_all(DICE, NEEDED), NEEDED)",
            _REACHING,
        ),
        ":one": _Phrase(
            "re-rolling one die, the chance that",
            "at_least(reroll_one(DICE, NEEDED), NEEDED)",
            _REACHING,
        ),
        ":twice": _Phrase("with two tries at", "ODDS + (1 - ODDS) * ODDS", ("ODDS",)),
        ":event": _Phrase(
            "the chance of", "chance(EVENT, ROLL)", ("EVENT", "over every result of", "ROLL")
        ),
        ":never": _Phrase("impossible", "0"),
        ":always": _Phrase("certain", "1"),
    },
}
_GAP_TYPES = {"EVENT": "yes_no", "ROLL": "roll", "ODDS": "chance"}
_DICE_GAPS = ("DICE", "OTHERS")


def fill_value(node: ast.expr, name: str, wanted: Subject, subjects: Subjects) -> Values:
    if wanted.type in NUMBER_TYPES:
        return fill_amount(node, name, subjects)
    pick = f"{name}:pick"
    match node:
        case ast.Name(word) if wanted.type == "yes_no" and word in TRUTH_WORDS:
            return {pick: "yes" if TRUTH_WORDS[word] else "no"}
        case ast.Constant(bool(truth)) if wanted.type == "yes_no":
            return {pick: "yes" if truth else "no"}
        case _ if wanted.type == "yes_no":
            return {pick: _IF} | fill_condition(node, f"{name}:if", subjects)
        case ast.Name(choice) | ast.Constant(str(choice)) if choice in wanted.choices:
            return {pick: f"'{choice}'"}
        case ast.Name(other) if subjects.get(other).type == wanted.type != "":
            return {pick: other}

    # A later phrase is a special case of an earlier one, so it is tried first.
    for key, phrase in reversed(_phrases_for(wanted, name).items()):
        gaps: dict[str, ast.expr] = {}
        if _matches(node, ast.parse(phrase.template, mode="eval").body, gaps, subjects):
            return {pick: key} | _fill_gaps(gaps, name, subjects)
    return {pick: EXPRESSION, f"{name}:expression": ast.unparse(node)}


def _phrases_for(wanted: Subject, name: str) -> dict[str, _Phrase]:
    return _PHRASES.get(wanted.type, {}) if name.count(":") < _DEEPEST_NAME else {}


def _matches(
    node: ast.AST, template: ast.AST, gaps: dict[str, ast.expr], subjects: Subjects
) -> bool:
    """Whether an expression has a template's shape. What fills each gap is put in `gaps`."""
    if isinstance(template, ast.Name) and template.id in _GAPS and isinstance(node, ast.expr):
        gap = template.id
        if gap in _GAP_TYPES and subjects.get(ast.unparse(node)).type != _GAP_TYPES[gap]:
            return False
        if gap == "OTHERS" and not _is_dice(node, subjects):
            return False
        return ast.dump(gaps.setdefault(gap, node)) == ast.dump(node)
    if isinstance(template, ast.Name | ast.Constant):
        return ast.dump(node) == ast.dump(template)

    parts = list(ast.iter_child_nodes(node))
    template_parts = list(ast.iter_child_nodes(template))
    if type(node) is not type(template) or len(parts) != len(template_parts):
        return False
    return all(_matches(*pair, gaps, subjects) for pair in zip(parts, template_parts, strict=True))


def _is_dice(node: ast.expr, subjects: Subjects) -> bool:
    if isinstance(node, ast.Call):
        return ast.unparse(node.func) in _DICE_FUNCTIONS
    return subjects.get(ast.unparse(node)).type == "dice"


def _fill_gaps(gaps: dict[str, ast.expr], name: str, subjects: Subjects) -> Values:
    values = {}
    for gap, node in gaps.items():
        gap_name = f"{name}:{gap.lower()}"
        if gap in _GAP_TYPES:
            values[gap_name] = ast.unparse(node)
        elif gap in _DICE_GAPS:
            values |= fill_value(node, gap_name, Subject("dice"), subjects)
        elif gap in ("NEEDED", "COUNT"):
            values |= fill_amount(node, gap_name, subjects)
        else:
            values |= fill_number(node, gap_name, subjects)
    return values


def read_value(rows: Rows, name: str, label: str, wanted: Subject, subjects: Subjects) -> str:
    if wanted.type in NUMBER_TYPES:
        return read_amount(rows, name, label, subjects)

    phrases = _phrases_for(wanted, name)
    if wanted.type == "yes_no":
        menu = [Options("", {"yes": "yes", "no": "no", _IF: "yes if this holds, and else no"})]
    else:
        labels = {f"'{choice}'": label for choice, label in wanted.choices.items()}
        labels |= {key: phrase.label for key, phrase in phrases.items()}
        typed = _TYPED_DICE if wanted.type == "dice" else AN_EXPRESSION
        menu = [Options("", labels), *subjects.menu(subjects.of_type(wanted.type)), typed]

    picked = rows.required_menu(f"{name}:pick", label, menu)
    if picked == EXPRESSION:
        return rows.expression_box(f"{name}:expression", f"{label}, expression")
    if picked == _IF:
        return read_condition(rows, f"{name}:if", subjects) or rows.refuse("Add a condition.")
    if picked in phrases:
        return _read_phrase(rows, name, phrases[picked], subjects)
    return picked


def _read_phrase(rows: Rows, name: str, phrase: _Phrase, subjects: Subjects) -> str:
    texts = {}
    for part in phrase.parts:
        if part in _GAPS:
            rows.start_line()
            texts[part] = _read_gap(rows, f"{name}:{part.lower()}", part, subjects)
        else:
            rows.say(part)
    # In one pass, so that nothing that was typed is taken for a gap.
    return _GAP_NAME.sub(lambda gap: texts[gap[0]], phrase.template)


def _read_gap(rows: Rows, name: str, gap: str, subjects: Subjects) -> str:
    label = _GAPS[gap]
    if gap in _GAP_TYPES:
        return rows.required_menu(name, label, subjects.menu(subjects.of_type(_GAP_TYPES[gap])))
    if gap in _DICE_GAPS:
        return read_value(rows, name, label, Subject("dice"), subjects)
    if gap in ("NEEDED", "COUNT"):
        return read_amount(rows, name, label, subjects)
    return read_number(rows, name, label, subjects)
