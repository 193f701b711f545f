"""The fields with which a moderator writes a ruling in the form of an ability or a rule."""

from django import forms

from resolver.rulebook import Authority
from wiki.articles.models import Game
from wiki.drafts.new_rulings import NewRuling

NEW_RULING_FIELDS = ("ruling_text", "ruling_source", "ruling_authority", "ruling_url")


class NewRulingFields(forms.Form):
    ruling_text = forms.CharField(
        label="Or write a ruling",
        help_text="What was ruled, in your own words. It is public as soon as you save.",
        widget=forms.Textarea({"rows": 3, "placeholder": " "}),
        max_length=5_000,
        required=False,
    )
    ruling_source = forms.CharField(
        label="Its source", help_text="Where it was read.", max_length=2000, required=False
    )
    ruling_authority = forms.ChoiceField(
        label="Its authority", initial=Authority.COMMUNITY.value, required=False
    )
    ruling_url = forms.RegexField(
        r"^https?://\S+\Z",
        label="Link to the source",
        max_length=500,
        strip=True,
        required=False,
        error_messages={"invalid": "A link starts with https:// and has no spaces."},
    )

    def offer_new_ruling(self, game: Game, *, is_allowed: bool) -> None:
        """Fills in the game's authorities, or else takes the fields away."""
        if not is_allowed:
            for name in NEW_RULING_FIELDS:
                del self.fields[name]
            return
        field = self.fields["ruling_authority"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = authority_choices(game)

    def check_new_ruling(self) -> bool:
        """Refuses a ruling that is half written. Returns whether any of one is."""
        data = self.cleaned_data
        has_text = bool(data.get("ruling_text"))
        has_source = bool(data.get("ruling_source") or data.get("ruling_url"))
        if has_text and not data.get("ruling_source"):
            self.add_error("ruling_source", "Say where the ruling was read.")
        elif has_source and not has_text:
            self.add_error("ruling_text", "Write the ruling, or else empty its source and link.")
        return has_text or has_source

    def build_new_ruling(self, title: str) -> NewRuling | None:
        data = self.cleaned_data
        if not data.get("ruling_text"):
            return None
        return NewRuling(
            title=title,
            text=data["ruling_text"],
            source=data["ruling_source"],
            authority=Authority(data["ruling_authority"] or Authority.COMMUNITY),
            source_url=data["ruling_url"],
        )


def authority_choices(game: Game) -> list[tuple[str, str]]:
    return [(each.value, game.authority_label(each)) for each in Authority]
