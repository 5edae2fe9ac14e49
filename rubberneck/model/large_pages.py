"""A page's tree takes many times the memory of its body, so only so much of large pages is parsed at once."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from rubberneck.model.response import Response

# In bytes of body. A page that is larger than the budget is parsed alone.
_LARGE, _BUDGET = 2**20, 32 * 2**20

_changed = threading.Condition()
_sizes: list[int] = []


@contextmanager
def parsing(response: Response) -> Iterator[None]:
    """Waits for room to parse a large response, and lets go of its trees afterwards. Not to be nested."""
    if (size := len(response.body)) < _LARGE:
        yield
        return
    with _changed:
        _changed.wait_for(lambda: not _sizes or sum(_sizes) + size <= _BUDGET)
        _sizes.append(size)
    try:
        yield
    finally:
        response.forget_trees()
        with _changed:
            _sizes.remove(size)
            _changed.notify_all()
