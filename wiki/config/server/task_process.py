"""Keeps the process that runs tasks alive beside the workers.

A spawned process imports this module before Django is set up, so it imports no model at the top.
"""

import logging
import multiprocessing
import secrets
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from threading import Event, Lock, Thread

import django
from django.apps import apps

from wiki.config.server.worker import exit_with_parent

logger = logging.getLogger(__name__)

_RESTART_SECONDS = 2


class TaskProcess:
    """The runner's process, as a context manager. It is started again whenever it ends."""

    def __init__(self, shutdown_seconds: float) -> None:
        # Each replacement takes the same name, and so resumes its predecessor's task at once.
        self._runner_name = secrets.token_hex(8)
        self._shutdown_seconds = shutdown_seconds
        self._stopping = Event()
        self._lock = Lock()  # So that no process is started while the last is being stopped.

    def __enter__(self) -> None:
        self._process = self._start()
        Thread(target=self._keep_alive, daemon=True).start()

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._stopping.set()
        self._process.terminate()
        self._process.join(self._shutdown_seconds)
        self._process.kill()
        self._process.join()

    def _start(self) -> BaseProcess:
        # Started as the workers are. Where that is by forking, it shares their memory.
        process_class: type[BaseProcess] = multiprocessing.get_context("spawn").Process
        if multiprocessing.get_start_method() == "fork":
            process_class = multiprocessing.Process
        process = process_class(target=_run_tasks, args=[self._runner_name], name="tasks")
        process.start()
        return process

    def _keep_alive(self) -> None:
        while True:
            wait([self._process.sentinel])
            self._stopping.wait(_RESTART_SECONDS)
            with self._lock:
                if self._stopping.is_set():
                    return
                status = self._process.exitcode
                logger.warning("The task runner ended with status %s. Starting another.", status)
                try:
                    self._process = self._start()
                except OSError as error:  # Perhaps there is no memory, for now.
                    logger.error("The task runner cannot be started: %s", error)


def _run_tasks(runner_name: str) -> None:
    exit_with_parent()
    if not apps.ready:
        django.setup()
    from wiki.config.chores import do_chores
    from wiki.tasks.runner import Runner

    Runner(do_chores, runner_name).run()
