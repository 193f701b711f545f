"""The page on which a moderator follows an import or a copy."""

from datetime import timedelta

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from wiki.accounts.models import Rank
from wiki.jobs.models import Job, Stage
from wiki.jobs.operations import discard_copy, try_again
from wiki.jobs.running import run_in_request, why_stopped
from wiki.jobs.sheet_import import refused_rows
from wiki.transfer.spreadsheets.csv_file import encode_csv
from wiki.views.access import FORM_METHODS, Target, checked_view, signed_in_user
from wiki.views.responses import csv_download
from wiki.views.transfer.sheet_pages import render_preview

_SLOW_AFTER = timedelta(minutes=1)


def _fetch_job(request: HttpRequest, pk: int) -> Target:
    user = signed_in_user(request)
    job = get_object_or_404(Job, pk=pk)
    if job.game is None and job.user != user:
        raise Http404
    return Target({"job": job}, job.game, is_private=True, author=job.user)


@checked_view(Rank.BLOCKED, FORM_METHODS, to_post=Rank.MODERATOR, fetch=_fetch_job)
def job_page(request: HttpRequest, job: Job) -> HttpResponse:
    """Shows a job's progress, and then leads to its result or offers to try again."""
    if request.method == "POST":
        return redirect(_act_on(request, job))
    if job.is_finished:
        return job_result(request, job)
    context = {
        "job": job,
        "game": job.game,
        "cause": why_stopped(job),
        "is_slow": job.updated_at < timezone.now() - _SLOW_AFTER,
    }
    return render(request, "jobs/job.html", context)


@checked_view(Rank.BLOCKED, fetch=_fetch_job)
def rows_to_mend(request: HttpRequest, job: Job) -> HttpResponse:
    """The rows that an import refused, as a file."""
    text = refused_rows(job) if job.game else ""
    if not text:
        raise Http404
    return csv_download(encode_csv(text), "rows-to-mend.csv")


def _act_on(request: HttpRequest, job: Job) -> Job:
    if not why_stopped(job):
        return job
    user = signed_in_user(request)
    if "discard" in request.POST and not job.is_import:
        return run_in_request(discard_copy(job, user))
    return run_in_request(try_again(job, user))


def start_and_follow(request: HttpRequest, job: Job) -> HttpResponse:
    """The response to a form that has started a job: a small job's result, or else its page."""
    job = run_in_request(job)
    if job.is_finished:
        return job_result(request, job)
    return redirect(job)


def job_result(request: HttpRequest, job: Job) -> HttpResponse:
    if job.game is None:
        messages.success(request, "The copy has been discarded.")
        return redirect("new-game")
    if job.stage == Stage.PREVIEWED:
        return render_preview(request, job)
    if job.stage == Stage.SAVED:
        messages.success(request, f"Rulings saved: {job.total}.")
        if refused_rows(job):
            return render(request, "transfer/sheet_saved.html", {"game": job.game, "job": job})
        return redirect("rulings", job.game.slug)
    messages.success(request, f"The copy is ready. Articles and rulings copied: {job.total}.")
    return redirect(job.game)
