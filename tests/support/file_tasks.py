"""A task for a real server to run, which a test watches and steers through files."""

import os
import time
from pathlib import Path

from django_tasks import task


@task
def hold(name):
    """Adds its process's id to a file, and waits for a `.release` file beside that."""
    file = Path(name)
    with file.open("a") as attempts:
        attempts.write(f"{os.getpid()}\n")
    while not file.with_suffix(".release").exists():
        time.sleep(0.1)
