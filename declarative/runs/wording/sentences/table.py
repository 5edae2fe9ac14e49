"""The table from a finding's id to its words."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

_Message = TypeVar("_Message", bound=Callable[..., str])


class Words(NamedTuple):
    """`message` takes the finding's facts by name. `hint` says what to do."""

    message: Callable[..., str]
    hint: str


WORDS: dict[str, Words] = {}


def words(finding_id: str, hint: str = "") -> Callable[[_Message], _Message]:
    """Enter a function in the table."""

    def enter(message: _Message) -> _Message:
        WORDS[finding_id] = Words(message, hint)
        return message

    return enter
