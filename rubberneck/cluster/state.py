"""The shared state, on a cluster.

The coordinator's store has the real one, and only the coordinator writes its copy in Redis: one hash, with a field for
each section and one for the version. A worker reads that copy, and sends its own changes along with its results.
"""

import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias

import redis

from rubberneck.cluster.servers import Servers
from rubberneck.model.component import SharedState
from rubberneck.store import codec
from rubberneck.store.database import Database

Write: TypeAlias = tuple[str, Mapping[str, Any], bool]

_VERSION = "version"  # a section's field is its name in quotes
_BUILDING = -1
# Seconds that the copy outlives a killed coordinator.
_EXPIRES = 60
_CHUNK = 200
_CACHED_SECTIONS = 2048
# Writes only to the version that it expects, so that a copy that was emptied or rolled back never looks whole.
_UPDATE = f"""
if redis.call('HGET', KEYS[1], '{_VERSION}') ~= ARGV[1] then return 0 end
for i = 3, #ARGV, 2 do redis.call('HSET', KEYS[1], ARGV[i], ARGV[i + 1]) end
redis.call('HSET', KEYS[1], '{_VERSION}', ARGV[2])
return redis.call('EXPIRE', KEYS[1], {_EXPIRES})
"""


class StateUnavailable(BaseException):
    """Not an `Exception`, which would fail the request: the job goes back to the coordinator instead."""


def _key(process_id: str) -> str:
    return f"rubberneck:{process_id}:state"


class CoordinatorState:
    """A `SharedState` that notes what changes in the store's, for `push`. `_lock` guards the two sets of names."""

    def __init__(self, stored: SharedState, path: Path | None, servers: Servers, process_id: str) -> None:
        self._stored = stored
        self._servers = servers
        self._process_id = process_id
        self._lock = threading.Lock()
        self._sections = _stored_sections(path) if path else set()
        self._changed: set[str] = set()
        self._redis = servers.connect_redis()
        self._script = self._redis.register_script(_UPDATE)
        self.version = 0

    def read(self, section: str) -> Mapping[str, Any]:
        return self._stored.read(section)

    def write(self, section: str, changes: Mapping[str, Any], *, durable: bool = False) -> None:
        self._stored.write(section, changes, durable=durable)
        with self._lock:
            self._sections.add(section)
            self._changed.add(section)

    @property
    def has_changes(self) -> bool:
        return bool(self._changed)

    def push(self) -> set[str]:
        """Make the copy current, anew if it was lost. Gives the sections that changed, or raises Unreachable."""
        with self._lock:
            changed, self._changed = self._changed, set()
        version = self.version + bool(changed)
        try:
            if not self._update(self.version, version, changed):
                self._rebuild(version)
        except redis.RedisError as error:
            with self._lock:
                self._changed |= changed
            raise self._servers.redis_error(error) from None
        self.version = version
        return changed

    def remove(self, process_id: str) -> None:
        # If this fails, the copy expires.
        with suppress(redis.RedisError):
            self._redis.delete(_key(process_id))

    def close(self) -> None:
        self.remove(self._process_id)
        self._redis.close()

    def _update(self, expected: int, version: int, sections: Iterable[str]) -> bool:
        fields = ((codec.dumps(section), codec.dumps(self._stored.read(section))) for section in sections)
        return bool(self._script([_key(self._process_id)], [expected, version, *chain.from_iterable(fields)]))

    def _rebuild(self, version: int) -> None:
        with self._lock:
            names = list(self._sections)
        key = _key(self._process_id)
        with self._redis.pipeline() as transaction:
            transaction.delete(key)
            transaction.hset(key, _VERSION, str(_BUILDING))
            transaction.expire(key, _EXPIRES)
            transaction.execute()
        for start in range(0, len(names), _CHUNK):
            self._update(_BUILDING, _BUILDING, names[start : start + _CHUNK])
        # If it was emptied again meanwhile, it has no version, and the next push starts over.
        self._update(_BUILDING, version, ())


def _stored_sections(path: Path) -> set[str]:
    with closing(Database(path, read_only=True)) as database:
        return {row[0] for row in database.read("SELECT DISTINCT section FROM state")}


class WorkerState:
    """A `SharedState` that asks Redis only for what it has not read since it last changed.

    A job sees its own writes at once, and others see them when the coordinator has its result. So a job that is lost
    leaves no trace. `_lock` guards the cache, `_version`, `_invalidations` and `_unowned`.
    """

    def __init__(self, client: redis.Redis, process_id: str) -> None:
        self._redis = client
        self._key = _key(process_id)
        self._lock = threading.Lock()
        self._cache: dict[str, Mapping[str, Any]] = {}
        self._version = self._invalidations = 0
        self._unowned: list[Write] = []  # made outside any job
        self._job = threading.local()

    def read(self, section: str) -> Mapping[str, Any]:
        if (values := self._cache.get(section)) is None:
            values = self._load(section)
        for written, changes, _ in (*self._unowned, *getattr(self._job, "writes", ())):
            if written == section:
                values = {key: value for key, value in {**values, **changes}.items() if value is not None}
        return values

    def write(self, section: str, changes: Mapping[str, Any], *, durable: bool = False) -> None:
        with self._lock:
            getattr(self._job, "writes", self._unowned).append((section, codec.plain(changes), durable))

    @contextmanager
    def recording(self) -> Iterator[list[Write]]:
        """The writes of the job that this thread does."""
        self._job.writes = []
        try:
            yield self._job.writes
        finally:
            del self._job.writes

    def take_unowned_writes(self) -> list[Write]:
        with self._lock:
            writes, self._unowned = self._unowned, []
        return writes

    def invalidate(self, sections: Iterable[str] | None, version: int) -> None:
        """These sections, or all, have changed by this version."""
        with self._lock:
            self._version = version
            for section in list(self._cache) if sections is None else sections:
                self._cache.pop(section, None)
            self._invalidations += bool(sections is None or sections)

    def is_available(self) -> bool:
        try:
            self._load("")
        except StateUnavailable:
            return False
        return True

    def _load(self, section: str) -> Mapping[str, Any]:
        with self._lock:
            needed, invalidations = self._version, self._invalidations
        try:
            found: Any = self._redis.hmget(self._key, [_VERSION, codec.dumps(section)])
        except redis.RedisError as error:
            raise StateUnavailable from error
        if found[0] is None or int(found[0]) < needed:
            raise StateUnavailable
        values: Mapping[str, Any] = codec.loads(found[1].decode()) if found[1] else {}
        with self._lock:
            # Otherwise it may have changed while it was being read.
            if invalidations == self._invalidations:
                self._cache[section] = values
                if len(self._cache) > _CACHED_SECTIONS:
                    del self._cache[next(iter(self._cache))]
        return values
