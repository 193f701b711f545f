from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import Image

from tests.support.site import WARMACHINE, article, edit, image_file, words, write
from wiki.accounts.models import User
from wiki.articles.models import Article

CRA = f"{WARMACHINE}/articles/assault-cra"


def revisions():
    return Article.objects.get(slug="assault-cra").revisions


def test_each_save_is_a_revision_and_its_host_is_fresh(moderator, client):
    response = moderator.post(f"{CRA}/edit", {"body": "New\r\ntext.", "base": 1, "summary": "Why"})
    assert response.url == CRA
    assert revisions().first().body == "New\ntext."
    assert "New text." in words(client.get(f"{WARMACHINE}/articles/assault"))
    assert "moderator · Why" in words(client.get(f"{CRA}/history"))
    assert "New text." not in words(client.get(f"{CRA}/revisions/1"))


def test_a_conflict_shows_both_texts_and_saves_neither_over_the_other(moderator):
    moderator.post(f"{CRA}/edit", {"body": "Theirs.", "base": 1})
    response = moderator.post(f"{CRA}/edit", {"body": "Mine.", "base": 1})
    assert response.status_code == 409
    assert "Theirs." in response.text
    assert "Mine." in response.text
    assert revisions().count() == 2


def test_text_comes_back_when_it_is_refused(moderator, client):
    too_long = moderator.post(f"{CRA}/edit", {"body": "Keep me. " * 30_000, "base": 1})
    signed_out = client.post(f"{CRA}/edit", {"body": "Keep me.", "base": 1})
    assert "at most 200 KB" in too_long.text
    assert signed_out.status_code == 403
    assert all("Keep me." in response.text for response in (too_long, signed_out))
    assert revisions().count() == 1


@pytest.mark.parametrize("url", [f"{CRA}/edit", f"{WARMACHINE}/new"])
def test_someone_signed_out_or_blocked_mid_edit_gets_the_editor_back(trusted, client, url):
    User.objects.update(is_blocked=True)
    fields = {"title": "New", "kind": "guide", "base": 1, "body": "Keep me.", "summary": "Mine"}
    for visitor, cause in [(client, "you are not signed in"), (trusted, "account is blocked")]:
        response = visitor.post(url, fields)
        form = response.context["form"]
        assert response.status_code == 403
        assert cause in response.text
        assert (form["body"].value(), form["summary"].value()) == ("Keep me.", "Mine")


def test_the_preview_has_widgets_and_needs_a_sign_in(moderator, client):
    content = {"content": "{{resolver charge spd=6 melee_range=1 gap=11}}"}
    assert "The charge fails." in moderator.post(f"{WARMACHINE}/preview", content).text
    assert client.post(f"{WARMACHINE}/preview", content).status_code == 403
    assert client.post("/markdownx/upload/").status_code == 404


@pytest.mark.parametrize(
    "title", ["101", "Überwacht", "灰の道", 'FAQ: 2" & 3" moves?', "v1.2", "Edit", "?!", "a/b"]
)
def test_any_title_can_be_written_and_linked(moderator, title):
    new = f"{WARMACHINE}/new"
    url = moderator.post(new, {"title": title, "kind": "guide", "body": "Found."}).url
    assert f"{title} Found." in words(moderator.get(url))
    assert (
        f'href="{url}"' in moderator.post(f"{WARMACHINE}/preview", {"content": f"[[{title}]]"}).text
    )
    again = moderator.post(new, {"title": title.lower(), "kind": "guide", "body": "Twice."})
    assert "already has an article" in again.text


SECTIONS = (
    "Intro.\n\n## One\n\nFirst.\n\n```\n## Code\n```\n\n### Under\n\nDeep.\n\n## Two\n\nSecond."
)


def test_edits_to_neighbouring_lines_merge(moderator, trusted):
    write(moderator, "Page", "a\nb\nc")
    edit(moderator, "Page", "A\nb\nc", lead="Theirs")
    edit(trusted, "Page", "a\nB\nc\nd", base=1)
    assert (article("Page").body, article("Page").lead) == ("A\nB\nc\nd", "Theirs")


def test_a_conflict_keeps_what_merged_and_cannot_be_saved_with_its_markers(moderator, trusted):
    write(moderator, "Page", "a\nb\nc")
    edit(moderator, "Page", "A\nb\ntheirs")
    form = edit(trusted, "Page", "a\nB\nmine", base=1).context["form"]
    text = form["body"].value()
    assert [line for line in text.split("\n") if line[0] not in "<=>"] == [
        "A",
        "B",
        "mine",
        "theirs",
    ]
    assert "markers" in edit(trusted, "Page", text, base=form["base"].value()).text
    assert edit(trusted, "Page", "A\nB\nboth", base=form["base"].value()).status_code == 302


