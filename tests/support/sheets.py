"""Helpers for tests that import a sheet of rulings."""

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.site import WARMACHINE

IMPORT = f"{WARMACHINE}/import-rulings"


def preview(client, content, **more):
    raw = content.encode() if isinstance(content, str) else content
    return client.post(IMPORT, {"file": SimpleUploadedFile("rulings.csv", raw), **more})


def send_again(client, page, **more):
    """Sends a preview's form, as a browser would."""
    shown = page.context
    form = {
        "tab_name": [name for name, _ in shown["tabs"]],
        "sheet": [text.replace("\n", "\r\n") for _, text in shown["tabs"]],
        "tab": shown["tab"],
        "shown_tab": shown["tab"],
        "heading_row": shown["heading_row"],
        "column": [column.name for column in shown["shown_columns"]],
    }
    return client.post(IMPORT, form | more)


def save(client, page, **more):
    return send_again(client, page, save=page.context["seen"], **more)


def import_sheet(client, content):
    assert save(client, preview(client, content)).status_code == 302


def problems(page):
    return [" ".join(row.errors) for row in page.context["refused"]]
