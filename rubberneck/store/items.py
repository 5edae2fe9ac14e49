"""The store's items, from found to whole."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from rubberneck.model import Item
from rubberneck.store import codec
from rubberneck.store.assembly import StoredItem, assemble, identity_key, pending_rest
from rubberneck.store.database import Database
from rubberneck.store.schema import ItemState


@dataclass(slots=True)
class Arrivals:
    """The items that the end of one request made whole, and how many others came to each state."""

    whole: list[Item] = field(default_factory=list)
    others: Counter[ItemState] = field(default_factory=Counter)


class Items:
    """The caller holds the database's lock. `count` is the number of whole items, which never passes `limit`."""

    def __init__(self, database: Database) -> None:
        self._db = database
        self.limit: int | None = None
        self.count = self._count()

    @property
    def full(self) -> bool:
        return self.limit is not None and self.count >= self.limit

    def add(self, request_id: int, item: Item, text: str | None, arrivals: Arrivals) -> None:
        """Without `text`, the item is counted and passed on but not kept."""
        state, identity, turn = ItemState.WHOLE, None, request_id
        if text and (item.parts or item.identity):
            state, identity, turn, whole = self._settle(codec.loads(text), request_id)
            item = whole if item.parts else item
        state = self._admit(state, item, arrivals)
        if text:
            self._db.insert("INSERT INTO items", (None, request_id, int(state), text, identity, turn))

    def pass_on(self, request_id: int) -> None:
        """Let the items that waited for this page of a list wait for its next, without putting them together."""
        if rest := pending_rest(self._db, request_id):
            self._db.execute("UPDATE items SET turn = ? WHERE state = 0 AND turn = ?", rest, request_id)

    def complete(self, request_id: int, arrivals: Arrivals) -> None:
        """Go on with the items that waited for this request."""
        for item_id, text in self._db.query("SELECT id, item FROM items WHERE state = 0 AND turn = ?", request_id):
            state, identity, turn, item = self._settle(codec.loads(text), request_id)
            state = self._admit(state, item, arrivals)
            self._db.execute(
                "UPDATE items SET state = ?, identity = ?, turn = ? WHERE id = ?", int(state), identity, turn, item_id
            )

    def made_whole_by(self, request_ids: list[int]) -> dict[int, list[Item]]:
        found: dict[int, list[Item]] = {request_id: [] for request_id in request_ids}
        sql = "SELECT turn, item FROM items WHERE state = 1 AND turn IN (SELECT value FROM json_each(?)) ORDER BY id"
        for turn, text in self._db.query(sql, codec.dumps(request_ids)) if request_ids else ():
            stored = codec.loads(text)
            found[turn].append(Item(assemble(self._db, stored).data, type=stored.get("type")))
        return found

    def forget(self, request_id: int, *, redeliver: bool) -> None:
        """Undo an earlier, failed try at this request. With `redeliver`, what it made whole waits for it again."""
        own = "SELECT count(*) FROM items WHERE request = ? AND state = 1"
        self.count -= self._db.query(own, request_id)[0][0]
        self._db.execute("DELETE FROM items WHERE request = ?", request_id)
        if redeliver:
            self._db.execute("UPDATE items SET state = 0, identity = NULL WHERE state = 1 AND turn = ?", request_id)
            self.count = self._count()

    def withdraw(self, item_ids: Iterable[int]) -> None:
        """Leave these out of every export."""
        for item_id in item_ids:
            self._db.execute("UPDATE items SET state = ? WHERE id = ?", int(ItemState.SURPLUS), item_id)
        self.count = self._count()

    def withdraw_last(self, request_id: int) -> None:
        """Leave the last item of this page out of every export."""
        self.withdraw(row[0] for row in self._db.query("SELECT max(id) FROM items WHERE request = ?", request_id))

    def _count(self) -> int:
        count: int = self._db.query("SELECT count(*) FROM items WHERE state = 1")[0][0]
        return count

    def _settle(self, stored: StoredItem, request_id: int) -> tuple[ItemState, str | None, int, Item]:
        whole = assemble(self._db, stored)
        item = Item(whole.data, type=stored.get("type"))
        if whole.dropped:
            return ItemState.DROPPED, None, request_id, item
        if whole.waits_for:
            return ItemState.WAITING, None, whole.waits_for, item
        identity = identity_key(item.type, whole.identity)
        seen = identity and self._db.query("SELECT 1 FROM items WHERE identity = ? AND state = 1 LIMIT 1", identity)
        return ItemState.REPEAT if seen else ItemState.WHOLE, identity, request_id, item

    def _admit(self, state: ItemState, item: Item, arrivals: Arrivals) -> ItemState:
        if state is ItemState.WHOLE and self.full:
            state = ItemState.SURPLUS
        if state is ItemState.WHOLE:
            self.count += 1
            arrivals.whole.append(item)
        else:
            arrivals.others[state] += 1
        return state
