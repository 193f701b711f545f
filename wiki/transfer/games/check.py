"""Finds what a site would accept in a game's folder, and then show as broken."""

from collections.abc import Iterable, Iterator

from markdown_it.token import Token

from resolver.errors import Problem
from resolver.rulebook import Rulebook
from wiki.articles.models import Game
from wiki.articles.search.indexing import parse_or_empty
from wiki.profiles.stats import stat_problem
from wiki.rulebooks.widget_context import widget_context
from wiki.transfer.games.profile_files import ProfileDetails
from wiki.transfer.games.read import GameFolder, PageFile
from wiki.transfer.games.read_images import read_images
from wiki.widgets.build import build_widget
from wiki.widgets.context import WidgetContext, WidgetError
from wiki.widgets.page import read_preset


def find_broken_parts(folder: GameFolder, game: Game) -> Iterator[str]:
    """A line for each broken image, widget, citation or stat. `game` is the folder, imported."""
    _, refusals = read_images(folder.images)
    for file, reason in refusals.items():
        yield f"{file}: {reason}"
    context = widget_context(game)
    ruling_keys = set(game.rulings.values_list("key", flat=True))
    for page in folder.pages:
        document = page.document
        for line, message in _check_text(page.body, context, ruling_keys):
            yield f"{document.file}:{document.body_line + line}: {message}"
    newest = context.rulebooks.newest
    for profile_file in folder.profiles.values():
        yield from _check_stats(profile_file, newest.rulebook if newest else None)


def _check_stats(file: PageFile[ProfileDetails], rulebook: Rulebook | None) -> Iterable[str]:
    details = file.details
    stats_by_path: dict[tuple[str | int, ...], dict[str, str]] = {(): details.stats}
    for key, variants in (("stat_lines", details.stat_lines), ("weapons", details.weapons)):
        for position, variant in enumerate(variants):
            stats_by_path[key, position] = variant.stats
    problems = []
    for path, stats in stats_by_path.items():
        for name, text in stats.items():
            if text and (message := stat_problem(rulebook, name, text)):
                problems.append(Problem((*path, "stats", name), message))
    return str(file.document.error(problems)).splitlines()


def _check_text(
    text: str, context: WidgetContext, ruling_keys: set[str]
) -> Iterator[tuple[int, str]]:
    """Each problem in a page's text, with its line counted from 0."""
    line = 0
    for block in parse_or_empty(text).tokens:
        if block.map:
            line = block.map[0]
        if block.type == "resolver":
            for message in _check_embed(block.content, context):
                yield line, message

        # Inline tokens do not know their lines, so the breaks between them are counted.
        for token in block.children or ():
            if token.type == "softbreak":
                line += 1
            elif message := _check_inline(token, ruling_keys):
                yield line, message


def _check_inline(token: Token, ruling_keys: set[str]) -> str:
    """What is wrong with an inline token, or blank."""
    if token.type == "misplaced":
        return f"{token.content} must be on a line of its own."
    # A citation that has `info` shows nothing, and no error, while its ruling is missing.
    if token.type == "cite" and not token.info and token.content not in ruling_keys:
        return f"There is no ruling with the id “{token.content}”."
    return ""


def _check_embed(source: str, context: WidgetContext) -> list[str]:
    try:
        preset = read_preset(context, source)
    except WidgetError as error:
        return [str(error)]
    errors = build_widget(context, preset.question.id, preset.question, preset.state).errors
    field_messages = [f"{path}: {message}" for path, message in errors.by_path.items()]
    return field_messages + errors.general
