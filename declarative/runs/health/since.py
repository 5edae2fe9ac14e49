"""The lists that a run asks only for what is new since `${run.last}`. They may be empty, but must be there."""

from declarative.definition import Definition
from declarative.spider.listed import uses_last_run


class Since:
    """It `is_set` if the run has a value for it. `page_types` then read the answers to the requests that have it."""

    def __init__(self, definition: Definition | None, last: str | None) -> None:
        self.is_used = uses_last_run(definition)
        self.is_set = last is not None
        self.page_types: set[str] = set()
        if definition and self.is_set:
            pages = definition.pages.values()
            self.page_types = {start.to for start in definition.start_urls if uses_last_run(start)}
            self.page_types |= {rule.to for page in pages for rule in page.follow if uses_last_run(rule)}
            self.page_types |= {page.name for page in pages if uses_last_run([page.render, page.steps])}
