"""Tasks for the queue's own tests, and a way to skip the wait before a retry."""

from django.utils import timezone
from django_tasks import task
from django_tasks_db.models import DBTaskResult

from wiki.tasks.queue import run_due_tasks

calls = []


@task(takes_context=True)
def note(context, word, failures=0):
    calls.append(word)
    if context.attempt <= failures:
        raise OSError("Not this time.")


def run_retries():
    """Runs every waiting task now, however long it was put off."""
    DBTaskResult.objects.update(run_after=timezone.now())
    run_due_tasks()
