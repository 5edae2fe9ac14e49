"""Deadlines for blocking sockets.

The `timeout` of `requests` and `urllib.request` is for each read, so a dripping answer outlives it. Here sockets
block, and one thread shuts down those whose time is up.
"""

import socket
import threading
from contextlib import suppress
from io import RawIOBase
from time import monotonic

from rubberneck.downloader.http import errors
from rubberneck.errors import RequestError

# A file may take this many times `timeout`, so long as it keeps coming.
FILE_TIMEOUTS = 120


class Deadline:
    """When one exchange must be over."""

    def __init__(self, seconds: float, watchdog: "Watchdog") -> None:
        self.seconds = seconds
        self.began = monotonic()
        self.at = self.began + seconds
        self._watchdog = watchdog
        self._hold: RawIOBase | None = None

    def watch(self, sock: socket.socket) -> None:
        """Interrupt this socket when the time is up."""
        self.release()
        # Delays the socket's real closing, so the watchdog never shuts down a descriptor that has been reused.
        self._hold = sock.makefile("rb", buffering=0)
        self._watchdog.add(self, sock)

    def release(self) -> None:
        """Call this before the socket is reused. It is still whole if the deadline has not passed."""
        if self._hold is not None:
            self._watchdog.remove(self)
            self._hold.close()
            self._hold = None

    @property
    def passed(self) -> bool:
        return monotonic() >= self.at

    def left(self) -> float:
        """The seconds that remain. Raises if there are none."""
        left = self.at - monotonic()
        if left <= 0:
            raise self.error_for()
        return left

    def renew(self) -> None:
        if not self.passed:
            self.at = min(monotonic() + self.seconds, self.began + self.seconds * FILE_TIMEOUTS)

    def error_for(self) -> RequestError:
        return errors.error_for(errors.TIMEOUT, f"no whole response after {round(self.at - self.began, 2):g} s")


class Watchdog:
    """Interrupts sockets at their deadlines. Its thread ends when it wakes to nothing."""

    def __init__(self) -> None:
        # Guards all below. Held while a socket is shut down, so that its owner cannot close it meanwhile.
        self._lock = threading.Lock()
        self._changed = threading.Condition(self._lock)
        self._watched: dict[Deadline, socket.socket] = {}
        self._wakes_at: float | None = None
        self.stopped = False

    def add(self, deadline: Deadline, sock: socket.socket) -> None:
        with self._lock:
            if self.stopped:
                raise errors.error_for(errors.CLOSED)
            self._watched[deadline] = sock
            if self._wakes_at is None:
                threading.Thread(target=self._run, name="rubberneck-deadlines", daemon=True).start()
                self._wakes_at = deadline.at
            elif deadline.at < self._wakes_at:
                self._changed.notify()

    def remove(self, deadline: Deadline) -> None:
        with self._lock:
            self._watched.pop(deadline, None)

    def stop(self) -> None:
        """End every watched exchange now."""
        with self._lock:
            self.stopped = True
            for deadline, sock in self._watched.items():
                deadline.at = deadline.began
                _interrupt(sock)
            self._watched.clear()
            self._changed.notify()

    def _run(self) -> None:
        with self._lock:
            while True:
                for deadline in [deadline for deadline in self._watched if deadline.passed]:
                    _interrupt(self._watched.pop(deadline))
                self._wakes_at = min((deadline.at for deadline in self._watched), default=None)
                if self._wakes_at is None:
                    return
                self._changed.wait(self._wakes_at - monotonic())


def _interrupt(sock: socket.socket) -> None:
    with suppress(OSError):
        # Not SSLSocket's own method, which would pull its TLS state from under the reading thread.
        socket.socket.shutdown(sock, socket.SHUT_RDWR)
