import unicodedata
from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.forms import BaseUserCreationForm

from wiki.accounts.models import Site, User
from wiki.articles.limits import ArticleError
from wiki.articles.markup.html import site_html
from wiki.articles.markup.syntax import parse
from wiki.text.words import folded


class NewUserForm(BaseUserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username"]


class SignUpForm(NewUserForm):
    class Meta:
        model = User
        fields = ["username", "email"]
        help_texts = {
            "email": "Optional, and never shown. It is for password resets and watchlists."
        }

    def __init__(self, site: Site, data: Any) -> None:
        super().__init__(data)
        self.site = site
        if site.question:
            self.fields["answer"] = forms.CharField(label=site.question, label_suffix="")

    def clean_username(self) -> str:
        """Letters that look alike would let one person pass for another."""
        name: str = self.cleaned_data["username"]
        scripts = {unicodedata.name(c, "").partition(" ")[0] for c in name}
        if len(scripts & {"LATIN", "CYRILLIC", "GREEK"}) > 1:
            raise forms.ValidationError("A name cannot mix Latin, Cyrillic and Greek letters.")
        return name

    def clean_answer(self) -> str:
        def plain(text: str) -> str:
            return "".join(folded(text).split())

        answer: str = self.cleaned_data["answer"]
        if plain(answer) not in map(plain, self.site.answers.splitlines()):
            raise forms.ValidationError("That is not the answer.")
        return answer


class AccountForm(forms.ModelForm):  # type: ignore[type-arg]
    """A new address could reset the password, so changing it takes the password."""

    password_now = forms.CharField(
        label="Your password",
        help_text="Needed to change the address.",
        widget=forms.PasswordInput,
        required=False,
        strip=False,
    )

    class Meta:
        model = User
        fields = ["email", "wants_mail"]

    def clean_password_now(self) -> str:
        if "email" in self.changed_data and not self.instance.check_password(
            self.cleaned_data["password_now"]
        ):
            raise forms.ValidationError("Type your password to change the address.")
        return ""


class RoleForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["role", "has_every_game", "games"]
        labels = {"has_every_game": "As a moderator, has every game", "games": "Or only these"}
        widgets = {"games": forms.CheckboxSelectMultiple}


class SiteForm(forms.ModelForm):  # type: ignore[type-arg]
    licence_url = forms.URLField(
        label="Link to the licence", max_length=500, required=False, assume_scheme="https"
    )

    class Meta:
        model = Site
        fields = [
            "name",
            "home_heading",
            "home_text",
            "licence",
            "licence_url",
            "is_open",
            "question",
            "answers",
        ]
        widgets = {"home_text": forms.Textarea({"rows": 5}), "answers": forms.Textarea({"rows": 3})}

    def clean_home_text(self) -> str:
        text: str = self.cleaned_data["home_text"]
        try:
            site_html(parse(text, settings.ARTICLE_LIMITS))
        except ArticleError as error:
            raise forms.ValidationError(str(error)) from None
        return text

    def clean_answers(self) -> str:
        answers: str = self.cleaned_data["answers"]
        if self.cleaned_data.get("question") and not answers:
            raise forms.ValidationError("A question needs at least one answer.")
        return answers
