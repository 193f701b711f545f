"""Turns a citation into a ruling that waits in the review queue."""

from contextlib import suppress
from functools import partial

from django.utils.text import Truncator

from wiki.articles import graph
from wiki.articles.models import Article, Game, Kind, Revision
from wiki.articles.titles import TitleError, clean_title, title_key, unused_name
from wiki.mediawiki.wikitext.convert import Citation
from wiki.mediawiki.wikitext.markdown.inline import write_line
from wiki.mediawiki.wikitext.placeholders import Placeholders
from wiki.transfer.spreadsheets.dates import DateError, parse_sheet_date

_REPLACE_ILLEGAL_IN_TITLE = str.maketrans("[]{}|#", "()()/ ")
_MAX_TITLE_LENGTH = 100
_MAX_SOURCE_LENGTH = 2000
_MAX_URL_LENGTH = 500
_MAX_SUMMARY_LENGTH = 500


def propose_ruling(game: Game, citation: Citation, cited_in: str) -> None:
    """Creates a ruling that awaits review. `cited_in` is the citing article's title."""
    title = _choose_title(game, citation)
    article = game.articles.create(kind=Kind.RULING, title=title, title_key=title_key(title))
    statement = write_line([citation.statement], frozenset(), Placeholders())
    article.revisions.create(
        state=Revision.State.PENDING,
        title=title,
        body=f"{statement}\n\nCited in [[{cited_in}]].".strip(),
        details=_ruling_details(citation),
        summary=f"A citation made with {citation.template}"[:_MAX_SUMMARY_LENGTH],
        author_name="MediaWiki import",
    )


def _ruling_details(citation: Citation) -> dict[str, str]:
    source = citation.text or citation.template
    details = {
        "id": citation.key,
        # A citation does not say what authority it has. A moderator must.
        "authority": "unconfirmed",
        "source": source[:_MAX_SOURCE_LENGTH],
    }
    if citation.url and len(citation.url) <= _MAX_URL_LENGTH:
        details["source_url"] = citation.url
    with suppress(DateError):
        details["from"] = parse_sheet_date(citation.date).isoformat()
    return details


def _choose_title(game: Game, citation: Citation) -> str:
    """An unused title, made from the citation's words or else from its key."""
    is_taken = partial(_is_title_taken, game)
    words = Truncator(citation.statement or citation.text).chars(_MAX_TITLE_LENGTH)
    words = words.translate(_REPLACE_ILLEGAL_IN_TITLE).rstrip(". ")
    try:
        return unused_name(clean_title(words), is_taken)
    except TitleError:
        return unused_name(citation.key, is_taken)


def _is_title_taken(game: Game, title: str) -> bool:
    key = title_key(title)
    if game.articles.filter(title_key=key, is_deleted=False).exists():
        return True
    return bool(graph.find_by_title(game, [key], Article.objects.all()))
