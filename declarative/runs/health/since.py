"""The lists that a run asks only for what is new since `${run.last}`. They may be empty, but must be there."""

from declarative.definition import Definition
from declarative.spider.listed import types_of_news, uses_last_run


class Since:
    """It `is_set` if the run has a value for it. `page_types` then read the answers to the requests that have it."""

    def __init__(self, definition: Definition | None, last: str | None) -> None:
        self.is_used = uses_last_run(definition)
        self.is_set = last is not None
        self.page_types = types_of_news(definition) if definition and self.is_set else set()
