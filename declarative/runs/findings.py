"""What a run has to say, as data. `wording/sentences.py` puts it into words, and docs/ids.md lists the ids."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from rubberneck.model import Secrets

# The endings of a run that has all that it was allowed.
LIMITS = ("max_items", "max_pages")
# Facts that hold a name from the definition, or one of ours, and never a secret.
_NAMES = ("field", "other", "item_type", "page_type", "cause", "limit", "scheduler")


@dataclass(frozen=True, init=False)
class Finding:
    """A problem, a note or the reason for a gap. Its `facts` are JSON values, by name."""

    id: str
    facts: Mapping[str, Any]

    def __init__(self, id: str, **facts: Any) -> None:
        object.__setattr__(self, "id", id)
        object.__setattr__(self, "facts", facts)

    def to_json(self) -> dict[str, Any]:
        return {"id": self.id, **self.facts}

    def masked(self, secrets: Secrets) -> "Finding":
        facts = {name: value if name in _NAMES else secrets.mask_all(value) for name, value in self.facts.items()}
        return Finding(self.id, **facts)


@dataclass(frozen=True)
class Ending:
    """Why a run ended early. `cause` is the id of the error behind it, and `detail` what that error said."""

    id: str
    detail: str = ""
    cause: str = ""
    signal: int | None = None

    @property
    def is_limit(self) -> bool:
        return self.id in LIMITS

    def masked(self, secrets: Secrets) -> Self:
        return replace(self, detail=secrets.mask(self.detail))
