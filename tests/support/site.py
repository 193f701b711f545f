"""Helpers for tests that make requests."""

import re
from html import unescape
from io import BytesIO

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils.html import strip_tags
from PIL import Image

from wiki.accounts.models import User
from wiki.articles.models import Article

PASSWORD = "a-long-test-password"
WARMACHINE = "/games/warmachine-mk3"


def words(response):
    """What a page says, with no markup."""
    return " ".join(unescape(strip_tags(response.text)).split())


def tag_value(response, pattern):
    return re.search(pattern, response.text)[1]


def signed_in(name, role, **more):
    client = Client()
    client.user = User(username=name, role=role, **more)
    client.user.set_password(PASSWORD)
    client.user.save()
    client.force_login(client.user, backend="django.contrib.auth.backends.ModelBackend")
    return client


def article(title):
    return Article.objects.with_text().get(game__slug="warmachine-mk3", title=title)


def write(client, title, body, game=WARMACHINE, **more):
    """A new guide. Returns the address that the editor is sent on to."""
    return client.post(f"{game}/new", {"title": title, "kind": "guide", "body": body, **more}).url


def edit(client, title, body, base=None, **more):
    found = article(title)
    form = {**found.current.details, "body": body, "base": base or found.current.number, **more}
    return client.post(f"{found.url('article')}/edit", form)


def search(client, text, **more):
    reply = client.get("/api/v1/search", {"q": text, **more}).json()
    return [item["url"].rpartition("/")[2] for item in reply["items"]]


def image_file(name="diagram.png", format="PNG", size=(8, 6), mode="RGB", **more):
    output = BytesIO()
    Image.new(mode, size).save(output, format, **more)
    return SimpleUploadedFile(name, output.getvalue())
