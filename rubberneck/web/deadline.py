"""A limit on the time that a library may spend on a file which a site has chosen."""

import ctypes
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class OutOfTime(BaseException):
    """It is no Exception, so that a library which passes over faults in a file does not pass over this."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise OutOfTime in this thread after so long, both of the clock and of the process's work.

    So neither a busy machine nor work on other cores shortens it.

    A signal reaches only the main thread, and a trace function makes pdfminer three times slower. So a second thread
    has the interpreter raise it.
    """
    worker = ctypes.c_ulong(threading.get_ident())
    ends = {clock: clock() + seconds for clock in (time.monotonic, time.process_time)}
    is_over = threading.Event()
    lock = threading.Lock()

    def left() -> float:
        return max(end - clock() for clock, end in ends.items())

    def watch() -> None:
        while not is_over.wait(max(0.05, left())):
            with lock:
                if left() <= 0 and not is_over.is_set():
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(worker, ctypes.py_object(OutOfTime))
                    return

    watcher = threading.Thread(target=watch, name="time limit", daemon=True)
    watcher.start()
    try:
        yield
    finally:
        with lock:
            is_over.set()
        watcher.join()
