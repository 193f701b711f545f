"""The questions that a new game's moderator is asked about its charge."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.conf import settings

from resolver.rulebook import Authority
from resolver.typed_input import TypedInputError, parse_number
from resolver.values import Number
from wiki.articles.models import Game
from wiki.drafts.forms.new_rulings import authority_choices
from wiki.drafts.new_rulings import NewRuling
from wiki.drafts.wizard.answers import (
    FAILURE_WORDS,
    ChargeAnswers,
    ChargeDice,
    Failure,
    Keeping,
    Reroll,
)

_MOST_FORBIDDEN = 20
_LONGEST_LABEL = 80
_NO_SOURCE = "No source has been given yet."
_IMPOSSIBLE_FAILURES = {(Failure.ONLY_THE_ROLL, "move"), (Failure.ONLY_ITS_MOVE, "dice")}


class _Inches(forms.CharField):
    """A number as players write it, such as 2 1/2 or 3″."""

    def __init__(self, *, least: Number = 0, most: Number = 100, **options: Any) -> None:
        super().__init__(**options)
        self.least = least
        self.most = most

    def clean(self, value: Any) -> Any:
        text = super().clean(value)
        if not text:
            return None
        try:
            number = parse_number(text, settings.RESOLVER_LIMITS, distance=True)
        except TypedInputError as error:
            raise forms.ValidationError(str(error)) from None
        if not self.least <= number <= self.most:
            raise forms.ValidationError(f"This must be from {self.least} to {self.most}.")
        return number


def _label(text: str) -> str:
    if "{" in text or "}" in text:
        raise forms.ValidationError("Leave out the curly brackets.")
    if len(text) > _LONGEST_LABEL:
        raise forms.ValidationError(f"Keep it to {_LONGEST_LABEL} characters.")
    return " ".join(text.split())


class ChargeForm(forms.Form):
    """A question is asked only where the earlier answers call for it."""

    distance = forms.ChoiceField(
        label="How far does a charger go?",
        choices=[
            ("move", "A fixed move"),
            ("dice", "What it rolls"),
            ("both", "Its move, plus what it rolls"),
        ],
        widget=forms.RadioSelect,
    )
    move_label = forms.CharField(label="What is a model’s move called?", initial="Move")
    move_times = _Inches(label="How many times its move?", initial="1", most=10)
    dice_count = forms.IntegerField(label="How many dice?", initial=2, min_value=1, max_value=6)
    dice_sides = forms.IntegerField(
        label="With how many sides?", initial=6, min_value=2, max_value=20
    )
    keeping = forms.ChoiceField(
        label="Which of them count?",
        choices=[("all", "All"), ("highest", "The highest"), ("lowest", "The lowest")],
        initial="all",
    )
    kept = forms.IntegerField(label="How many of them count?", initial=1, min_value=1)
    bonus = _Inches(label="Inches that every charge adds", required=False)
    own_reach = forms.BooleanField(label="Each model has a reach of its own", required=False)
    reach = _Inches(
        label="How near to the target must it end?", help_text="In inches. 0 means touching."
    )
    furthest = _Inches(
        label="How far away may the target be, at most?",
        help_text="Leave it blank if a charge may be tried at any distance.",
        required=False,
    )
    forbidden = forms.CharField(
        label="What forbids a charge?",
        help_text="One to a line, as a player would tick it: Ran this turn.",
        widget=forms.Textarea({"rows": 3}),
        required=False,
    )
    rerolls = forms.ChoiceField(
        label="Can a failed roll be re-rolled?",
        choices=[
            ("", "Never"),
            ("all", "Yes, all the dice"),
            ("one", "Yes, one die"),
            ("all one", "Some re-roll all the dice, and some one die"),
        ],
        required=False,
    )
    always_rerolls = forms.BooleanField(label="Every charger has that re-roll", required=False)
    failure = forms.ChoiceField(label="What does a charger that falls short do?", required=False)
    source = forms.CharField(
        label="Where is this written?",
        help_text="A book and its page. Without a source, the rulings are marked unconfirmed.",
        max_length=2000,
        required=False,
    )
    authority = forms.ChoiceField(label="Its authority", initial=Authority.RULEBOOK.value)

    def __init__(self, game: Game, posted: dict[str, Any] | None, *, is_finished: bool) -> None:
        """A form that is not finished is shown again with what was posted, and is not checked."""
        answers = {name: field.initial for name, field in self.base_fields.items()} | (posted or {})
        super().__init__(answers if is_finished else None, initial=answers, auto_id="charge--%s")
        for name in _not_asked(answers):
            del self.fields[name]
        self._offer("authority", authority_choices(game))
        self._offer("failure", _failure_choices(answers["distance"]))

    def _offer(self, name: str, choices: list[tuple[str, str]]) -> None:
        field = self.fields.get(name)
        if isinstance(field, forms.ChoiceField):
            field.choices = choices

    def clean_move_label(self) -> str:
        return _label(self.cleaned_data["move_label"])

    def clean_forbidden(self) -> tuple[str, ...]:
        lines = [_label(line) for line in self.cleaned_data["forbidden"].splitlines()]
        labels = tuple(dict.fromkeys(filter(None, lines)))
        if len(labels) > _MOST_FORBIDDEN:
            raise forms.ValidationError(f"Give at most {_MOST_FORBIDDEN} here, and add more later.")
        return labels

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if "kept" in data and "dice_count" in data and data["kept"] >= data["dice_count"]:
            self.add_error("kept", "This must be fewer than the dice that are rolled.")
        return data

    def build_answers(self) -> ChargeAnswers:
        data = self.cleaned_data
        dice = None
        if "dice_count" in data:
            kept = data.get("kept", data["dice_count"])
            dice = ChargeDice(
                data["dice_count"], data["dice_sides"], Keeping(data["keeping"]), kept
            )
        return ChargeAnswers(
            move_label=data.get("move_label", ""),
            move_times=data.get("move_times", 1),
            bonus=data["bonus"] or 0,
            dice=dice,
            reach=data.get("reach"),
            furthest=data["furthest"],
            forbidden=data["forbidden"],
            rerolls=tuple(map(Reroll, data.get("rerolls", "").split())),
            always_rerolls=data.get("always_rerolls", False),
            failure=Failure(data["failure"]),
        )

    def build_source(self) -> NewRuling:
        """A ruling with no words yet, which has the source and the authority that were given."""
        data = self.cleaned_data
        if not data["source"]:
            return NewRuling("", "", _NO_SOURCE, Authority.UNCONFIRMED)
        return NewRuling("", "", data["source"], Authority(data["authority"]))


def _not_asked(answers: dict[str, Any]) -> Iterator[str]:
    has_dice = answers["distance"] in ("dice", "both")
    if answers["distance"] not in ("move", "both"):
        yield from ("move_label", "move_times")
    if not has_dice:
        yield from ("dice_count", "dice_sides", "keeping", "rerolls")
    if not has_dice or answers["keeping"] == Keeping.ALL:
        yield "kept"
    if not has_dice or answers["rerolls"] not in list(Reroll):
        yield "always_rerolls"
    if answers["own_reach"]:
        yield "reach"


def _failure_choices(distance: str | None) -> list[tuple[str, str]]:
    choices = [(Failure.UNSAID.value, "Leave that out")]
    for failure, words in FAILURE_WORDS.items():
        is_impossible = (failure, distance) in _IMPOSSIBLE_FAILURES
        if not is_impossible:
            choices.append((failure.value, f"It {words}"))
    return choices
