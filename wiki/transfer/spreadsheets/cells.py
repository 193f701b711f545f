"""Makes a ruling's title, text and source from the cells that judges write."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from django.conf import settings
from django.utils.text import Truncator

from wiki.articles.limits import ArticleError
from wiki.articles.markup.syntax import inline_text, parse
from wiki.articles.titles import TitleError, clean_title, title_key, without_link_syntax
from wiki.text.escaping import CONTROL_CHARACTERS, escape_line_start, escape_markdown

_MADE_TITLE_LENGTH = 100
# Final punctuation belongs to the sentence, as does a bracket that the address did not open.
_URL = re.compile(r"(https?://(?:[^\s<>()\[\]\"]|\([^\s<>()]*\))+(?<![.,;:!?'”’]))")
_URL_AT_THE_END = re.compile(rf"(?<=\s){_URL.pattern}\Z")
_ONE_ADDRESS = re.compile(r"\w+:\S+")
# Nobody types these by accident: a link, a directive, bold, or text that is struck through.
_MEANT_AS_MARKUP = re.compile(r"\[\[|\]\((?:http|/)|\{\{\w|\*\*\w|~~\S")
_BLANK_LINES = re.compile(r"\n\s*\n")


@dataclass(frozen=True)
class RulingCells:
    """The `cells` that an export would have for a row.

    If no title could hold the row's whole subject, `made_title_for` is that subject.
    """

    cells: dict[str, str]
    made_title_for: str = ""


def ruling_cells(written: dict[str, str]) -> RulingCells:
    cells = dict(written)
    may_be_exported = cells.get("id") or "revision" in cells
    if may_be_exported and "question" not in cells and "answer" not in cells:
        return RulingCells(cells)

    links = [url for column in ("about", "title", "question") if (url := _cut_url(cells, column))]
    links = _settle_source(cells, links)
    question = cells.pop("question", "")
    answer = cells.pop("answer", "")
    subject = cells.get("title") or question
    if not subject and not cells.get("id"):
        subject = answer or cells.get("body", "")

    if "about" in cells:
        cells["about"] = " ".join(cells["about"].split())
    whole_title = _with_card(cells.get("about", ""), subject)
    is_made = bool(subject) and not _is_title(whole_title)
    if subject:
        cells["title"] = _make_title(whole_title) if is_made else whole_title

    paragraphs = []
    if question and (is_made or subject != question):
        paragraphs.append(f"**Question.** {_plain_to_markdown(question)}")
    elif is_made and subject == written.get("title"):
        paragraphs.append(_plain_to_markdown(subject))
    paragraphs.append(answer if _MEANT_AS_MARKUP.search(answer) else _plain_to_markdown(answer))
    if text := cells.get("body"):
        paragraphs.append(_unless_markup(text) or text)
    paragraphs += [f"<{url}>" for url in links]
    if any(paragraphs):
        cells["body"] = "\n\n".join(filter(None, paragraphs))
    return RulingCells(cells, whole_title if is_made else "")


def _cut_url(cells: dict[str, str], column: str) -> str:
    """Takes away the address that ends a cell, as a workbook's link does, and returns it."""
    match = _URL_AT_THE_END.search(cells.get(column, ""))
    if match is None:
        return ""
    cells[column] = cells[column][: match.start()].rstrip()
    return match[1]


def _settle_source(cells: dict[str, str], links: list[str]) -> list[str]:
    """Puts the first address in the link, and words in the source. Returns the other addresses.

    Judges write either in either column.
    """
    source = cells.get("source", "")
    link = cells.get("source_url", "")
    if _ONE_ADDRESS.fullmatch(link):  # If it is no web address, the editor's form says so.
        return [url for url in links if url != link]
    if words := _URL.sub("", link).strip(" \n,;"):
        cells["source"] = "; ".join(filter(None, [source, words]))
        cells["source_url"] = ""
    urls = list(dict.fromkeys([*_URL.findall(link), *_URL.findall(source), *links]))
    if urls:
        cells["source_url"] = urls[0]
    return urls[1:]


def _with_card(card: str, subject: str) -> str:
    """The subject on one line, after the name of its card."""
    subject = " ".join(subject.split())
    if not card or title_key(subject).startswith(title_key(f"{card}:")):
        return subject
    return f"{card}: {subject}"


def _is_title(text: str) -> bool:
    try:
        clean_title(text)
    except TitleError:
        return False
    return True


def _make_title(text: str) -> str:
    title = " ".join(without_link_syntax(CONTROL_CHARACTERS.sub("", text)).split())
    if len(title) > _MADE_TITLE_LENGTH:
        whole_words = len(title[:_MADE_TITLE_LENGTH].split()) - 1
        title = Truncator(Truncator(title).words(max(whole_words, 1))).chars(_MADE_TITLE_LENGTH)
    return title


def _plain_to_markdown(text: str) -> str:
    """Markdown that shows the text as it was typed. Backslashes are added only if needed."""
    return _unless_markup(text) or _with_lines_and_links(text, _escape)


def _escape(words: str, is_line_start: bool) -> str:
    markdown = escape_markdown(words)
    return escape_line_start(markdown) if is_line_start else markdown


def _unless_markup(text: str) -> str:
    """The text with its line breaks and links, or a blank if Markdown would change its words."""
    markdown = _with_lines_and_links(text, lambda words, _: words)
    try:
        tokens = parse(markdown, settings.ARTICLE_LIMITS).tokens
    except ArticleError:
        return ""
    shown = " ".join(inline_text(token) for token in tokens if token.type == "inline")
    return markdown if shown.split() == text.split() else ""


def _with_lines_and_links(text: str, write: Callable[[str, bool], str]) -> str:
    """`write` is given the words between addresses, and whether they start a line."""

    def write_line(line: str) -> str:
        # Splitting puts the addresses at the odd indexes.
        return "".join(
            f"<{piece}>" if index % 2 else write(piece, index == 0)
            for index, piece in enumerate(_URL.split(line.strip()))
        )

    paragraphs = [paragraph.split("\n") for paragraph in _BLANK_LINES.split(text)]
    return "\n\n".join("\\\n".join(map(write_line, lines)) for lines in paragraphs)
