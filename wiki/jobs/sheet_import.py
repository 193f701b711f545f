"""The stages of importing a spreadsheet: checking its rows, and saving them."""

from typing import Any

from wiki.articles.edits import Edit
from wiki.articles.models import Game, Revision
from wiki.jobs.batches import JobError, batch, begin_stage, finish, for_a_moment, next_items
from wiki.jobs.models import Item, Job, Stage
from wiki.transfer.spreadsheets.csv_file import SheetError, read_sheet
from wiki.transfer.spreadsheets.rows import (
    Preview,
    Row,
    check_row,
    match_rows,
    preview_rows,
    save_row,
    successors_first,
)


def unchecked_items(game: Game, text: str) -> list[dict[str, Any]]:
    """The items with which an import begins."""
    return [_item_data(row) for row in match_rows(game, read_sheet(text))]


def check_batch(job: Job) -> None:
    """Checks a few rows. The lock is taken only to store what was found."""
    assert job.game is not None
    items = next_items(job)
    if not items:
        _finish_checking(job)
        return
    checked = []
    for item, row in for_a_moment(zip(items, _rows(job, items), strict=True)):
        check_row(job.game, row, job.options["order"], job.user)
        item.data = _item_data(row)
        checked.append(item)
    with batch(job):
        Item.objects.bulk_update(checked, ["data"])
        job.done += len(checked)


def _finish_checking(job: Job) -> None:
    """Goes on to save, but only if the moderator has confirmed exactly these changes."""
    preview = preview_of(job)
    if preview.refused or job.options["confirmed"] != preview.digest:
        with batch(job):
            job.stage = Stage.PREVIEWED
        return
    item_data = [_item_data(row) for row in successors_first(preview.changed)]
    with batch(job):
        begin_stage(job, Stage.SAVING, item_data)


def preview_of(job: Job) -> Preview:
    """What the job would save, once all its rows have been checked."""
    assert job.game is not None
    return preview_rows(job.game, _rows(job, list(job.items.all())))


def save_batch(job: Job) -> None:
    assert job.game is not None
    rows = _rows(job, next_items(job))
    with batch(job):
        for row in for_a_moment(rows):
            try:
                save_row(job.game, row)
            except SheetError as error:
                raise JobError(str(error)) from None
            job.done += 1
        if job.done == job.total:
            finish(job, Stage.SAVED)


def _item_data(row: Row) -> dict[str, Any]:
    data: dict[str, Any] = {
        "number": row.number,
        "cells": row.cells,
        "base": row.base.pk if row.base else None,
        "title": row.title,
        "edit": None,
        "errors": row.errors,
    }
    if row.edit:
        data["edit"] = {
            "body": row.edit.body,
            "lead": row.edit.lead,
            "summary": row.edit.summary,
            "details": row.edit.details,
        }
    return data


def _rows(job: Job, items: list[Item]) -> list[Row]:
    """The inverse of `_item_data`."""
    base_pks = [item.data["base"] for item in items if item.data["base"]]
    bases = Revision.objects.select_related("article__game", "article__ruling").in_bulk(base_pks)
    rows = []
    for item in items:
        row = Row(**item.data)
        row.base = bases.get(item.data["base"])
        if item.data["edit"]:
            row.edit = Edit(**item.data["edit"], author=job.user)
        rows.append(row)
    return rows
