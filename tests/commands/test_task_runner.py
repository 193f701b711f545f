"""The process that `serve` starts to run tasks, and `run-tasks`."""

import os
import signal
import sys
import time
from pathlib import Path

import pytest

from tests.support.rulebooks import ROOT
from tests.support.servers import run, started

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Processes are found in /proc.")


def enqueue(data, file):
    code = f"from tests.support.file_tasks import hold; hold.enqueue({str(file)!r})"
    result = run(data, "shell", "-c", code)
    assert result.returncode == 0, result.stderr


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def runners(file):
    """The id of the process of each attempt so far."""
    if not file.exists():
        return []
    return [int(line) for line in file.read_text().split()]


def is_alive(pid):
    try:
        return "State:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


@pytest.mark.parametrize(("method", "ending"), [("fork", "SIGTERM"), ("spawn", "SIGKILL")])
def test_a_killed_runner_is_replaced_and_no_runner_outlives_serve(
    tmp_path, new_filled_site, method, ending
):
    script = tmp_path / "start.py"
    script.write_text(
        f"import multiprocessing, sys\nsys.path.insert(0, {str(ROOT)!r})\n"
        "from wiki.config.cli import main\n"
        f"if __name__ == '__main__':\n    multiprocessing.set_start_method({method!r})\n"
        "    main()\n"
    )
    data = new_filled_site()
    file = tmp_path / "attempts"
    with started(data, [sys.executable, str(script)]) as (_, server):
        enqueue(data, file)
        wait_until(lambda: runners(file))
        os.kill(runners(file)[0], signal.SIGKILL)
        wait_until(lambda: len(runners(file)) == 2)
        successor = runners(file)[1]
        assert os.getpriority(os.PRIO_PROCESS, successor) > 0
        if ending == "SIGTERM":
            file.with_suffix(".release").touch()
        server.send_signal(signal.Signals[ending])
        wait_until(lambda: not is_alive(successor))


def test_run_tasks_can_stop_when_the_queue_is_empty(tmp_path):
    data = tmp_path / "data"
    file = tmp_path / "attempts"
    file.with_suffix(".release").touch()
    assert run(data, "run-tasks", "--once").returncode == 0
    enqueue(data, file)
    assert run(data, "run-tasks", "--once").returncode == 0
    assert len(runners(file)) == 1
