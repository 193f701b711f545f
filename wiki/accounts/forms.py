"""Forms for accounts, roles and the site's settings."""

import unicodedata
from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.forms import AuthenticationForm, BaseUserCreationForm, UsernameField

from wiki.accounts.models import Site, User
from wiki.articles.limits import ArticleError
from wiki.articles.markup.html import site_html
from wiki.articles.markup.outline import check_typed_size
from wiki.articles.markup.syntax import parse
from wiki.text.folding import fold

_LOOKALIKE_SCRIPTS = {"LATIN", "CYRILLIC", "GREEK"}


class SignInForm(AuthenticationForm):
    """Django's sign-in form, whose own error says that a name's case may count."""

    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "The name or the password is wrong. Capitals count in the password.",
    }


class NewNameForm(forms.ModelForm):  # type: ignore[type-arg]
    """The name of a new account."""

    class Meta:
        model = User
        fields = ["username"]
        field_classes = {"username": UsernameField}

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        if User.objects.named(name).exists():
            raise forms.ValidationError("That name is taken.")
        return name


class NewUserForm(NewNameForm, BaseUserCreationForm):  # type: ignore[type-arg]
    """A name and a password, for an account that the site's operator creates."""


class SignUpForm(NewUserForm):
    """The public sign-up form, which also asks the site's sign-up question if it has one."""

    class Meta(NewNameForm.Meta):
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
        """Refuses a mix of alphabets that look alike, which would let a person pass for another."""
        name = super().clean_username()
        scripts = {_script_of(character) for character in name}
        if len(scripts & _LOOKALIKE_SCRIPTS) > 1:
            raise forms.ValidationError("A name cannot mix Latin, Cyrillic and Greek letters.")
        return name

    def clean_answer(self) -> str:
        answer: str = self.cleaned_data["answer"]
        accepted = {_normalise_answer(line) for line in self.site.answers.splitlines()}
        if _normalise_answer(answer) not in accepted:
            raise forms.ValidationError("That is not the answer.")
        return answer


def _script_of(character: str) -> str:
    """The first word of a character's Unicode name, as in "GREEK SMALL LETTER OMICRON"."""
    return unicodedata.name(character, "").partition(" ")[0]


def _normalise_answer(text: str) -> str:
    """The text without its case, accents or spaces."""
    return "".join(fold(text).split())


class ResetForm(forms.Form):
    """Asks whose password link to mail."""

    who = forms.CharField(label="Your name or mail address", max_length=254)


class AccountForm(forms.ModelForm):  # type: ignore[type-arg]
    """A person's mail settings.

    Changing the address takes the password, since a new address could be used to reset it.
    """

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

    def __init__(self, data: Any, instance: User) -> None:
        super().__init__(data, instance=instance)
        if not settings.SENDS_MAIL:
            del self.fields["wants_mail"]

    def clean_password_now(self) -> str:
        password = self.cleaned_data["password_now"]
        if "email" in self.changed_data and not self.instance.check_password(password):
            raise forms.ValidationError("Type your password to change the address.")
        return ""


class RoleForm(forms.ModelForm):  # type: ignore[type-arg]
    """A person's role and, for a moderator, their games."""

    class Meta:
        model = User
        fields = ["role", "has_every_game", "games"]
        labels = {"has_every_game": "As a moderator, has every game", "games": "Or only these"}
        widgets = {"games": forms.CheckboxSelectMultiple}


class SiteForm(forms.ModelForm):  # type: ignore[type-arg]
    """The site's settings."""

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
            "shows_catalogue_text",
        ]
        widgets = {"home_text": forms.Textarea({"rows": 5}), "answers": forms.Textarea({"rows": 3})}

    def clean_home_text(self) -> str:
        """Renders the text once, to refuse what the home page could not show."""
        text: str = self.cleaned_data["home_text"]
        try:
            check_typed_size(text, "", settings.ARTICLE_LIMITS)
            site_html(parse(text, settings.ARTICLE_LIMITS))
        except ArticleError as error:
            raise forms.ValidationError(str(error)) from None
        return text

    def clean_answers(self) -> str:
        answers: str = self.cleaned_data["answers"]
        if self.cleaned_data.get("question") and not answers:
            raise forms.ValidationError("A question needs at least one answer.")
        return answers
