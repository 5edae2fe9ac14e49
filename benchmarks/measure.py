"""Serves a folder with nginx, and times a whole process."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
COMMAND = str(Path(sys.executable).with_name("rubberneck-yaml"))
_NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{ worker_connections 1024; }}
http {{
  access_log off; log_not_found off; keepalive_requests 1000000;
  charset utf-8; types {{ text/html html; text/plain txt; }}
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  server {{ listen 127.0.0.1:{port}; root site; {rules} }}
}}
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:7.2f} s {self.megabytes:5.0f} MB"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def serving(command: Sequence[str | Path], port: int) -> Iterator[str]:
    server = subprocess.Popen(command)
    try:
        while True:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            if server.poll() is not None:
                sys.exit(f"{command[0]} did not start")
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.terminate()
        server.wait()


@contextmanager
def nginx(folder: Path, rules: str = "") -> Iterator[str]:
    """Serves FOLDER/site, and gives its URL."""
    program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin") or sys.exit("this benchmark needs nginx")
    port = free_port()
    (folder / "nginx.conf").write_text(_NGINX.format(port=port, rules=rules))
    with serving([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"], port) as url:
        yield url


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as name:
        yield Path(name)


def timed(command: Sequence[str | Path], folder: Path) -> Cost:
    began = time.monotonic()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    return Cost(time.monotonic() - began, usage.ru_maxrss / 1024)


def digest(path: Path) -> tuple[int, int]:
    """The count of items and a hash of them in any order. Streamed: a child's peak memory includes this process's."""
    count = total = 0
    with path.open("rb") as lines:
        for line in lines:
            count, total = count + 1, total + hash(json.dumps(json.loads(line), sort_keys=True))
    return count, total


def run_definition(text: str, items: int) -> Cost:
    """Time `run` on a definition that must give so many items."""
    with scratch() as folder:
        (folder / "site.yaml").write_text(text)
        cost = timed([COMMAND, "run", "site.yaml", "-q"], folder)
        if (found := digest(folder / "site.jsonl")[0]) != items:
            sys.exit(f"found {found} items, not {items}")
        return cost
