"""Finds what a site would accept in a folder, and then show as broken."""

from collections.abc import Iterator
from typing import Any

from wiki.articles.indexing import parse_or_empty
from wiki.articles.models import Game
from wiki.transfer.games.read import GameFolder, PageFile
from wiki.widgets.build import Widgets, opening
from wiki.widgets.form.state import EmbedError, read_embed


def broken_parts(folder: GameFolder, game: Game) -> Iterator[str]:
    """`game` is the folder, imported."""
    keys = set(game.rulings.values_list("key", flat=True))
    for file in folder.pages:
        for line, message in _in_page(file, game, keys):
            yield f"{file.document.file}:{file.document.text_starts + line}: {message}"


def _in_page(file: PageFile[Any], game: Game, keys: set[str]) -> Iterator[tuple[int, str]]:
    line = 0
    for token in parse_or_empty(file.body).tokens:
        line = token.map[0] if token.map else line
        if token.type == "resolver":
            yield from ((line, message) for message in _in_widget(token.content, game))
        for each in token.children or ():
            line += each.type == "softbreak"
            if each.type == "cite" and not each.info and each.content not in keys:
                yield line, f"There is no ruling with the id “{each.content}”."
            elif each.type == "misplaced":
                yield line, f"{each.content} must be on a line of its own."


def _in_widget(source: str, game: Game) -> list[str]:
    widgets = Widgets(game)
    try:
        name, state = read_embed(source)
        question = widgets.question(name, state)
    except EmbedError as error:
        return [str(error)]
    widget = widgets.build(question.id, question, opening(question, state))
    return [*(f"{path}: {text}" for path, text in widget.errors.items()), *widget.other_errors]
