"""Writes a game's current texts, rules and images as a folder that `folders.py` reads."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.files.storage import default_storage
from django.db.models import Q

from wiki.articles.edits import DETAILS
from wiki.articles.models import Alias, Article, Game, Kind
from wiki.articles.titles import slug_of, unused_name
from wiki.rulebooks.operations import editable
from wiki.text.yaml_read import FolderError
from wiki.text.yaml_write import yaml_text
from wiki.transfer.backups.snapshot import snapshot
from wiki.transfer.games.read import FORMAT, GameDetails, digest, text_digest
from wiki.uploads.models import Upload

_OWN = ["game.yaml", "exported.yaml", "articles", "rulings", "rulebook", "examples", "images"]
_SECTIONS = ["facts", "findings", "rules", "questions"]
_IMAGE = re.compile(r"/uploads/([0-9a-f]{32}\.(?:png|jpg))")
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


def details_of(game: Game) -> dict[str, Any]:
    found = {name: getattr(game, name) for name in GameDetails.model_fields if name != "format"}
    return found | {"shorthand": dict(sorted(game.shorthand.items()))}


def export_game(game: Game, folder: Path, *, overwrite: bool) -> None:
    """Nothing in the folder changes until all of the export has been written."""
    if not overwrite and any(not each.name.startswith(".") for each in folder.glob("*")):
        raise FolderError([f"{folder} is not empty. Choose another folder, or add --overwrite."])
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".export-", dir=folder) as scratch:
        with snapshot():
            for name, content in _files(Game.objects.get(pk=game.pk)):
                file = Path(scratch, "new", name)
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content.encode() if isinstance(content, str) else content)
        for name in _OWN:
            if (folder / name).exists():
                shutil.move(folder / name, scratch)
            if Path(scratch, "new", name).exists():
                shutil.move(Path(scratch, "new", name), folder)


def _files(game: Game) -> Iterator[tuple[str, str | bytes]]:
    details, pages, used = details_of(game), dict[str, str](), set[str]()
    yield "game.yaml", yaml_text({"format": FORMAT, **{k: v for k, v in details.items() if v}})
    exported: dict[str, object] = {"game": digest(details)}
    formerly: dict[int, list[str]] = {}
    for pk, title in game.aliases.filter(kind=Alias.Kind.TITLE).values_list("article", "value"):
        formerly.setdefault(pk, []).append(title)
    # Sorted here, since databases differ in how they order text.
    for _, pk in sorted(game.articles.published().values_list("title_key", "pk")):
        article = game.articles.with_text().get(pk=pk)
        assert article.current is not None
        name = _file_name(article, pages)
        pages[name] = text_digest(article.current)
        used.update(_IMAGE.findall(article.body))
        yield name, _page(article, sorted(formerly.get(pk, ())))
    if book := game.rulebooks.first():
        rules = editable(book.data)
        exported["rulebook"] = digest(rules)
        for section in [*_SECTIONS, "examples"]:
            if section in rules:
                place = "examples" if section == "examples" else "rulebook"
                yield f"{place}/{section}.yaml", yaml_text({section: rules.pop(section)})
        rules |= {"retired": book.data["retired"]} if book.data.get("retired") else {}
        yield "rulebook/general.yaml", yaml_text(dict(sorted(rules.items())))
    uploads = Upload.objects.filter(Q(game=game) | Q(file__in=used), is_removed=False)
    images = dict(sorted(uploads.values_list("file", "description")))
    for name in images:
        with default_storage.open(name) as file:
            yield f"images/{name}", file.read()
    yield "exported.yaml", yaml_text(exported | {"pages": pages, "images": images})


def _file_name(article: Article, taken: dict[str, str]) -> str:
    if article.kind == Kind.RULING:
        return f"rulings/{article.ruling.key}.md"

    def is_taken(stem: str) -> bool:
        return f"articles/{stem}.md" in taken or bool(_WINDOWS_DEVICES.fullmatch(stem))

    return f"articles/{unused_name(slug_of(article.title, 'article')[:56], is_taken)}.md"


def _page(article: Article, formerly: list[str]) -> str:
    assert article.current is not None
    details = {
        "title": article.title,
        "kind": "" if article.kind == Kind.RULING else article.kind,
        "lead": article.lead,
        "formerly": formerly,
        **{name: article.current.details.get(name) for name in DETAILS},
    }
    return f"---\n{yaml_text({k: v for k, v in details.items() if v})}---\n{article.body}\n"
