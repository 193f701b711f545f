"""A PostgreSQL server of the tests' own, on loopback."""

import atexit
import hashlib
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import psycopg

IS_WANTED = os.environ.get("TEST_DATABASE") == "postgresql"


class Cluster:
    def __init__(self):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))
        self.pg_ctl = shutil.which("pg_ctl") or (debian and debian[-1])
        assert self.pg_ctl, "PostgreSQL is not installed: there is no pg_ctl."
        self.folder = tempfile.mkdtemp(prefix="chargewiki-postgresql-")
        self.user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
        if self.user:
            shutil.chown(self.folder, self.user)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.control("init", "-o", "--no-sync -A trust -U wiki -E UTF8 --locale C.UTF-8")
        self.start()
        atexit.register(shutil.rmtree, self.folder)
        atexit.register(self.stop)

    def control(self, *arguments):
        command = [self.pg_ctl, "-D", self.folder, "-l", f"{self.folder}/log", *arguments]
        subprocess.run(command, user=self.user, cwd="/", check=True, capture_output=True)

    def start(self):
        self.control("start", "-o", f"-h 127.0.0.1 -p {self.port} -k {self.folder} -F")

    def stop(self):
        self.control("stop", "-m", "immediate")

    def url(self, owner, copy_of=None):
        """Of a database that is made when `owner` first asks. It may start as another owner's."""
        name = database_name(owner)
        template = database_name(copy_of) if copy_of else "template1"
        server = f"postgresql://wiki@127.0.0.1:{self.port}"
        with (
            psycopg.connect(f"{server}/postgres", autocommit=True) as connection,
            suppress(psycopg.errors.DuplicateDatabase),
        ):
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return f"{server}/{name}"


def database_name(owner):
    return f"site_{hashlib.sha256(str(owner).encode()).hexdigest()[:12]}"


@contextmanager
def pgbouncer(url):
    """Yields the address of that database behind a PgBouncer in transaction mode."""
    program = shutil.which("pgbouncer") or "/usr/sbin/pgbouncer"
    folder, name = Path(cluster().folder), url.rpartition("/")[2]
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (folder / "pgbouncer.ini").write_text(
        f"[databases]\n{name} = host=127.0.0.1 port={cluster().port} user=wiki\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        "auth_type = any\npool_mode = transaction\nserver_round_robin = 1\nmin_pool_size = 3\n"
    )
    command = [program, "--quiet", folder / "pgbouncer.ini"]
    with subprocess.Popen(command, user=cluster().user, cwd="/") as process:
        try:
            yield f"postgresql://wiki@127.0.0.1:{port}/{name}"
        finally:
            process.terminate()


cluster = cache(Cluster)


def variables(owner):
    if not IS_WANTED:
        return {}
    return {"DATABASE_URL": cluster().url(owner), "CHARGEWIKI_SECRET_KEY": "only-for-tests"}
