"""A run in a child process. `child.py` is the other end."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

_COMMAND = [sys.executable, "-P", "-Xutf8", "-m", "declarative.app.child"]
_COUNTS = ("pages", "items", "done", "failed")


class RunProcess:
    """Any thread may use it. The `task` is as `child.py` reads it, and `folder` is the child's working folder."""

    def __init__(self, task: Mapping[str, Any], folder: Path | None = None) -> None:
        self.was_stopped = False
        self._latest: dict[str, Any] = {}
        self._moved_at = time.monotonic()
        # In a session of its own, so that a Ctrl-C reaches it once, through `stop`.
        self._child = subprocess.Popen(
            _COMMAND,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            cwd=folder,
        )
        # Not as arguments, which other users of the machine can see.
        request = json.dumps(task)
        self._listener = threading.Thread(target=self._talk, args=(request,), daemon=True)
        self._listener.start()

    @property
    def is_running(self) -> bool:
        return self._listener.is_alive()

    @property
    def idle_seconds(self) -> float:
        """How long ago it last made progress, or began."""
        return time.monotonic() - self._moved_at

    def progress(self) -> dict[str, Any]:
        """The latest counts: `pages`, `items`, `done`, `failed`, `pending` and `seconds`. It is empty at first."""
        return dict(self._latest.get("progress", {}))

    def stop(self, *, within: float | None = None) -> None:
        """Let the requests under way end, and leave the run to be resumed. A second call does not wait for them.

        With `within`, it has ended after so many seconds. Windows kills it outright. A run loses nothing by that.
        """
        self.was_stopped = True
        self._child.terminate()
        if within is None:
            return
        self.wait(within / 2)
        self._child.terminate()
        self.wait(within / 2)
        if sys.platform != "win32" and self._child.poll() is None:
            # The group is its own, and has any browser that it started.
            with suppress(ProcessLookupError):
                os.killpg(self._child.pid, signal.SIGKILL)
        self.wait(within / 4)

    def wait(self, seconds: float | None = None) -> None:
        self._listener.join(seconds)

    def result(self) -> dict[str, Any] | None:
        """None while it runs. Then `exit_status`, and either `stats` or an `error` with its `id` and `message`."""
        if self.is_running:
            return None
        status = self._child.returncode
        died = {"error": {"id": "process-died", "message": f"the run's process ended with the status {status}"}}
        return {"exit_status": status, "stats": None, "error": None, **self._latest.get("result", died)}

    def _talk(self, request: str) -> None:
        assert self._child.stdin
        assert self._child.stdout
        with suppress(OSError), self._child.stdin:
            self._child.stdin.write(request.encode())
        with self._child.stdout:
            for line in self._child.stdout:
                # A kill may cut the last line short.
                with suppress(ValueError):
                    self._hear(json.loads(line))
        self._child.wait()

    def _hear(self, news: dict[str, Any]) -> None:
        before = self.progress()
        self._latest |= news
        after = self.progress()
        if any(before.get(name) != after.get(name) for name in _COUNTS):
            self._moved_at = time.monotonic()
