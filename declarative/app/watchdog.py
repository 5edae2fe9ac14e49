"""Ends a process that is too stuck to heed a second Ctrl-C."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

# It is a process, since C code that holds the GIL stops every thread. It reads the numbers of the signals that come.
_WATCHDOG = f"""
import os, sys, time
stops, watched = 0, int(sys.argv[1])
while stops < 2 and (number := os.read(0, 1)):
    stops += number[0] in ({signal.SIGINT:d}, {signal.SIGTERM:d})
if stops == 2:
    time.sleep(1.5)
    if os.getppid() == watched:
        os.kill(watched, 9)
"""


@contextmanager
def watchdog() -> Iterator[None]:
    """A run loses nothing by being killed."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    process = subprocess.Popen(
        [sys.executable, "-ISc", _WATCHDOG, str(os.getpid())],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    assert process.stdin
    os.set_blocking(process.stdin.fileno(), False)
    earlier = signal.set_wakeup_fd(process.stdin.fileno(), warn_on_full_buffer=False)
    try:
        yield
    finally:
        signal.set_wakeup_fd(earlier)
        process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.1)
