"""Editing a draft: an item at a time, or as text."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from resolver.authoring.plain_english import rule_text
from resolver.errors import Problem
from wiki.accounts.models import Rank
from wiki.articles.models import Game
from wiki.articles.titles import unused_name
from wiki.drafts import operations
from wiki.drafts.documents import SECTIONS, Document, items, with_items
from wiki.drafts.forms import ItemForm, vocabulary
from wiki.drafts.operations import DraftError, checked
from wiki.drafts.renaming import renamed
from wiki.rulebooks.models import Draft
from wiki.text.diff import differences
from wiki.text.yaml_read import FolderError, parse_yaml
from wiki.text.yaml_write import yaml_text
from wiki.views.access import FORM, checked_view
from wiki.views.responses import int_parameter, posted_data
from wiki.views.rulebooks.drafts import item_url, own_draft, owner_of


@checked_view(Rank.CONTRIBUTOR, FORM)
def item_page(request: HttpRequest, game: Game, pk: int, section: str) -> HttpResponse:
    draft, name = own_draft(request, game, pk), request.GET.get("name")
    document = draft.data
    named = dict(items(document, section)) if section in SECTIONS else None
    if named is None or (name is not None and name not in named and request.method != "POST"):
        raise Http404
    name = name if name in named else None
    first_name, first = (
        (name, named[name])
        if name is not None
        else _suggested(game, document, request.GET.get("ruling", ""))
    )
    words = vocabulary(document, dict(game.rulings.live().values_list("key", "article__title")))
    form = ItemForm(section, first_name, first, words, posted_data(request))
    if request.method == "POST" and ("remove" in request.POST or form.is_valid()):
        try:
            return _save_item(request, draft, form, name)
        except DraftError as error:
            form.is_valid()
            form.add_error(None, str(error))
    rulebook, problems = checked(draft) if name is not None and not form.is_bound else (None, ())
    own = [each for each in problems if owner_of(document, each) == (section, name)]
    rule = rulebook.rules.get(name or "") if rulebook and section == "rules" else None
    published = dict(items(draft.base.data, "rules")) if draft.base and rule else {}
    context = {
        "game": game,
        "draft": draft,
        "noun": section.removesuffix("s"),
        "name": name,
        "form": form,
        "rows": _with_problems(form, own),
        "others": [each.message for each in own if _field_of(form, each) is None],
        "also_new": [
            (rule_text(each, rulebook), item_url(draft, "rules", id))
            for id, each in (rulebook.rules.items() if rulebook and rule else ())
            if rulebook and id != name and id not in published and not each.is_otherwise
        ],
        "elsewhere": len(problems) - len(own),
        "words": words,
        "read_back": rule_text(rule, rulebook) if rule and rulebook else "",
    }
    return render(request, "drafts/draft_item.html", context)


def _field_of(form: ItemForm, problem: Problem) -> str | None:
    keys = (
        ".".join(map(str, problem.path[2:length])) for length in range(len(problem.path), 2, -1)
    )
    return next((key for key in keys if key in form.fields), None)


def _with_problems(form: ItemForm, problems: list[Problem]) -> list[tuple[Any, list[str]]]:
    return [
        (f, [*map(str, f.errors), *(p.message for p in problems if _field_of(form, p) == f.name)])
        for f in form
    ]


def _suggested(game: Game, document: Document, key: str) -> tuple[str, dict[str, Any]]:
    ruling = game.rulings.live().filter(key=key.replace("\0", "")).first()
    if ruling is None:
        return "", {}
    name = unused_name(key, dict(items(document, "rules")).__contains__)
    return name, {"because": f"{ruling.article.title}.", "cites": [key]}


def _save_item(request: HttpRequest, draft: Draft, form: ItemForm, old: str | None) -> HttpResponse:
    document, section, version = draft.data, form.section, int_parameter(request, "version") or 0
    named = items(document, section)
    place = next((n for n, (name, _) in enumerate(named) if name == old), len(named))
    if "remove" in request.POST:
        operations.save(
            draft, version, with_items(document, section, named[:place] + named[place + 1 :])
        )
        return redirect(draft)
    name, item = form.cleaned_data["name"], form.result()
    # Expressions name facts and findings alike.
    rivals = ("facts", "findings") if section in ("facts", "findings") else (section,)
    if name != old and any(name in dict(items(document, each)) for each in rivals):
        raise DraftError(f"The draft already has one called “{name}”.")
    if old and name != old and section in ("facts", "questions"):
        item["aliases"] = [each for each in [*item.get("aliases", []), old] if each != name]
    document = with_items(document, section, [*named[:place], (name, item), *named[place + 1 :]])
    operations.save(
        draft, version, renamed(document, section, old, name) if old and name != old else document
    )
    messages.success(request, "Saved in the draft.")
    if "review" in request.POST:
        return redirect(f"{draft.get_absolute_url()}/review")
    return redirect(item_url(draft, section, name))


@checked_view(Rank.CONTRIBUTOR, FORM)
def text_page(request: HttpRequest, game: Game, pk: int) -> HttpResponse:
    draft = own_draft(request, game, pk)
    text, errors, parts = draft.text or yaml_text(draft.data), [], []
    if request.method == "POST":
        text = request.POST.get("body", "").replace("\r\n", "\n").replace("\0", "")
        try:
            operations.save_text(draft, int_parameter(request, "version") or 0, text)
            messages.success(request, "Saved in the draft.")
            return redirect(request.path)
        except DraftError as error:
            errors = [str(error)]
            saved = differences(draft.text or yaml_text(draft.data), text)
            parts = [("What saving again would change", saved)] if draft.is_open else []
    elif problems := checked(draft)[1]:
        try:
            errors = str(parse_yaml(text, operations.TEXT).error(problems)).split("\n")
        except FolderError as error:
            errors = str(error).split("\n")
    lines = [each.replace(f"{operations.TEXT}:", f"{operations.TEXT} ", 1) for each in errors]
    words = vocabulary(draft.data, dict(game.rulings.live().values_list("key", "article__title")))
    context = {"game": game, "draft": draft, "text": text, "errors": lines, "words": words}
    context["parts"] = parts
    return render(request, "drafts/draft_text.html", context)
