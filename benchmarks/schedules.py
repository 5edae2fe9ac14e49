"""Keeps many scheduled definitions going under `serve`, and looks for missed or doubled runs and for growing memory.

python -m benchmarks.schedules [--sites 200] [--seconds 600] [--every 180] [--parallel 2]

Each run costs a new process, so all the sites' runs have to fit into --every on this machine.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from pathlib import Path
from threading import Thread

from benchmarks.measure import COMMAND

_PAGE = b"<ul>" + b"<li><b>tea</b></li>" * 20 + b"</ul>"
_RULES = "pages: {main: {each: li, fields: {name: b}}}\n"
_MOST_GROWTH = 1.1
_visits: defaultdict[str, list[float]] = defaultdict(list)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        _visits[self.path].append(time.monotonic())
        self.send_response(404 if self.path == "/robots.txt" else 200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(_PAGE)

    def log_message(self, format: str, *args: object) -> None:
        pass


def _megabytes(pid: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=600, help="how long it goes on")
    parser.add_argument("--every", type=float, default=180, help="each site's schedule, in seconds")
    parser.add_argument("--parallel", type=int, default=2)
    asked = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder, ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        for number in range(asked.sites):
            start = f"start_urls: [http://127.0.0.1:{server.server_port}/{number}]\n"
            Path(folder, f"site-{number}.yaml").write_text(f"{start}{_RULES}schedule: {asked.every}s\n")
        log = Path(folder, "serve.log")
        with log.open("w") as file:
            serve = subprocess.Popen([COMMAND, "serve", folder, "--parallel", str(asked.parallel)], stderr=file)
        began = time.monotonic()
        memory = []
        try:
            for tenth in range(1, 11):
                time.sleep(max(0, began + asked.seconds * tenth / 10 - time.monotonic()))
                memory.append(_megabytes(serve.pid))
            ended = time.monotonic()
        finally:
            serve.terminate()
            serve.wait()
        server.shutdown()
        lines = log.read_text()

    # A run counts as missed once it is half its interval late, and as doubled if it is that much early.
    missed = doubled = 0
    for number in range(asked.sites):
        visits = _visits[f"/{number}"]
        waits = [later - earlier for earlier, later in pairwise([began, *visits, ended])]
        missed += sum(wait > 1.5 * asked.every for wait in waits)
        doubled += sum(wait < 0.5 * asked.every for wait in waits[1:-1])
    runs = sum(len(_visits[f"/{number}"]) for number in range(asked.sites))
    failed = lines.count(": unhealthy") + lines.count(": invalid")
    print(f"{asked.sites} sites, each every {asked.every:g} s, for {asked.seconds:g} s, {asked.parallel} at once")
    print(f"{runs} runs, {lines.count(': healthy')} ended healthy, {failed} failed, {missed} missed, {doubled} doubled")
    print("MB of serve at each tenth of the time:", " ".join(f"{megabytes:.0f}" for megabytes in memory))
    is_unseen = asked.seconds < 2 * asked.every
    if is_unseen:
        print("That is too short to show a missed run: give --seconds at least twice --every.")
    return 1 if is_unseen or missed or doubled or failed or memory[-1] > _MOST_GROWTH * memory[2] else 0


if __name__ == "__main__":
    sys.exit(main())
