"""What `init` is asked for, and what is proposed for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from declarative.authoring.infer.examples.example import Example
from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.init.source import Source
from declarative.authoring.init.wording import doubt_text
from declarative.definition.model import PageType
from rubberneck.errors import RubberneckError
from rubberneck.logger import printable


@dataclass(frozen=True)
class Job:
    """A definition is wanted at `path`. The examples are on the first page; without any, `number` picks a list."""

    path: Path
    pages: Sequence[Outline]
    source: Source
    examples: Sequence[Example] = ()
    number: int | None = None

    def failure(self, cause: str, *details: str) -> RubberneckError:
        """Make the error for a job that cannot be done, with whatever could not be had on the way."""
        lines = [f"nothing was written, as {cause}", *details, *map(doubt_text, self.source.doubts)]
        return RubberneckError("\n  ".join(printable(self.source.secrets.mask(line)) for line in lines))


@dataclass(frozen=True)
class Proposal:
    """Page types, and the pages that the first of them was made on. `lists` describe those of the first page.

    `starts` are the keys of each start entry, where those are not just the pages that were given.
    """

    page_types: Sequence[PageType]
    pages: Sequence[Outline]
    lists: Sequence[str] = ()
    starts: Sequence[Mapping[str, Any]] = ()
    output: Mapping[str, Any] | None = None
