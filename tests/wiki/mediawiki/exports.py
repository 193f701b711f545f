"""Invented exports, and what a reader sees of them once they are imported."""

import re
import zlib
from html import unescape
from io import StringIO
from xml.sax.saxutils import escape

from django.core.management import call_command
from django.test import Client

from wiki.articles.models import Article

SITE = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/"><siteinfo>
<sitename>Puddle Wiki</sitename><dbname>puddle</dbname><case>first-letter</case>
<namespaces>
<namespace key="10">Template</namespace><namespace key="6">Datei</namespace></namespaces>
</siteinfo>"""


def export(pages, ids=()):
    """Writes an XML export. `pages` maps each title to a text, or to its revisions' texts."""
    xml = [SITE]
    for title, texts in pages.items():
        id = dict(ids).get(title, zlib.crc32(title.encode()) % 10**6)
        xml.append(f"<page><title>{escape(title)}</title><id>{id}</id>")
        for day, text in enumerate([texts] if isinstance(texts, str) else texts, 1):
            body = '<text deleted="deleted"/>' if text is None else f"<text>{escape(text)}</text>"
            xml.append(
                f"<revision><id>{100 * id + day}</id>"
                f"<timestamp>2020-01-{day:02}T10:00:00Z</timestamp>"
                f"<contributor><username>Editor {day}</username></contributor>"
                f"<comment>Edit {day}</comment>{body}</revision>"
            )
        xml.append("</page>")
    return "\n".join([*xml, "</mediawiki>"])


def imported(folder, content, *options):
    """Imports pages, XML or bytes into the game "puddle", and returns the report."""
    file, output = folder / "export.xml", StringIO()
    content = export(content) if isinstance(content, dict) else content
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    call_command("import-mediawiki", str(file), "--game", "puddle", *options, stdout=output)
    return output.getvalue()


def article(title):
    return Article.objects.with_text().get(game__slug="puddle", title=title)


def html(title):
    page = Client().get(f"/wiki/{title}", follow=True).text
    return page.partition('<article class="prose">')[2].partition('<div class="page-foot"')[0]


def says(title):
    """A page's visible text, without the site's own links to edit and open things."""
    own = r'(?s)<span class="unseen">.*?</span>|<a [^>]*/edit[^>]*>Edit|<p class="meta">.*?</p>'
    inline = re.sub(
        r"</?(?:a|code|em|s|span|strong|sub|sup)\b[^>]*>", "", re.sub(own, "", html(title))
    )
    return " ".join(unescape(re.sub("<[^>]*>", " ", inline)).split())
