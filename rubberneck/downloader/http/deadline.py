"""Deadlines for blocking sockets.

A socket with a timeout polls before each call, and gives up the GIL twice as often. So sockets block, and one
thread shuts down those whose time is up.
"""

import socket
import threading
from contextlib import suppress
from time import monotonic

from rubberneck.downloader.http import errors
from rubberneck.errors import RequestError

# A file may take this many times `timeout`, so long as it keeps coming.
FILE_TIMEOUTS = 120


class Deadline:
    """When one exchange must be over. `sock` is the socket that it waits on."""

    __slots__ = ("at", "began", "seconds", "sock")

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.began = monotonic()
        self.at = self.began + seconds
        self.sock: socket.socket | None = None

    @property
    def passed(self) -> bool:
        return monotonic() >= self.at

    def left(self) -> float:
        """The seconds that remain. Raises if there are none."""
        left = self.at - monotonic()
        if left <= 0:
            raise self.fault()
        return left

    def renew(self) -> None:
        if not self.passed:
            self.at = min(monotonic() + self.seconds, self.began + self.seconds * FILE_TIMEOUTS)

    def fault(self) -> RequestError:
        return errors.fault(errors.TIMEOUT, f"no whole response after {round(self.at - self.began, 2):g} s")


class Watchdog:
    """Interrupts sockets at their deadlines. Its thread ends when it wakes to nothing."""

    def __init__(self) -> None:
        # Guards all below. Held while a socket is shut down, so that its owner cannot close it meanwhile.
        self._lock = threading.Lock()
        self._changed = threading.Condition(self._lock)
        self._watched: set[Deadline] = set()
        self._wakes_at: float | None = None
        self._stopped = False

    def watch(self, deadline: Deadline, sock: socket.socket) -> None:
        with self._lock:
            if self._stopped:
                raise errors.fault(errors.CLOSED)
            deadline.sock = sock
            self._watched.add(deadline)
            if self._wakes_at is None:
                threading.Thread(target=self._run, name="rubberneck-deadlines", daemon=True).start()
                self._wakes_at = deadline.at
            elif deadline.at < self._wakes_at:
                self._changed.notify()

    def release(self, deadline: Deadline) -> None:
        """Call this before the socket is closed or reused. It is still whole if the deadline has not passed."""
        with self._lock:
            self._watched.discard(deadline)

    def stop(self) -> None:
        """End every watched exchange now."""
        with self._lock:
            self._stopped = True
            for deadline in self._watched:
                deadline.at = deadline.began
                _interrupt(deadline)
            self._watched.clear()
            self._changed.notify()

    def _run(self) -> None:
        with self._lock:
            while True:
                for deadline in [deadline for deadline in self._watched if deadline.passed]:
                    self._watched.remove(deadline)
                    _interrupt(deadline)
                self._wakes_at = min((deadline.at for deadline in self._watched), default=None)
                if self._wakes_at is None:
                    return
                self._changed.wait(self._wakes_at - monotonic())


def _interrupt(deadline: Deadline) -> None:
    if deadline.sock is not None:
        with suppress(OSError):
            # Not SSLSocket's own method, which would pull its TLS state from under the reading thread.
            socket.socket.shutdown(deadline.sock, socket.SHUT_RDWR)
