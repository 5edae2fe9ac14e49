"""How page types lead to each other, and which values arrive at each."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from declarative.definition.diagnostics import StopChecking, shown
from declarative.definition.formats import format_named
from declarative.definition.model import is_hidden_name
from declarative.definition.yaml.located import Located
from rubberneck.registry import nearest, suggest

MAX_PAGE_TYPES = 200


@dataclass
class Arrivals:
    """What is known on a page from the ways that lead to it. If it is open, the run may know more."""

    loops: set[str] = field(default_factory=set)  # `for` values
    carried: set[str] = field(default_factory=set)
    is_open: bool = False
    lent: set[str] = field(default_factory=set)  # by the `carry` of a detail rule, to this page type alone

    def __or__(self, other: "Arrivals") -> "Arrivals":
        is_open = self.is_open or other.is_open
        return Arrivals(self.loops | other.loops, self.carried | other.carried, is_open, self.lent | other.lent)


def _from_start(start: Located) -> Arrivals:
    has_columns = "from_file" in start and "url" in start
    return Arrivals(set(start["for"].names()), is_open=has_columns or _hides(start, "for"))


def _from_rule(rule: Located) -> Arrivals:
    return Arrivals(carried=set(rule["carry"].names()), is_open=_hides(rule, "carry"))


def _hides(node: Located, key: str) -> bool:
    """Whether a mistake may hide names under this key."""
    return node[key].is_unsure or (key not in node and node.is_unsure and not node.is_broken)


class Graph:
    """The ways between page types, taken from the values as written, so that one mistake hides no other."""

    def __init__(self, top: Located) -> None:
        self.pages = dict(top["pages"].items())
        if len(self.pages) > MAX_PAGE_TYPES:
            message = f"there are too many page types: the limit is {MAX_PAGE_TYPES}"
            top["pages"].error("limit", message, "split the definition into several", on_key=True)
            raise StopChecking
        self.first = next(iter(self.pages), "")
        self.arrivals: dict[str, Arrivals] = {}
        self._meant: dict[str, str | None] = {}
        starts = top["start_urls"].entries()
        # A hook's requests may go to any page type, and so may a link that has a mistake.
        self.is_sure = bool(starts) and not top["pages"].is_unsure
        # Each page type's detail rules, with the page types that they lead to.
        self.details = {
            name: [(rule, self.target(rule, name)) for rule in page["detail"].entries()]
            for name, page in self.pages.items()
        }
        self._chains = {name: self._chain(name, with_lists=False) for name in self.pages}
        ways = [(self.target(start, self.first), _from_start(start)) for start in starts]
        self._spread(list(ways))
        crawled = set(self.arrivals)
        lookups = [lookup for _, lookup in top["lookups"].items() if "to" in lookup]
        self._spread([(self.target(lookup, ""), _from_start(lookup)) for lookup in lookups])
        self.for_lookups = self.arrivals.keys() - crawled
        has_hook = any("parse" in self.pages[name] for name in self.arrivals)
        self.is_sure &= not has_hook
        unreached = [name for name in self.pages if name not in self.arrivals]
        self.unreachable = unreached if self.is_sure else []
        # Once the way to it is mended, such a page type may get any value that the definition passes on.
        anything = Arrivals(is_open=has_hook)
        for _, arrivals in ways:
            anything |= arrivals
        for page in self.pages.values():
            for rule in page["follow"].entries():
                anything |= _from_rule(rule)
        self._spread([(name, anything) for name in unreached])
        if has_hook:
            self._spread([(name, Arrivals(is_open=True)) for name in self.pages])

    def target(self, rule: Located, default: str) -> str:
        """The page type that a rule leads to; the nearest in name if it names none that exists."""
        name: str = rule["to"].get(default)
        if rule["to"].is_broken or (rule.is_unsure and "to" not in rule):
            self.is_sure = False
            return ""
        if name in self.pages or not self.pages or (not default and "to" not in rule):
            return name
        rule["to"].unknown("unknown-page", name, f"there is no page type {shown(name)}", suggest(name, self.pages))
        if name not in self._meant:
            self._meant[name] = nearest(name, self.pages)
        self.is_sure &= self._meant[name] is not None
        return self._meant[name] or ""

    def details_after(self, name: str) -> list[str]:
        """The page types that an item of this one goes on to, in order."""
        return list(self._chains.get(name, ()))

    def details_before(self, name: str) -> list[str]:
        return [other for other, chain in self._chains.items() if name in chain]

    def parts_of(self, name: str) -> list[str]:
        """The page types that an item of this one waits for: its details, and the lists that it holds."""
        return list(self._chain(name, with_lists=True))

    def list_names(self, name: str) -> list[str]:
        """The fields of its items that a detail rule fills with `as`."""
        return [rule["as"].value for rule, _ in self.details[name] if rule["as"].value]

    def field_names(self, names: Iterable[str]) -> list[str]:
        return [field for name in names for field in (*self.fields_of(name), *self.list_names(name))]

    def fields_of(self, name: str, expanded: int | None = None) -> dict[str, Located]:
        """The rules of its items' fields, once all of its `expand` is done, or so many entries."""
        page = self.pages[name]
        fields = dict(page["page_fields"].items()) | dict(page["fields"].items())
        for entry in page["expand"].texts()[:expanded]:
            if entry.value in fields and "fields" in fields[entry.value]:
                inner = fields.pop(entry.value)["fields"]
                fields |= {key: rule for key, rule in inner.items() if not is_hidden_name(key)}
        return fields

    def leads_on(self, name: str) -> bool:
        """Whether its links or hooks may give items of other kinds."""
        return any(key in self.pages[name] for key in ("follow", "parse", "process"))

    def has_unknown_fields(self, name: str) -> bool:
        """Whether its items have fields that the definition does not name."""
        page = self.pages[name]
        has_columns = format_named(page["format"].value).has_rows or "table" in page["each"]
        is_unsure = any(node.is_unsure for node in (page, page["fields"], page["page_fields"]))
        fields = self.fields_of(name)
        # A list that is still there was not made by `fields`, so its objects may have any keys.
        expanded = [entry.value for entry in page["expand"].texts()]
        expands_json = any(field in fields and "type" not in fields[field] for field in expanded)
        return is_unsure or expands_json or ("fields" not in page and (has_columns or page["each"].is_unsure))

    def _chain(self, name: str, *, with_lists: bool) -> dict[str, None]:
        chain: dict[str, None] = {}
        pending = [name]
        while pending:
            for rule, target in self.details[pending.pop(0)]:
                if target in self.pages and target not in chain and (with_lists or "as" not in rule):
                    chain[target] = None
                    pending.append(target)
        return chain

    def _spread(self, pending: list[tuple[str, Arrivals]]) -> None:
        while pending:
            name, new = pending.pop()
            if name not in self.pages:
                continue
            old = self.arrivals.get(name)
            if old is not None:
                new = old | new
            if new == old:
                continue
            self.arrivals[name] = new
            page = self.pages[name]
            self.is_sure &= not page.is_unsure
            onward = Arrivals(new.loops, new.carried, new.is_open)
            pending += [(self.target(rule, name), onward | _from_rule(rule)) for rule in page["follow"].entries()]
            for rule, target in self.details[name]:
                # Items share their target, so it gets nothing of any one of them but what the rule names.
                lent = {entry.value for entry in rule["carry"].texts()}
                pending.append((target, Arrivals(new.loops, set(), new.is_open or rule["carry"].is_broken, lent)))
