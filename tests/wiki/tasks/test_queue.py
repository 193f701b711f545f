from contextlib import suppress
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from tests.support.tasks import calls, note, run_retries
from wiki.locking import write_lock
from wiki.tasks import queue
from wiki.tasks.queue import ABANDONED_AFTER, MAX_ATTEMPTS, run_due_tasks, run_next_task


@pytest.fixture(autouse=True)
def _no_calls(db):
    calls.clear()


def test_tasks_run_once_by_priority_and_leave_nothing_behind():
    note.enqueue("first")
    note.enqueue("second")
    note.using(priority=10).enqueue("urgent")
    run_due_tasks()
    assert calls == ["urgent", "first", "second"]
    assert not DBTaskResult.objects.exists()


def test_a_task_is_rolled_back_with_its_transaction():
    with suppress(ValueError), write_lock():
        note.enqueue("never")
        raise ValueError
    run_due_tasks()
    assert calls == []


def test_an_idle_runner_only_reads():
    with CaptureQueriesContext(connection) as queries:
        assert not run_next_task("a")
    assert all(query["sql"].startswith("SELECT") for query in queries)


def test_a_failed_task_is_tried_again_later_and_holds_up_no_other():
    note.enqueue("shaky", failures=1)
    note.enqueue("sound")
    run_due_tasks()
    assert calls == ["shaky", "sound"]
    run_retries()
    assert calls == ["shaky", "sound", "shaky"]
    assert not DBTaskResult.objects.exists()


def test_a_task_that_always_fails_is_given_up_and_in_time_forgotten():
    note.enqueue("broken", failures=100)
    for _ in range(MAX_ATTEMPTS + 2):
        run_retries()
    assert len(calls) == MAX_ATTEMPTS
    assert "Not this time." in DBTaskResult.objects.failed().get().traceback
    DBTaskResult.objects.update(finished_at=timezone.now() - timedelta(days=8))
    note.enqueue("next")
    run_due_tasks()
    assert not DBTaskResult.objects.exists()


def test_a_killed_runners_task_goes_at_once_to_its_successor():
    note.enqueue("cut off")
    DBTaskResult.objects.get().claim("a")
    assert not run_next_task("b")
    assert run_next_task("a")
    assert calls == ["cut off"]


def test_a_killed_runners_task_goes_in_time_to_any_other():
    note.enqueue("cut off")
    DBTaskResult.objects.get().claim("a")
    DBTaskResult.objects.update(started_at=timezone.now() - ABANDONED_AFTER)
    assert run_next_task("b")
    assert calls == ["cut off"]


def test_a_task_that_keeps_killing_its_runner_is_given_up():
    note.enqueue("deadly")
    for _ in range(MAX_ATTEMPTS):
        DBTaskResult.objects.get().claim("a")
    run_next_task("a")
    assert calls == []
    assert DBTaskResult.objects.failed().exists()


def test_of_two_runners_that_see_a_task_only_one_claims_it():
    note.enqueue("wanted")
    seen_by_a = DBTaskResult.objects.get()
    seen_by_b = DBTaskResult.objects.get()
    assert queue._claim(seen_by_a, "a")
    assert not queue._claim(seen_by_b, "b")
