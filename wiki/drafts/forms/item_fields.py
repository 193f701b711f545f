"""The fields of the form for each kind of item, in order. A field may depend on earlier ones."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from wiki.drafts.forms import menus
from wiki.drafts.forms.fields import Entered, EntryList, InputKind, ItemField
from wiki.drafts.forms.menus import Menu, fixed, if_fact_takes, of_type, when
from wiki.drafts.rows.subjects import Subject

_SIDES = {"charger": "The charger’s", "target": "The target’s"}
_TONES = {"yes": "Good for the charger", "partly": "In between", "no": "Bad for the charger"}
_MARKS = {"line": "A line", "block": "A block, such as a wall", "zone": "A stretch of ground"}
_COMBININGS = {"sum": "Their sum", "greatest": "The greatest", "least": "The least"}


def _select(key: str, label: str, menu: Menu, help_text: str = "") -> ItemField:
    return ItemField(key, label, InputKind.SELECT, help_text, menu=menu)


def _names(key: str, label: str, menu: Menu, help_text: str = "") -> ItemField:
    return ItemField(key, label, InputKind.NAMES, help_text, menu=menu)


def _condition(key: str, label: str, help_text: str = "") -> ItemField:
    return ItemField(key, label, InputKind.CONDITION, help_text, words="names")


def _value(
    key: str, label: str, wanted: Callable[[Entered], Subject], help_text: str = ""
) -> ItemField:
    return ItemField(key, label, InputKind.VALUE, help_text, words="names", wanted=wanted)


def _distance(key: str, label: str) -> ItemField:
    return _value(key, label, of_type("distance"))


def _sentence(key: str, label: str) -> ItemField:
    help_text = "The sentence that players see. Type { to put in a value, such as {gap}."
    return ItemField(key, label, InputKind.TEXT, help_text, words="sentence")


def _situation(key: str, label: str) -> ItemField:
    return ItemField(key, label, InputKind.PAIRS, subjects=lambda entered: entered.subjects.facts)


def _aliases(help_text: str) -> ItemField:
    return ItemField("aliases", "Old names", InputKind.NAMES, help_text, is_rare=True)


def _rare(field: ItemField) -> ItemField:
    return replace(field, is_rare=True)


def _only(is_shown: menus.Test, field: ItemField) -> ItemField:
    return replace(field, is_shown=is_shown)


_CHOICES = ItemField("choices", "Choices", InputKind.CHOICES, "One to a line.")

_RULE_FIELDS = [
    _condition("when", "When", "With no condition, the rule always applies."),
    _select("finding", "Then", menus.findings),
    replace(
        _select("effect", "What becomes of it", menus.rule_effects),
        is_stored=False,
        may_be_blank=False,
    ),
    _only(when("effect", "then"), _value("then", "Its value", menus.type_of_finding)),
    _only(
        when("effect", "add"),
        _value("add", "The amount", of_type("number"), "A negative amount takes away."),
    ),
    _sentence("because", "Because"),
    _names("cites", "Rulings", menus.rulings, "The rulings that it rests on."),
    _names("overrides", "It wins over", menus.siblings_and_groups),
    replace(_names("overridden_by", "It gives way to", menus.siblings), is_stored=False),
    ItemField(
        "group",
        "Group",
        help_text="A name for rules that agree, so that another can win over them all at once.",
        is_rare=True,
    ),
]

_FACT_FIELDS = [
    ItemField("label", "Label", help_text="What players are asked, such as: Ran this turn."),
    _select("type", "Type", fixed(menus.FACT_TYPES)),
    _only(
        if_fact_takes("abilities_of"),
        _select("abilities_of", "Whose abilities it holds", fixed(_SIDES), "Or give choices."),
    ),
    _only(
        lambda entered: if_fact_takes("choices")(entered) and not entered.text("abilities_of"),
        _CHOICES,
    ),
    _only(if_fact_takes("dice"), _value("dice", "Dice", of_type("dice"))),
    ItemField(
        "assume",
        "Assumed value",
        InputKind.PLAIN_VALUE,
        "Leave it blank if players must be asked.",
        wanted=menus.own_type,
        is_shown=when("type"),
    ),
    ItemField("help", "Help", help_text="A hint that players see with the field."),
    ItemField("min", "Least", is_shown=if_fact_takes("min"), is_rare=True),
    ItemField("max", "Greatest", is_shown=if_fact_takes("max"), is_rare=True),
    ItemField(
        "less",
        "A smaller value, in words",
        help_text="Such as: {by} closer.",
        is_shown=if_fact_takes("less"),
        is_rare=True,
    ),
    ItemField("more", "A larger value, in words", is_shown=if_fact_takes("more"), is_rare=True),
    ItemField(
        "assume_if_named",
        "Assumed value, once the charger is picked by name",
        InputKind.PLAIN_VALUE,
        wanted=menus.own_type,
        is_shown=if_fact_takes("assume_if_named"),
        is_rare=True,
    ),
    _rare(_names("ask_once_given", "Do not assume it once any of these is given", menus.facts)),
    ItemField("group", "Group", help_text="For a fact that is in no circumstance.", is_rare=True),
    ItemField(
        "said",
        "How players say it",
        InputKind.TEXT,
        "For the search box. One to a line, with N for a number: N away, or jack = warjack.",
        is_rare=True,
    ),
    _rare(_select("whose", "Whose it is", fixed(_SIDES | {"either": "Nobody’s, as a gap is"}))),
    _aliases("Links that use these go on working."),
]

_CIRCUMSTANCE_FIELDS = [
    ItemField("label", "Label", help_text="What its button says, such as: Rough terrain."),
    _names("facts", "Its facts", menus.facts, "The main one first."),
    _situation("sets", "Adding it says"),
    _names("asks", "Adding it asks for", menus.its_facts, "These are not assumed meanwhile."),
]

_FINDING_FIELDS: list[ItemField | EntryList] = [
    ItemField("label", "Label", help_text="What is worked out, such as: The charge succeeds."),
    _select("type", "Type", fixed(menus.FINDING_TYPES)),
    _only(when("type", "choice"), _CHOICES),
    _select("step", "Step", menus.items_of("steps"), "Its place in the order of play."),
    ItemField("internal", "It is a working value, which only rules use", InputKind.CHECKBOX),
    _condition("only_if", "It arises only if"),
    _only(when("only_if"), _sentence("not_applicable", "What to say when it does not")),
    _value("otherwise.then", "Where no rule speaks, it is", menus.own_type),
    _sentence("otherwise.because", "Because"),
    _names("otherwise.cites", "Rulings", menus.rulings),
    EntryList(
        "consequences",
        "consequence",
        "A sentence about this finding, which is added to every answer that it bears on.",
        [
            _sentence("say", "say"),
            _condition("when", "when"),
            ItemField("aside", "it is an aside, which leaves a yes a yes", InputKind.CHECKBOX),
        ],
        is_rare=True,
    ),
    _aliases("The API answers to these too."),
]

_EFFECT_KIND_FIELDS = [
    ItemField("label", "Label", help_text="What the ability form’s menu says."),
    _select("type", "Type", fixed(menus.EFFECT_TYPES)),
    ItemField(
        "says",
        "Players see",
        help_text="A sentence with {ability} in it, and {amount} unless the type is yes or no.",
    ),
    _select("on", "Whose abilities count", fixed(_SIDES), "Blank means the charger’s."),
    _only(
        when("type", "number", "distance"),
        _select("combine", "Several amounts give", fixed(_COMBININGS), "Blank means their sum."),
    ),
    _names("cites", "Rulings", menus.rulings, "Cited beside each ability’s own."),
]

_STAT_FIELDS = [
    ItemField("label", "Label"),
    _names("charger", "Facts that a charger’s fills in", menus.facts),
    _names("target", "Facts that a target’s fills in", menus.facts),
]

_STEP_FIELDS = [
    ItemField("label", "Label", help_text="A stage in the order of play, such as: Roll."),
    ItemField("who", "Who acts"),
    ItemField("about", "What it is about"),
    replace(
        _select(
            "before", "Move it in front of", menus.other_steps, "Otherwise a new step is last."
        ),
        is_stored=False,
    ),
]

_LANE_FIELDS: list[ItemField | EntryList] = [
    ItemField("mover", "The moving base is called"),
    ItemField("target", "The other base is called"),
    _distance("gap", "The gap between them"),
    _distance("moved", "How far it goes"),
    _distance("reach", "How far it reaches from there"),
    EntryList(
        "marks",
        "mark",
        "Something along the way.",
        [
            _sentence("label", "label"),
            _select("kind", "drawn as", fixed(_MARKS)),
            _distance("at", "starts at"),
            _distance("length", "length"),
            _condition("when", "only if"),
        ],
    ),
]


def _charts_a_chance(entered: Entered) -> bool:
    return menus.type_of_chart(entered).type == "chance"


_QUESTION_FIELDS: list[ItemField | EntryList] = [
    ItemField("title", "Title", help_text="As a player would ask it."),
    ItemField("about", "What it covers"),
    _select("answer", "The finding that answers it", menus.public_findings),
    _names("findings", "Other findings", menus.public_findings),
    _names("odds", "Findings shown as odds", menus.public_findings),
    _names("facts", "Facts always in view", menus.facts, "Two or three fit on a phone."),
    _situation("opens_with", "It opens with"),
    _select("lane", "Lane", menus.items_of("lanes"), "A diagram of the move."),
    EntryList(
        "headlines",
        "headline",
        "The answer in one sentence. The first whose condition holds is used.",
        [
            _sentence("say", "say"),
            replace(_condition("when", "when"), subjects=menus.questions_findings),
            _select("tone", "tone", fixed(_TONES)),
        ],
    ),
    EntryList(
        "charts",
        "chart",
        "A bar for each result of some dice or a roll, or a chance for each value of a number.",
        [
            ItemField("title", "title"),
            _select(
                "by", "a bar for each", menus.numeric_facts, "Blank means each result of dice."
            ),
            _value("shows", "shows", menus.type_of_chart),
            ItemField("from", "from", is_shown=_charts_a_chance),
            ItemField("to", "to", is_shown=_charts_a_chance),
            _condition("when", "only if"),
        ],
    ),
    _rare(_names("featured", "Circumstances offered first", menus.circumstances)),
    _rare(_situation("premise", "It takes for granted")),
    ItemField(
        "scope", "What it cannot see", help_text="Blank means what the rulebook says.", is_rare=True
    ),
    _aliases("Links and widgets that use these go on working."),
]

_EXAMPLE_FIELDS = [
    _situation("given", "The situation"),
    ItemField(
        "expect",
        "It must give",
        InputKind.PAIRS,
        subjects=lambda entered: entered.subjects.findings,
    ),
    ItemField(
        "as_of", "As of", help_text="A day such as 2021-06-01. Blank means today.", is_rare=True
    ),
    ItemField(
        "needs",
        "These must ask for facts",
        InputKind.YAML,
        "As finding: [fact, fact].",
        words="names",
        is_rare=True,
    ),
    _rare(_names("not_applicable", "These must not arise", menus.findings)),
    _rare(_names("not_covered", "These must be not covered", menus.findings)),
    _rare(_names("disputed", "These must be disputed", menus.findings)),
]

ITEM_FIELDS: dict[str, Sequence[ItemField | EntryList]] = {
    "rules": _RULE_FIELDS,
    "facts": _FACT_FIELDS,
    "circumstances": _CIRCUMSTANCE_FIELDS,
    "findings": _FINDING_FIELDS,
    "effects": _EFFECT_KIND_FIELDS,
    "stats": _STAT_FIELDS,
    "steps": _STEP_FIELDS,
    "lanes": _LANE_FIELDS,
    "questions": _QUESTION_FIELDS,
    "examples": _EXAMPLE_FIELDS,
}
