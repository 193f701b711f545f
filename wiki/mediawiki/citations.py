"""Turns a citation into a ruling that waits in the review queue."""

from contextlib import suppress

from django.utils.text import Truncator

from wiki.articles import graph
from wiki.articles.models import Article, Game, Kind, Revision
from wiki.articles.titles import TitleError, clean_title, title_key, unused_name
from wiki.mediawiki.wikitext.convert import Citation
from wiki.mediawiki.wikitext.markdown_inline import line
from wiki.mediawiki.wikitext.placeholders import Pieces
from wiki.transfer.spreadsheets.dates import DateError, read_day

_NOT_IN_TITLES = str.maketrans("[]{}|#", "()()/ ")


def draft_ruling(game: Game, citation: Citation, cited_in: str) -> None:
    """Nothing says what authority it has, so it is unconfirmed until a moderator says."""
    title = _title(game, citation)
    article = game.articles.create(kind=Kind.RULING, title=title, title_key=title_key(title))
    details = {"id": citation.key, "authority": "unconfirmed"}
    details["source"] = (citation.text or citation.template)[:2000]
    if 0 < len(citation.address) <= 500:
        details["source_url"] = citation.address
    with suppress(DateError):
        details["from"] = read_day(citation.date).isoformat()
    statement = line([citation.statement], frozenset(), Pieces())
    article.revisions.create(
        state=Revision.State.PENDING,
        title=title,
        body=f"{statement}\n\nCited in [[{cited_in}]].".strip(),
        details=details,
        summary=f"A citation made with {citation.template}"[:500],
        author_name="MediaWiki import",
    )


def _title(game: Game, citation: Citation) -> str:
    def is_taken(title: str) -> bool:
        same = game.articles.filter(title_key=title_key(title), is_deleted=False)
        return same.exists() or bool(
            graph.by_title(game, [title_key(title)], Article.objects.all())
        )

    words = Truncator(citation.statement or citation.text).chars(100)
    try:
        return unused_name(clean_title(words.translate(_NOT_IN_TITLES).rstrip(". ")), is_taken)
    except TitleError:
        return unused_name(citation.key, is_taken)
