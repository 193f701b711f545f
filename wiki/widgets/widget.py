"""A finished widget: the frozen parts that its templates show."""

from dataclasses import dataclass, field

from resolver.rulebook import DatedRulebook, Question
from resolver.situations.url import QueryPairs
from wiki.widgets.context import DraftLinks
from wiki.widgets.form.controls import control_id
from wiki.widgets.form.errors import FormErrors
from wiki.widgets.form.fields import Form
from wiki.widgets.form.state import WidgetState, write_embed
from wiki.widgets.permalinks import Permalinks
from wiki.widgets.picking.pickers import Pickers
from wiki.widgets.table.editor import TableEditor
from wiki.widgets.verdict.details import Details
from wiki.widgets.verdict.present import PresentedVerdict


@dataclass(frozen=True)
class Widget:
    """One question, with its form and its verdict."""

    id: str
    # The question's own page, which also answers htmx.
    url: str
    left_out_url: str
    army_url: str
    game_slug: str
    game_name: str
    question: Question
    dated: DatedRulebook
    newest_number: int
    # What was typed, after any button has done its work.
    state: WidgetState
    form: Form
    pickers: Pickers
    errors: FormErrors
    # None unless a table has been laid out.
    table_editor: TableEditor | None
    # None while anything typed is refused: no verdict is better than a guessed one.
    verdict: PresentedVerdict | None
    details: Details
    # None if there is no verdict, or if the rules are a draft's.
    permalinks: Permalinks | None
    # Facts that were typed, and that the rules no longer use.
    retired_facts: list[str]
    # The digests of the example's numbers that are still in the form, beside a picked model.
    leftovers: list[str]
    draft: DraftLinks | None
    # In an article: whether the state came from the URL rather than from the embed.
    is_from_url: bool = False
    # In an article: whether it is as its embed has it. What only its use calls for is left out.
    is_untouched: bool = False
    # In an article: the other widgets' states, to be sent along in hidden fields.
    neighbours: QueryPairs = field(default_factory=list)

    @property
    def anchor(self) -> str:
        """The form's HTML id, with which the ids of its parts begin."""
        return control_id(self.id, "")

    @property
    def summary(self) -> str:
        """The headline, with the warnings that must not be parted from it."""
        if self.verdict is None:
            return ""
        sentences = [self.verdict.headline]
        if self.permalinks and self.permalinks.todays_answer:
            sentences.append(f"Today’s answer differs: {self.permalinks.todays_answer}")
        if self.verdict.outdated:
            sentences.append("A ruling behind this has changed, so it may be out of date.")
        if self.verdict.unconfirmed:
            sentences.append("This rests on an unconfirmed ruling.")
        return " ".join(sentences)

    @property
    def leftover_labels(self) -> list[str]:
        facts = self.dated.rulebook.facts
        return [facts[digest.partition(":")[0]].label for digest in self.leftovers]

    @property
    def snippet(self) -> str:
        """The embed that would show this widget, as it stands, in an article."""
        return write_embed(self.question.id, self.state)

    @property
    def hidden_fields(self) -> QueryPairs:
        """What the form sends back that no control holds."""
        pairs = self.form.hidden_fields + self.pickers.hidden_fields
        if self.state.rulebook:
            pairs.append(("_rulebook", self.state.rulebook))
        if self.state.example:
            pairs.append(("_example", self.state.example))
        if self.leftovers:
            pairs.append(("_leftovers", " ".join(self.leftovers)))
        return pairs
