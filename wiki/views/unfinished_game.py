"""What stands in for every page of a game that is still being copied."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from wiki.accounts.models import Rank, User
from wiki.jobs.models import Job


def answer_unfinished_game(request: HttpRequest, job: Job) -> HttpResponse:
    if isinstance(request.user, User) and request.user.rank(job.game) >= Rank.MODERATOR:
        return redirect(job)
    context = {"title": f"{job.game} is not ready", "cause": "It is still being copied."}
    return render(request, "refused.html", context, status=HTTPStatus.NOT_FOUND)
