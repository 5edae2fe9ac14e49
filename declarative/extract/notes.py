"""What extraction has to tell the summary."""

from typing import Literal, NamedTuple, TypeAlias

Kind: TypeAlias = Literal["unreadable", "dropped", "unmatched", "skipped"]


class Note(NamedTuple):
    """The summary groups by `reason`, so scraped text goes in `example` only."""

    kind: Kind
    reason: str
    example: str
    url: str


class Unreadable(Exception):
    """A value cannot be converted. The message, if any, says what would help, and holds no scraped text."""
