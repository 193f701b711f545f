import unicodedata
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.test import Client

from tests.support.site import PASSWORD, signed_in
from wiki.accounts.models import EmailState, Role, User

pytestmark = pytest.mark.django_db

SPELLINGS = [
    ("Émile", "émile"),
    ("Émile", unicodedata.normalize("NFD", "ÉMILE")),
    ("Strauß", "STRAUSS"),
    ("Οδυσσεύς", "ΟΔΥΣΣΕΎΣ"),
    ("ilker", "İlker"),
    ("ada", "Ａｄａ"),
]


def who_signs_in(name, password=PASSWORD):
    response = Client().post("/sign-in", {"username": name, "password": password})
    return response.wsgi_request.user.get_username()


def sign_up(name):
    form = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
    return Client().post("/sign-up", form)


@pytest.mark.parametrize(("name", "typed"), SPELLINGS)
def test_a_name_is_the_same_in_any_case_and_unicode_form(name, typed, moderator):
    user = signed_in(name, Role.CONTRIBUTOR).user
    assert who_signs_in(typed) == name
    assert sign_up(typed).context["form"].errors == {"username": ["That name is taken."]}
    assert list(moderator.get("/people", {"q": typed}).context["page"]) == [user]


def test_an_accent_makes_another_name_and_may_be_typed_as_a_separate_mark():
    sign_up("Emile")
    sign_up(unicodedata.normalize("NFD", "Émile"))
    assert [who_signs_in(name) for name in ("emile", "émile")] == ["Emile", "Émile"]


@pytest.mark.parametrize("exists", [True, False])
def test_every_spelling_counts_towards_one_lock_out(exists, client):
    if exists:
        signed_in("Émile", Role.CONTRIBUTOR)
    for name in ("émile", "Émile", "ÉMILE", "e\u0301mile", "éMile"):
        who_signs_in(name, "wrong")
    assert client.post("/sign-in", {"username": "Émile", "password": PASSWORD}).status_code == 429


def test_old_namesakes_each_sign_in_and_have_a_lock_out_each():
    for name in ("Émile", "émile"):
        signed_in(name, Role.CONTRIBUTOR)
    for _ in range(5):
        assert who_signs_in("émile") == "émile"
        who_signs_in("Émile", "wrong")
    assert who_signs_in("Émile") == ""


def test_the_migration_keys_old_names_and_marks_old_addresses():
    signed_in("Émile", Role.CONTRIBUTOR, email="player@example.org")
    signed_in("émile", Role.CONTRIBUTOR)
    User.objects.update(name_key="")
    migration = import_module("wiki.accounts.migrations.0004_fill_name_keys_and_email_states")
    migration.fill(apps, SimpleNamespace(connection=connection))
    assert [who_signs_in(name) for name in ("Émile", "émile")] == ["Émile", "émile"]
    states = [user.email_state for user in User.objects.order_by("pk")]
    assert states == [EmailState.INHERITED, EmailState.UNCONFIRMED]
