"""A limit on the time that a library may spend on a file which a site has chosen."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

_CALLS_BETWEEN_LOOKS = 10_000


class OutOfTime(BaseException):
    """It is no Exception, so that a library which passes over faults in a file does not pass over this."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise OutOfTime in this thread once it has worked for so long. Time that other threads take does not count.

    A thread cannot be stopped from outside, so the clock is read as Python functions are called.
    """
    end = time.thread_time() + seconds
    calls = 0

    def on_call(*event: object) -> None:
        nonlocal calls
        calls += 1
        if not calls % _CALLS_BETWEEN_LOOKS and time.thread_time() > end:
            raise OutOfTime

    earlier = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(earlier)
