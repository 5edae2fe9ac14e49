"""What a definition says about its items' keys, their changes, and the pages that add to them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import Any

from declarative.definition import Definition, walk
from declarative.definition.model import Field, PageType, Transform
from declarative.runs.incremental.listings import Memo
from declarative.runs.inputs import file_checksum
from declarative.runs.storage.digests import digest
from declarative.watch.keys import plain_key
from declarative.watch.rules import WatchedType
from rubberneck.model import Part
from rubberneck.store import codec


class Rules:
    """By page type, there are digests of the rules `of_parts` (its detail pages) and `of_page` (with its own)."""

    def __init__(self, definition: Definition) -> None:
        assert definition.incremental
        self.definition = definition
        self._keys = definition.incremental.keys
        pages = definition.pages
        behind = {name: self._behind(page) for name, page in pages.items()}
        self.of_parts = {
            name: self._digest(behind[name], [self._written(name).get("detail"), page.unique])
            for name, page in pages.items()
        }
        self.of_page = {name: self._digest([page, *behind[name]], None) for name, page in pages.items()}
        # A page that is not fetched gives no links, so whatever lies behind it would be lost.
        self.may_spare_parts = {name for name in pages if not any(map(_leads_on, behind[name]))}
        self.may_spare_page = {
            name for name in self.may_spare_parts if not (_leads_on(pages[name]) or pages[name].next)
        }
        self._files = {field.name for field in walk(pages, Field) if field.type in ("file", "image")}
        self._watched = lru_cache(maxsize=256)(self._watched_of)

    def memo(
        self,
        item_type: str,
        page_type: str,
        values: Mapping[str, Any],
        identity: Mapping[str, Any],
        parts: Sequence[Part],
    ) -> Memo:
        """For an item as its list gave it."""
        watched = self._watched(item_type, tuple(values))
        # A file's field is still null, so its address stands in. A detail page's address may change at no cost.
        wanted = [
            (part.place, part.request.save_to)
            for part in parts
            if part.request.role != "file" or part.place[0] in watched
        ]
        content = _long_digest([self.counted(item_type, values), wanted])
        names = self._keys.get(page_type, ())
        if key := key_of(names, values, identity):
            return Memo(item_type, page_type, key, codec.dumps(names), content)
        links = [part.request.fingerprint() for part in parts]
        return Memo(item_type, page_type, _long_digest([content, links]), "", content)

    def counted(self, item_type: str, values: Mapping[str, Any]) -> dict[str, Any]:
        """The values whose change makes an item changed."""
        return {name: values[name] for name in self._watched(item_type, tuple(values)) if values[name] is not None}

    def key_names(self, page_type: str) -> tuple[str, ...]:
        return self._keys.get(page_type, ())

    def has_its_files(self, value: Any, is_file: bool = False) -> bool:
        """Whether every file that an item names is still there."""
        if not self._files:
            return True
        if isinstance(value, dict):
            return all(self.has_its_files(inner, name in self._files) for name, inner in value.items())
        if isinstance(value, list):
            return all(self.has_its_files(inner, is_file) for inner in value)
        is_path = is_file and isinstance(value, str) and Path(value).is_relative_to(self.definition.settings.files_dir)
        return not is_path or Path(value).exists()

    def _watched_of(self, item_type: str, columns: tuple[str, ...]) -> list[str]:
        return sorted(WatchedType(self.definition, item_type, columns).watched, key=str)

    def _behind(self, page: PageType) -> list[PageType]:
        found: dict[str, PageType] = {}
        waiting = [page]
        while waiting:
            for rule in waiting.pop().details:
                if rule.to not in found:
                    found[rule.to] = self.definition.pages[rule.to]
                    waiting.append(found[rule.to])
        return list(found.values())

    def _written(self, name: str) -> dict[str, Any]:
        return {key: rule for key, rule in (self.definition.written["pages"][name] or {}).items() if key != "cache"}

    def _digest(self, pages: list[PageType], ways: Any) -> str:
        definition = self.definition
        settings = definition.settings
        has_python = any(page.process or page.parse for page in pages) or "python" in _transforms(pages)
        python = file_checksum(definition.python) if definition.python and has_python else None
        reading = [settings.locale, settings.timezone, settings.encoding] if pages else None
        return digest([ways, [self._written(page.name) for page in pages], reading, python])


def key_of(names: Iterable[str], values: Mapping[str, Any], identity: Mapping[str, Any]) -> str | None:
    """None if the item has no value for it."""
    key = [plain_key(values.get(name, identity.get(name))) for name in names]
    return _long_digest(key) if any(value is not None for value in key) else None


def _long_digest(value: Any) -> str:
    """Long enough that no two of billions are the same."""
    return blake2b(codec.dumps(value).encode(), digest_size=12).hexdigest()


def _leads_on(page: PageType) -> bool:
    return bool(page.follow or page.parse)


def _transforms(pages: list[PageType]) -> Iterator[str]:
    return (step.name for step in walk(pages, Transform))
