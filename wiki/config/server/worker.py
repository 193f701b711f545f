"""Starts a worker process.

A spawned worker imports this module before Django is set up, so it imports no model at the top.
"""

import gc
import multiprocessing
import os
import sys
from functools import cache
from importlib import import_module
from threading import Thread
from wsgiref.types import WSGIApplication

from django.db import connection, connections
from django.template.loader import get_template
from django.urls import reverse

from wiki.config.server.buffering import BufferingServer

# At Python's default of 700 the collector keeps going over a verdict's short-lived objects.
# Much above this, the garbage shows in a worker's memory.
_GC_THRESHOLD = 3000
# A verdict gives up the interpreter a dozen times. Behind a costly request, Python's default
# would have it wait 5 ms each time.
_THREAD_SWITCH_SECONDS = 0.001
# The pool backs off while the database is away. Giving up soon lets the next request try afresh.
_POOL = {"min_size": 1, "max_size": 3, "timeout": 5, "reconnect_timeout": 5}
_BUSIEST_TEMPLATES = ["base.html", "articles/article.html", "rulings/ruling.html"]


def start_worker() -> BufferingServer:
    """What Granian calls in each new worker, to get the application."""
    exit_with_parent()
    application = load_application()
    _pool_connections()
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
    return BufferingServer(application)


def _pool_connections() -> None:
    """Has this worker's threads share a few connections to PostgreSQL.

    Commands have no pool: they need one connection, and a pool hides why connecting failed.
    """
    if connection.vendor == "postgresql":
        connection.settings_dict["CONN_MAX_AGE"] = 0
        connection.settings_dict["OPTIONS"]["pool"] = _POOL


@cache
def load_application() -> WSGIApplication:
    """Imports the site, but compiles no rulebook. Forked workers share what a parent loaded."""
    application: WSGIApplication = import_module("wiki.config.wsgi").application
    connections.close_all()  # A forked worker must not share its parent's connection.
    reverse("home")  # Imports every view.
    # The digest must be of the running code, and an upgrade may replace the files later.
    import_module("wiki.offline.release").code_digest()
    for name in _BUSIEST_TEMPLATES:
        get_template(name)
    gc.collect()
    gc.freeze()
    gc.set_threshold(_GC_THRESHOLD)
    return application


def exit_with_parent() -> None:
    """Ends this process if its parent is killed, or it would hold the port against a restart."""
    parent = multiprocessing.parent_process()
    if parent is None:
        return

    def wait_then_exit() -> None:
        parent.join()
        os._exit(1)

    Thread(target=wait_then_exit, daemon=True).start()
