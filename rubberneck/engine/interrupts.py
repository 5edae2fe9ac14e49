"""Signals as requests to stop, so that none lands in the middle of a write."""

import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager


@contextmanager
def on_signals(numbers: Iterable[signal.Signals], handle: Callable[[list[int]], None]) -> Iterator[list[int]]:
    """Call `handle` with the signals so far, at each one. Those that someone else handles or ignores are left alone."""
    received: list[int] = []

    def receive(number: int, frame: object) -> None:
        received.append(number)
        handle(received)

    free = (signal.default_int_handler, signal.SIG_DFL)
    in_main = threading.current_thread() is threading.main_thread()
    before = {n: signal.signal(n, receive) for n in numbers if in_main and signal.getsignal(n) in free}
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
