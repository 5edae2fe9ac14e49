"""Worker threads."""

import threading
import time
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any, TypeAlias

Post: TypeAlias = Callable[[object], None]


class Pool:
    """Daemon threads, unlike an executor's, so that a hung download cannot keep the process alive.

    A task reports its own result. If it raises, the exception is posted, and ends the crawl.
    """

    def __init__(self, name: str, size: int, post: Post) -> None:
        self._post = post
        self._tasks: SimpleQueue[tuple[Callable[..., None], tuple[Any, ...]] | None] = SimpleQueue()
        self._stopped = False
        self._threads = [threading.Thread(target=self._work, name=f"{name}-{n}", daemon=True) for n in range(size)]
        for thread in self._threads:
            thread.start()

    def submit(self, task: Callable[..., None], *arguments: Any) -> None:
        self._tasks.put((task, arguments))

    def stop(self, seconds: float) -> None:
        """Cancel the tasks that have not begun, and wait so long for the others."""
        self._stopped = True
        for _ in self._threads:
            self._tasks.put(None)
        deadline = time.monotonic() + seconds
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _work(self) -> None:
        while (entry := self._tasks.get()) and not self._stopped:
            try:
                entry[0](*entry[1])
            except BaseException as error:
                self._post(error)
            # An idle thread must not keep its last response alive.
            del entry
