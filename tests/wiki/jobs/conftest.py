import pytest

from wiki.jobs import batches, running


@pytest.fixture(autouse=True)
def _one_batch_at_a_time(_jobs_finish_in_their_request, monkeypatch):
    """Makes every job a long one: a request or a task does one batch, of one item."""
    monkeypatch.setattr(running, "REQUEST_SECONDS", 0)
    monkeypatch.setattr(running, "TASK_SECONDS", 0)
    monkeypatch.setattr(batches, "_BATCH_SECONDS", 0)
