"""What is shown beside a rule while it is written: what it changes, and what it disagrees with."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from resolver.authoring.plain_english import rule_text
from resolver.authoring.rule_trials import Clash, try_rule
from resolver.rulebook import Rule, Rulebook
from resolver.situations.read import Situation
from wiki.articles.models import Game
from wiki.clock import today
from wiki.drafts.ability_names import marker_warnings
from wiki.drafts.checking import check_draft, item_with_problem
from wiki.drafts.documents import ItemKey
from wiki.drafts.forms.vocabulary import group_label
from wiki.drafts.items import ItemEdit, apply_edit
from wiki.drafts.naming import without_placeholders
from wiki.drafts.operations import DraftError
from wiki.drafts.presenting.situations import ShownSituation, show_situation
from wiki.rulebooks.compiled import find_rulebook
from wiki.rulebooks.models import Draft
from wiki.widgets.verdict.findings import outcome_text


class ShownChange(NamedTuple):
    """A situation, and how the rule's finding comes out. `before` is blank if it is new."""

    situation: ShownSituation
    label: str
    before: str
    after: str


class ShownClash(NamedTuple):
    """A rule that this one disagrees with. `group` is blank unless it can be overridden whole.

    `also_beaten` has the sentences of the disagreeing rules that winning over it would beat too.
    """

    id: str
    because: str
    text: str
    situation: ShownSituation
    group: str
    group_label: str
    also_beaten: list[str]


@dataclass(frozen=True)
class RuleCheck:
    """`problems` are the errors that kept the rule from being tried."""

    warnings: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    read_back: str = ""
    change: ShownChange | None = None
    fires_in: ShownSituation | None = None
    clashes: list[ShownClash] = field(default_factory=list)

    @property
    def notices(self) -> list[str]:
        return self.warnings + self.problems


def check_rule(draft: Draft, edit: ItemEdit) -> RuleCheck:
    """Tries a rule as its form has it, even if it has no sentence or no ruling yet."""
    warnings = marker_warnings(draft.data, edit.abilities)
    item = dict(edit.item)
    item.setdefault("because", "This rule.")
    item.setdefault("cites", _any_lasting_ruling(draft.game))
    try:
        document = apply_edit(draft.data, replace(edit, item=item))
    except DraftError as error:
        return RuleCheck(warnings, [str(error)])

    rulebook, problems = check_draft(draft, document)
    if rulebook is None:
        here = ItemKey("rules", edit.name)
        own = [each.message for each in problems if item_with_problem(document, each) == here]
        return RuleCheck(warnings, own or [f"The draft has an error: {problems[0].message}"])

    published = find_rulebook(draft.game)
    rule = rulebook.rules[edit.name]
    day = rulebook.last_change_day(today())
    trial = try_rule(published.rulebook if published else None, rulebook, rule.id, day)
    if not trial.is_complete:
        warnings.append("It was too much work to try in full here. The review tries harder.")
    is_saved = document == draft.data

    def show(situation: Situation) -> ShownSituation:
        shown = show_situation(draft, rulebook, rule.finding, situation, day)
        # The link opens the draft as it is saved.
        return shown if is_saved else shown._replace(url="")

    change = None
    if trial.change:
        before = outcome_text(trial.change.before) if trial.change.before else ""
        label = rulebook.findings[rule.finding].label
        after = outcome_text(trial.change.after)
        change = ShownChange(show(trial.change.situation), label, before, after)
    return RuleCheck(
        warnings=warnings,
        read_back=rule_text(rule, rulebook),
        change=change,
        fires_in=None if trial.fires_in is None else show(trial.fires_in),
        clashes=[
            _show_clash(rule, clash.other, rulebook, show(clash.situation), trial.clashes)
            for clash in _worth_asking(rule, trial.clashes)
        ],
    )


def _any_lasting_ruling(game: Game) -> list[str]:
    lasting = game.rulings.live().filter(
        in_force_from=None, in_force_until=None, superseded_by=None
    )
    return list(lasting.values_list("key", flat=True)[:1])


def _worth_asking(rule: Rule, clashes: tuple[Clash, ...]) -> list[Clash]:
    """Leaves out the clashes that an answer about another may settle. They are asked next."""
    clashing_ids = {clash.other.id for clash in clashes}
    by_question: dict[str, Clash] = {}
    for clash in clashes:
        if clash.other.beaten_by.isdisjoint(clashing_ids):
            by_question.setdefault(_whole_group(rule, clash.other) or clash.other.id, clash)
    return list(by_question.values())


def _whole_group(rule: Rule, other: Rule) -> str:
    return "" if other.group == rule.group else other.group


def _show_clash(
    rule: Rule,
    other: Rule,
    rulebook: Rulebook,
    situation: ShownSituation,
    clashes: tuple[Clash, ...],
) -> ShownClash:
    group = _whole_group(rule, other)
    because = without_placeholders(other.because.source)
    text = rule_text(other, rulebook)
    beaten = [each.other for each in clashes if other.id in each.other.beaten_by]
    also_beaten = [without_placeholders(each.because.source) for each in beaten]
    return ShownClash(other.id, because, text, situation, group, group_label(group), also_beaten)
