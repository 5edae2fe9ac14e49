"""Masks the secrets that links brought into what `watch` kept, before items were masked for them."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from declarative.definition import Definition
from declarative.spider.masking import AddressMask
from declarative.spider.session import fresh_run_values
from declarative.spider.starts import start_requests
from declarative.watch import store
from rubberneck.errors import UsageError
from rubberneck.model import MASK, Request
from rubberneck.store import codec

_MOST_STARTS = 1000
# The columns of JSON that may have an item's values.
_COLUMNS = {"known": ("key", "item"), "changes": ("change",), "messages": ("message",)}


class KeptSecrets:
    """Masks as a run masks its items, so that the two still compare as equal."""

    def __init__(self, definition: Definition) -> None:
        self._mask = AddressMask(definition)
        self._first_start = ""
        self._leads: set[str] = set()
        if not self._mask.has_secrets:
            return
        starts = []
        with suppress(UsageError):
            requests = islice(start_requests(definition, fresh_run_values()), _MOST_STARTS)
            starts = [request.url for request in requests if isinstance(request, Request)]
        self._mask.add_addresses(starts)
        self._first_start = next(iter(starts), "")
        self._leads = {place.lead for place in self._mask.everywhere([])}

    def masked(self, kept: Mapping[str, Any]) -> dict[str, Any]:
        """An item, a key, a change or a message."""
        inner = {name: self.masked(value) for name, value in kept.items() if isinstance(value, dict)}
        return {**self._mask.apply(kept, self._first_start, None), **inner} if self._leads else dict(kept)

    def remove_from(self, folder: Path) -> None:
        if not (self._leads and (folder / store.FILE_NAME).exists()):
            return
        with store.writing(folder) as kept:
            with kept.transaction():
                count = sum(self._rewrite(kept, table, column) for table in _COLUMNS for column in _COLUMNS[table])
            if count:
                kept.execute("VACUUM")  # or the file's free pages would still have them

    def _rewrite(self, kept: store.WatchStore, table: str, column: str) -> int:
        sql = f"""SELECT rowid, {column} FROM {table} WHERE rowid > ? AND {column} LIKE '{{%' AND EXISTS (
            SELECT 1 FROM json_each(?) WHERE instr(replace({table}.{column}, value || ?, ''), value)
        ) ORDER BY rowid LIMIT 1000"""
        update = f"UPDATE OR REPLACE {table} SET {column} = ? WHERE rowid = ?"
        count = 0
        last = 0
        while rows := kept.execute(sql, (last, codec.dumps(self._leads), MASK)).fetchall():
            for row, text in rows:
                value = codec.loads(text)
                if (masked := self.masked(value)) != value:
                    count += kept.execute(update, (codec.dumps(masked), row)).rowcount
            last = rows[-1][0]
        return count
