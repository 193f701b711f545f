"""The fields of the form for each kind of item."""

from dataclasses import dataclass
from enum import Enum, auto


class InputKind(Enum):
    """How a field is typed in."""

    LINE = auto()
    TEXT = auto()  # Several lines.
    CHECKBOX = auto()
    NAMES = auto()  # A list of names, separated by commas or spaces.
    YAML = auto()
    SELECT = auto()


@dataclass(frozen=True)
class ItemField:
    """One field of an item's form."""

    # Where the value is within the item. Dots lead into mappings and lists: "headlines.0.say".
    key: str
    label: str
    kind: InputKind = InputKind.LINE
    help_text: str = ""
    # The list in the draft's vocabulary that a select offers, or that typing completes from.
    words: str = ""


@dataclass(frozen=True)
class NameField:
    """The field for an item's own name."""

    label: str
    pattern: str
    help_text: str = ""


_HYPHENATED_ID = NameField(
    "Id", r"[a-z0-9]+(-[a-z0-9]+)*", "Lower-case letters, digits and hyphens."
)
_IDENTIFIER = NameField("Name", r"[a-z][a-z0-9_]*", "Lower-case letters, digits and underscores.")

NAME_FIELDS = {
    "rules": _HYPHENATED_ID,
    "facts": _IDENTIFIER,
    "circumstances": _HYPHENATED_ID,
    "findings": _IDENTIFIER,
    "effects": _IDENTIFIER,
    "stats": _IDENTIFIER,
    "questions": _HYPHENATED_ID,
    "examples": NameField("Name", r".+"),
}

_PAIRS_HELP = "One to a line, as name: value."

_RULE_FIELDS = [
    ItemField("finding", "What it decides", InputKind.SELECT, words="findings"),
    ItemField(
        "when",
        "When",
        InputKind.TEXT,
        help_text="A condition, such as: gap > 3 and not pinned. Blank means always.",
        words="names",
    ),
    ItemField(
        "then",
        "Then it is",
        help_text="yes, no, a choice, a number or a sum.",
        words="names",
    ),
    ItemField(
        "add",
        "Or add to it",
        help_text="For a modifier, in place of the above.",
        words="names",
    ),
    ItemField("not_covered", "Or say that the rulings do not cover this", InputKind.CHECKBOX),
    ItemField(
        "overrides",
        "Overrides",
        InputKind.NAMES,
        help_text="The rules that this one is an exception to.",
        words="rules",
    ),
    ItemField(
        "because",
        "Because",
        InputKind.TEXT,
        help_text="The sentence that players see. {gap} fills in a value.",
        words="names",
    ),
    ItemField(
        "cites",
        "Rulings",
        InputKind.NAMES,
        help_text="The ids of the rulings that it rests on.",
        words="rulings",
    ),
]

_FACT_FIELDS = [
    ItemField("label", "Label"),
    ItemField("type", "Type", InputKind.SELECT, words="fact types"),
    ItemField("help", "Help"),
    ItemField("group", "Group", help_text="For a fact that is in no circumstance."),
    ItemField(
        "assume",
        "Assumed value",
        InputKind.YAML,
        help_text="Leave it blank if players must be asked.",
    ),
    ItemField("assume_if_named", "Assumed value, once the charger is picked by name"),
    ItemField(
        "ask_once_given",
        "But ask once any of these is given",
        InputKind.NAMES,
        words="facts",
    ),
    ItemField(
        "choices",
        "Choices",
        InputKind.YAML,
        help_text="For a choice or a set. One to a line, as name: Label.",
    ),
    ItemField(
        "abilities_of", "For a set, whose abilities it holds", InputKind.SELECT, words="roles"
    ),
    ItemField("min", "Least"),
    ItemField("max", "Greatest"),
    ItemField("dice", "Dice", help_text="For a roll, such as: dice(2, 6).", words="names"),
    ItemField("less", "A smaller value, in words", help_text="Such as: {by} closer."),
    ItemField("more", "A larger value, in words"),
    ItemField(
        "aliases",
        "Old names",
        InputKind.NAMES,
        help_text="Links that use these go on working.",
    ),
]

_CIRCUMSTANCE_FIELDS = [
    ItemField("label", "Label", help_text="What its button says, such as: Rough terrain."),
    ItemField("facts", "Its facts", InputKind.NAMES, words="facts"),
    ItemField("sets", "Adding it says", InputKind.YAML, help_text=_PAIRS_HELP, words="facts"),
    ItemField(
        "asks",
        "Adding it asks for",
        InputKind.NAMES,
        help_text="Facts that are not assumed while it is there.",
        words="facts",
    ),
]

