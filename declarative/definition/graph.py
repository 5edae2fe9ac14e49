"""How page types lead to each other, and which values arrive at each."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from declarative.definition.diagnostics import nearest, shown, suggestion
from declarative.definition.spot import Spot


@dataclass
class Arrivals:
    """What is known on a page from the ways that lead to it. If it is open, the run may know more."""

    loops: set[str] = field(default_factory=set)  # `for` values
    carried: set[str] = field(default_factory=set)
    is_open: bool = False


class Graph:
    """Built from the values as written, so that a mistake in one page type leaves the others to be checked."""

    def __init__(self, top: Spot) -> None:
        self.pages = dict(top["pages"].items())
        self.first = next(iter(self.pages), "")
        self.arrivals: dict[str, Arrivals] = {}
        self._meant: dict[str, str | None] = {}
        starts = top["start_urls"].entries()
        # A hook's requests may go to any page type, and so may a link that has a mistake.
        self.is_sure = bool(starts) and not top["pages"].is_unsure
        self.details = {
            name: self.target(page["detail"], name) for name, page in self.pages.items() if "detail" in page
        }
        pending = []
        for start in starts:
            is_open = start["for"].is_unsure or start.is_unsure or ("from_file" in start and "url" in start)
            pending.append((self.target(start, self.first), Arrivals(set(start["for"].names()), set(), is_open)))
        self._spread(pending)
        if any("parse" in self.pages[name] for name in self.arrivals):
            self.is_sure = False
        self.unreachable = [name for name in self.pages if name not in self.arrivals and self.is_sure]
        self._spread([(name, Arrivals(is_open=True)) for name in self.pages if self._is_unknown(name)])

    def target(self, rule: Spot, default: str) -> str:
        """The page type that a rule leads to; the nearest in name if it names none that exists."""
        name: str = rule["to"].get(default)
        if rule["to"].is_broken or (rule.is_unsure and "to" not in rule):
            self.is_sure = False
            return ""
        if name in self.pages or not self.pages:
            return name
        rule["to"].error("unknown-page", f"there is no page type {shown(name)}", suggestion(name, self.pages))
        if name not in self._meant:
            self._meant[name] = nearest(name, self.pages)
        self.is_sure &= self._meant[name] is not None
        return self._meant[name] or ""

    def details_after(self, name: str) -> list[str]:
        """The page types that an item of this one goes on to, in order."""
        chain: dict[str, None] = {}
        while (name := self.details.get(name, "")) in self.pages and name not in chain:
            chain[name] = None
        return list(chain)

    def details_before(self, name: str) -> list[str]:
        return [other for other in self.details if name in self.details_after(other)]

    def field_names(self, names: Iterable[str]) -> list[str]:
        pages = [self.pages[name] for name in names]
        return [field for page in pages for key in ("page_fields", "fields") for field in page[key].names()]

    def has_unknown_fields(self, name: str) -> bool:
        """Whether its items have fields that the definition does not name."""
        page = self.pages[name]
        has_columns = page["format"].value == "csv" or "table" in page["each"]
        is_unsure = any(spot.is_unsure for spot in (page, page["fields"], page["page_fields"]))
        return is_unsure or ("fields" not in page and (has_columns or page["each"].is_unsure))

    def _is_unknown(self, name: str) -> bool:
        return name not in self.arrivals or any("parse" in page for page in self.pages.values())

    def _spread(self, pending: list[tuple[str, Arrivals]]) -> None:
        while pending:
            name, new = pending.pop()
            if name not in self.pages:
                continue
            old = self.arrivals.get(name)
            if old is not None:
                new = Arrivals(old.loops | new.loops, old.carried | new.carried, old.is_open or new.is_open)
            if new == old:
                continue
            self.arrivals[name], page = new, self.pages[name]
            self.is_sure &= not page.is_unsure
            for rule in page["follow"].entries():
                is_open = new.is_open or rule["carry"].is_unsure or rule.is_unsure
                beyond = Arrivals(new.loops, new.carried.union(rule["carry"].names()), is_open)
                pending.append((self.target(rule, name), beyond))
            if name in self.details:
                # Items share their target, so it gets nothing of any one of them.
                pending.append((self.details[name], Arrivals(new.loops, set(), new.is_open)))
