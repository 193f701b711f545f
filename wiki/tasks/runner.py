"""The loop of the process that runs the tasks."""

import logging
import os
import secrets
import signal
import time
from collections.abc import Callable
from types import FrameType

from django.db import Error, connection, reset_queries

from wiki.tasks.queue import run_next_task

logger = logging.getLogger(__name__)

_POLL_SECONDS = 0.5
_CHORE_SECONDS = 60
_NICENESS = 5


class Runner:
    """Runs tasks until SIGTERM or Ctrl-C, which let the present task finish.

    Between tasks it calls `do_chores`, at the start and then once a minute.
    A runner that replaces a dead one should take its name, so as to resume its task at once.
    """

    def __init__(self, do_chores: Callable[[], None], name: str = "") -> None:
        self._do_chores = do_chores
        self._chores_due_at = time.monotonic()
        self._name = name or secrets.token_hex(8)
        self._is_stopping = False
        self._is_database_away = False

    def run(self) -> None:
        signal.signal(signal.SIGTERM, self._stop)
        signal.signal(signal.SIGINT, self._stop)
        if hasattr(os, "nice"):  # Windows has none.
            os.nice(_NICENESS)
        while not self._is_stopping:
            if not self._run_next():
                time.sleep(_POLL_SECONDS)
            reset_queries()  # When debugging, Django keeps them.
        connection.close()

    def _stop(self, number: int, frame: FrameType | None) -> None:
        self._is_stopping = True

    def _try_chores(self) -> None:
        """Chores come first after every start, so a fault in one must not end the process."""
        try:
            self._do_chores()
        except Error:
            raise
        except Exception:
            logger.exception("A chore failed.")

    def _run_next(self) -> bool:
        """Runs a task if one is due. A database that is away is reported once, and waited for."""
        try:
            if time.monotonic() >= self._chores_due_at:
                self._chores_due_at = time.monotonic() + _CHORE_SECONDS
                self._try_chores()
            has_run = run_next_task(self._name)
        except Error as error:
            if not self._is_database_away:
                logger.warning("Tasks are waiting for the database: %s", error)
            self._is_database_away = True
            connection.close()
            return False
        self._is_database_away = False
        return has_run
