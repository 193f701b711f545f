"""The stages of importing a spreadsheet: checking its rows, and saving them.

A job's options are its `RulingSource`, and these choices:

- "confirmed": the digest of the preview that the moderator has agreed to save, or None.
- "skips_refused": whether to save the good rows although others are refused.
- "tabs" and "tab": a workbook's tabs and the name of this one, for the preview's form.

Once it is saved, its only option is "refused": the rows that were left out, as CSV.
"""

from typing import Any

from wiki.articles.edits import Edit
from wiki.articles.models import Game, Revision
from wiki.jobs.batches import JobError, batch, begin_stage, finish, for_a_moment, next_items
from wiki.jobs.models import Item, Job, Stage
from wiki.transfer.spreadsheets.csv_file import SheetError
from wiki.transfer.spreadsheets.matching import Row, match_rows
from wiki.transfer.spreadsheets.rows import (
    Preview,
    check_row,
    preview_rows,
    save_row,
    successors_first,
)
from wiki.transfer.spreadsheets.ruling_files import write_refused
from wiki.transfer.spreadsheets.source import RulingSource


def unchecked_items(game: Game, source: RulingSource) -> list[dict[str, Any]]:
    """The items with which an import begins."""
    return [_item_data(row) for row in match_rows(game, source.read())]


def check_batch(job: Job) -> None:
    """Checks a few rows. The lock is taken only to store what was found."""
    assert job.game is not None
    items = next_items(job)
    if not items:
        _finish_checking(job)
        return
    date_order = job.options.get("date_order", job.options["order"])
    checked = []
    for item, row in for_a_moment(zip(items, _rows(job, items), strict=True)):
        check_row(job.game, row, date_order, job.user)
        item.data = _item_data(row)
        checked.append(item)
    with batch(job):
        Item.objects.bulk_update(checked, ["data"])
        job.done += len(checked)


def _finish_checking(job: Job) -> None:
    """Goes on to save, but only if the moderator has confirmed exactly these changes."""
    preview = preview_of(job)
    is_held_up = preview.refused and not job.options.get("skips_refused")
    if is_held_up or job.options["confirmed"] != preview.digest:
        with batch(job):
            job.stage = Stage.PREVIEWED
        return
    item_data = [_item_data(row) for row in successors_first(preview.changed)]
    if preview.refused:
        job.options["refused"] = _write_refused(job, preview)
    with batch(job):
        begin_stage(job, Stage.SAVING, item_data)
        job.save(update_fields=["options"])


def refused_rows(job: Job) -> str:
    """The rows that need mending, as CSV. It is blank if there are none, or none known yet."""
    if job.stage == Stage.PREVIEWED and (preview := preview_of(job)).refused:
        return _write_refused(job, preview)
    return str(job.options.get("refused", ""))


def _write_refused(job: Job, preview: Preview) -> str:
    source = RulingSource.from_options(job.options)
    return write_refused(source.read(), source.columns, preview.refused)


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
            finish(job, Stage.SAVED, keep=["refused"])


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