_FINDING_FIELDS = [
    ItemField("label", "Label"),
    ItemField("type", "Type", InputKind.SELECT, words="finding types"),
    ItemField("step", "Step", InputKind.SELECT, words="steps"),
    ItemField(
        "choices",
        "Choices",
        InputKind.YAML,
        help_text="For a choice. One to a line, as name: Label.",
    ),
    ItemField("internal", "Only rules use it", InputKind.CHECKBOX),
    ItemField("only_if", "It arises only if", InputKind.TEXT, words="names"),
    ItemField("not_applicable", "What to say when it does not"),
    ItemField("otherwise.then", "Where no rule speaks, it is", words="names"),
    ItemField("otherwise.because", "Because", InputKind.TEXT, words="names"),
    ItemField("otherwise.cites", "Rulings", InputKind.NAMES, words="rulings"),
    ItemField(
        "consequences",
        "What every answer must say of it",
        InputKind.YAML,
        help_text="A list, each with a “when” and a sentence to “say”.",
        words="names",
    ),
    ItemField("aliases", "Old names", InputKind.NAMES, help_text="The API answers to these too."),
]

_EFFECT_KIND_FIELDS = [
    ItemField("label", "Label", help_text="What the ability form’s menu says."),
    ItemField("type", "Type", InputKind.SELECT, words="effect types"),
    ItemField(
        "says",
        "Players see",
        help_text="A sentence with {ability} in it, and {amount} unless the type is yes_no.",
    ),
    ItemField(
        "on", "Whose abilities count", InputKind.SELECT, "Blank means the charger’s.", "roles"
    ),
    ItemField(
        "combine", "Several amounts give their", InputKind.SELECT, "Blank means sum.", "combinings"
    ),
    ItemField(
        "cites",
        "Rulings",
        InputKind.NAMES,
        help_text="Cited beside each ability’s own.",
        words="rulings",
    ),
]

_STAT_FIELDS = [
    ItemField("label", "Label"),
    ItemField("charger", "Facts that a charger’s fills in", InputKind.NAMES, words="facts"),
    ItemField("target", "Facts that a target’s fills in", InputKind.NAMES, words="facts"),
]

_QUESTION_FIELDS = [
    ItemField("title", "Title"),
    ItemField("about", "What it covers"),
    ItemField("scope", "What it cannot see", help_text="Blank means what the rulebook says."),
    ItemField("answer", "The finding that answers it", InputKind.SELECT, words="findings"),
    ItemField("findings", "Other findings", InputKind.NAMES, words="findings"),
    ItemField("odds", "Findings shown as odds", InputKind.NAMES, words="findings"),
    ItemField("facts", "Facts always in view", InputKind.NAMES, words="facts"),
    ItemField("featured", "Circumstances offered first", InputKind.NAMES, words="circumstances"),
    ItemField("premise", "It takes for granted", InputKind.YAML, _PAIRS_HELP, words="facts"),
    ItemField("opens_with", "It opens with", InputKind.YAML, help_text=_PAIRS_HELP, words="facts"),
    ItemField(
        "aliases",
        "Old ids",
        InputKind.NAMES,
        help_text="Links and widgets that use these go on working.",
    ),
]

_EXAMPLE_FIELDS = [
    ItemField("given", "The situation", InputKind.YAML, help_text=_PAIRS_HELP, words="facts"),
    ItemField("as_of", "As of", help_text="A day such as 2021-06-01. Blank means always today."),
    ItemField("expect", "It must give", InputKind.YAML, help_text=_PAIRS_HELP, words="findings"),
    ItemField(
        "needs",
        "These must ask for facts",
        InputKind.YAML,
        help_text="As finding: [fact, fact].",
        words="names",
    ),
    ItemField("not_applicable", "These must not arise", InputKind.NAMES, words="findings"),
    ItemField("not_covered", "These must be not covered", InputKind.NAMES, words="findings"),
    ItemField("disputed", "These must be disputed", InputKind.NAMES, words="findings"),
]

ITEM_FIELDS = {
    "rules": _RULE_FIELDS,
    "facts": _FACT_FIELDS,
    "circumstances": _CIRCUMSTANCE_FIELDS,
    "findings": _FINDING_FIELDS,
    "effects": _EFFECT_KIND_FIELDS,
    "stats": _STAT_FIELDS,
    "questions": _QUESTION_FIELDS,
    "examples": _EXAMPLE_FIELDS,
}


def headline_fields(index: int) -> list[ItemField]:
    """The fields for one of a question's headlines."""
    key = f"headlines.{index}"
    label = f"Headline {index + 1}"
    return [
        ItemField(f"{key}.when", f"{label}: when", words="names"),
        ItemField(f"{key}.say", f"{label}: say"),
        ItemField(f"{key}.tone", f"{label}: tone", InputKind.SELECT, words="tones"),
    ]