def test_a_section_is_edited_alone_even_after_others_have_moved_it(moderator, trusted):
    url = write(moderator, "Page", SECTIONS)
    assert moderator.get(url).text.count("edit?section=") == 3
    assert trusted.get(f"{url}/edit?section=1").context["form"]["body"].value().endswith("Deep.")
    edit(moderator, "Page", f"## New\n\n{SECTIONS}")
    edit(trusted, "Page", "## Two\r\n\r\nChanged.", base=1, section=3)
    assert article("Page").body == f"## New\n\n{SECTIONS}".replace("Second", "Changed")
    edit(trusted, "Page", "", section=3)
    assert "Deep" not in article("Page").body
    assert trusted.get(f"{url}/edit?section=9").context["form"]["body"].value().startswith("## New")


def test_text_survives_a_stale_form_a_rename_and_a_deletion(moderator):
    url, form = write(moderator, "Page", "Text."), {"body": "Keep me.", "base": 1}
    assert "Keep me." in Client(enforce_csrf_checks=True).post(f"{url}/edit", form).text
    moderator.post(f"{url}/rename", {"title": "Leaf"})
    moderator.post(f"{url}/edit", form, follow=True)
    assert article("Leaf").body == "Keep me."
    moderator.post(f"{WARMACHINE}/articles/leaf/delete")
    assert "Keep me." in moderator.post(f"{url}/edit", form).text


@pytest.mark.parametrize(
    ("what", "query", "text"),
    [
        ("link", "cra assault", "[[Assault & CRA]]"),
        ("include", "& drag", "{{include Assault & Drag}}"),
        ("cite", "combined ranged", "{{cite no-assault-cra}}"),
        ("widget", "or run", "{{resolver declare model_type=warcaster cast_spell_or_feat=yes}}"),
    ],
)
def test_the_picker_offers_text_to_insert(contributor, what, query, text):
    picks = contributor.get(f"{WARMACHINE}/picker", {"what": what, "q": query}).context["picks"]
    assert picks[0].markup == text


def upload(client, file):
    headers = {"X-Requested-With": "XMLHttpRequest"}
    return client.post(f"{WARMACHINE}/uploads", {"image": file}, headers=headers).json()


def test_an_upload_is_re_encoded_and_keeps_only_its_pixels(contributor, moderator):
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "<script>"
    photo = image_file("a [1].html", "JPEG", exif=exif, comment="<script>")
    code = upload(contributor, SimpleUploadedFile(photo.name, photo.read() + b"<script>"))[
        "image_code"
    ]
    url = code.rpartition("(")[2].rstrip(")")
    response = contributor.get(url)
    content = response.getvalue()
    assert (response["Content-Type"], response["X-Content-Type-Options"]) == (
        "image/jpeg",
        "nosniff",
    )
    assert b"script" not in content
    assert Image.open(BytesIO(content)).size == (6, 8)
    assert f'<img src="{url}" alt="a [1]">' in moderator.get(write(moderator, "Page", code)).text
    moderator.post(f"{WARMACHINE}/uploads/{contributor.user.uploads.get().pk}/remove")
    assert contributor.get(url).status_code == 404


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"GIF89a<html><script>alert(1)</script>", "image"),
        (b'<svg xmlns="http://www.w3.org/2000/svg"/>', "not a whole PNG"),
        (image_file(size=(300, 300)).read()[:-60], "not a whole PNG"),
        (image_file(format="TIFF").read(), "not a whole PNG"),
        (image_file(size=(8000, 5001), mode="1").read(), "at most 40 megapixels"),
        (b"x" * (10 * 1024 * 1024 + 1), "at most 10 MB"),
    ],
    ids=["html", "svg", "cut short", "tiff", "pixels", "bytes"],
)
def test_what_is_not_a_fit_image_is_refused(contributor, content, message):
    assert message in upload(contributor, SimpleUploadedFile("x.gif", content))["error"]


def test_an_include_gives_values_as_text_and_leaves_out_the_own_page(moderator):
    write(moderator, "Part", "Up to {{value far=3}} inches.\n\n::: own-page\nUsage notes.\n:::")
    host = moderator.get(write(moderator, "Host", "{{include Part | far=<i>5}}"))
    assert "Up to &lt;i&gt;5 inches." in host.text
    assert "Usage notes" not in host.text
    assert "Up to 3 inches. Usage notes." in words(moderator.get(f"{WARMACHINE}/articles/part"))
