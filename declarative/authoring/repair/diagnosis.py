"""What repair has to say about one selector."""

from dataclasses import dataclass, field, replace
from typing import Any

from declarative.definition.model import Each, KeyPath, Selection
from declarative.definition.yaml.selections import keys_of, shortest
from declarative.definition.yaml.writing import inline


@dataclass(frozen=True, kw_only=True)
class Diagnosis:
    """With `new` keys it is a repair, and `message` is how well they do. Without, `message` is why nothing is changed.

    One that `is_harmless` is only worth knowing. `needs` is the place of an `each` whose repair this one relies on.
    """

    at: KeyPath
    old: dict[str, Any]
    message: str
    new: dict[str, Any] = field(default_factory=dict)
    selection: Selection | None = None  # what `new` says, for a field or a link
    is_guess: bool = False
    is_harmless: bool = False
    needs: KeyPath | None = None

    @property
    def name(self) -> str:
        steps = (step + 1 if isinstance(step, int) else step for step in self.at[1:] if step != "fields")
        return ".".join(map(str, steps))

    def withdrawn(self, why: str) -> "Diagnosis":
        """A repair that is only told of, and not made."""
        return replace(self, new={}, message=f"{inline(shortest(self.new))} {self.message}, {why}")

    def __str__(self) -> str:
        if self.new:
            return f"{self.name}: {inline(shortest(self.new))} {self.message}"
        return f"{self.name}: {self.message}"


def each_keys(each: Each) -> dict[str, Any]:
    keys = keys_of(each.selection)
    if each.table:
        keys["table"] = keys.pop("css", None)
    return keys | {key: value for key, value in (("header_row", each.header_row), ("siblings", each.siblings)) if value}
