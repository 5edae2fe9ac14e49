"""A private PostgreSQL server on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psycopg
import pytest

from tests.support.server import wait_until

PASSWORD = "only-for-tests"


class Postgres:
    def __init__(self, port):
        self.port, self._numbers = port, count()

    def url(self, database="postgres", user="owner", password=PASSWORD):
        return f"postgresql://{user}:{password}@127.0.0.1:{self.port}/{database}"

    def new_database(self, options=""):
        """Gives its name."""
        name = f"test_{next(self._numbers)}"
        query(self.url(), f"CREATE DATABASE {name} {options}")
        return name

    def answers(self):
        try:
            return bool(query(self.url(), "SELECT 1"))
        except psycopg.OperationalError:
            return False


def query(url, sql):
    with psycopg.connect(url, autocommit=True, client_encoding="utf8") as connection:
        cursor = connection.execute(sql)
        return cursor.fetchall() if cursor.description else None


def _programs():
    """Debian keeps the server's programs off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not found:
        pytest.skip("needs a PostgreSQL server: install the package postgresql")
    return Path(found).resolve().parent


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def private_postgres():
    programs, server = _programs(), Postgres(_free_port())
    # The server refuses to run as root, and no other user can enter pytest's own folders.
    with tempfile.TemporaryDirectory() as folder:
        how = {"cwd": folder, "stdout": subprocess.DEVNULL}
        if os.geteuid() == 0:
            shutil.chown(folder, "nobody")
            how["user"] = "nobody"
        password = Path(folder, "password")
        password.write_text(PASSWORD)
        password.chmod(0o644)
        options = ["-U", "owner", "-A", "scram-sha-256", "--pwfile=password", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run([programs / "initdb", "-D", "data", *options], check=True, **how)
        options = ["-h", "127.0.0.1", "-p", str(server.port), "-k", "", "-F", "--log_min_messages=fatal"]
        with subprocess.Popen([programs / "postgres", "-D", "data", *options], **how) as process:
            try:
                wait_until(lambda: process.poll() is not None or server.answers())
                assert process.poll() is None, "PostgreSQL did not start"
                yield server
            finally:
                process.send_signal(signal.SIGQUIT)
