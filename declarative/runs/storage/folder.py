"""A site's runs on disk: one store each, numbered in order."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from json import JSONDecodeError
from pathlib import Path
from typing import Any, TypeAlias

from filelock import FileLock, Timeout

from declarative import folders
from declarative.definition.model import LAST_RUN
from declarative.definition.template import run_values
from declarative.runs.findings import Ending
from declarative.runs.storage.digests import Digests
from declarative.spider.session import RUN
from rubberneck.errors import RubberneckError, StoreError
from rubberneck.store import Store, StoreReader, damaged

_NAME = re.compile(r"run-(\d+)\.db")
# SQLite's own companions of a store. The store itself is last, so that it is never left with another's.
_SUFFIXES = ("-wal", "-shm", "-journal", "")
_FACTS = {"name", "started_at", "signature", "tables", "queue"}

OnUnreadable: TypeAlias = Callable[[int, StoreError], None]


class Busy(RubberneckError):
    """Another process owns the run."""


@dataclass(frozen=True)
class Run:
    """One pass over a site. Its `facts` are part of the store's format:

    - `name`, `started_at`, `tables` (the columns known up front)
    - `signature`: digests of its rules, vars and limits
    - `digests`, `inputs`: as `digests_of` and `input_digests` give them
    - `first_rules`: the digests that it began with, which an edit before a resume does not replace
    - `queue`: `sqlite` (resumed by itself), `memory` (only when asked) or `custom` (never)
    - `limit`: the `--limit` that it began with
    - `full`, `last`: with `incremental`, whether it began with `--full`, and its `${run.last}`
    - `shed`: once it is old, how many known items it has given up, which it did not see itself
    - `accepted`: true once `--accept` has taken it as healthy
    - `session`, `workers`: on a cluster, the name of its queues and keys, and who has worked for it
    - `verdict`: null until it has finished; then `Summary.verdict`
    - `failure`: the `Ending` of an unfinished run that could not go on, until it is resumed
    - `suspects`: the ids of the gaps and blank pages that `--retry-failed` fetches again
    """

    path: Path
    number: int
    facts: Mapping[str, Any]

    @property
    def signature(self) -> Mapping[str, str]:
        signature: Mapping[str, str] = self.facts["signature"]
        return signature

    @property
    def digests(self) -> Digests:
        digests: Digests = self.facts["digests"]
        return digests

    @property
    def queue(self) -> str:
        queue: str = self.facts["queue"]
        return queue

    @property
    def ending(self) -> Ending | None:
        """Why it finished early, if it did."""
        stored = self.verdict["ending"] if self.verdict else None
        return Ending(**stored) if stored else None

    @property
    def items(self) -> int:
        """How many items it has, once it has finished."""
        return sum(table["items"] for table in self.verdict["tables"].values()) if self.verdict else 0

    @property
    def started_at(self) -> datetime:
        return datetime.fromisoformat(self.facts["started_at"])

    @property
    def verdict(self) -> Mapping[str, Any] | None:
        return self.facts.get("verdict")

    @property
    def is_healthy(self) -> bool:
        return bool(self.verdict and self.verdict["healthy"])

    def update(self, **facts: Any) -> "Run":
        """For the run's owner, while no engine has it open."""
        _write_facts(self.path, facts)
        return Run(self.path, self.number, {**self.facts, **facts})


def ignore(number: int, error: StoreError) -> None:
    """Pass over a store that cannot be read."""


class RunFolder:
    """`convert` brings the facts of a run up to date as they are read. `upgrade.open_folder` makes one."""

    def __init__(self, path: Path, convert: Callable[[Mapping[str, Any]], Mapping[str, Any]]) -> None:
        self.path = path
        self._convert = convert

    def stores(self) -> list[tuple[int, Path]]:
        """Each run's number and file, newest first."""
        names = (_NAME.fullmatch(path.name) for path in self.path.glob("run-*.db"))
        return sorted(((int(name[1]), self.path / name[0]) for name in names if name), reverse=True)

    def runs(self, on_unreadable: OnUnreadable = ignore) -> Iterator[Run]:
        """Newest first, each opened only when it is reached."""
        for number, path in self.stores():
            try:
                with reading(path) as reader:
                    facts = self._convert(reader.facts())
                if not facts.keys() >= _FACTS:
                    raise StoreError(f"{path} is not the store of a run. It was left as it is.")
            except StoreError as error:
                on_unreadable(number, error)
            else:
                yield Run(path, number, facts)

    def size(self) -> int:
        """The bytes that its databases take."""
        total = 0
        for path in self.path.glob("*.db*"):
            with suppress(OSError):
                total += path.stat().st_size
        return total

    def claim(self, definition: Path) -> bool:
        """Make it the folder of this definition. False if another of that name has just done so."""
        with self._locked("new", 30):
            return folders.claim(self.path, definition)

    def create(self, started_at: datetime, **facts: Any) -> Run:
        """The store gets its name only once it has its facts, so a kill leaves no half-made run."""
        facts["started_at"] = started_at.isoformat(timespec="milliseconds")
        with self._locked("new", 30):
            draft = self.path / "new.db"
            remove_store(draft)
            last = {LAST_RUN: facts["last"]} if facts.get("last") else {}
            _write_facts(draft, facts, run_values(started_at) | last)
            if Path(f"{draft}-wal").exists():
                # Closing could not move the log into the file, and SQLite does not say so.
                raise StoreError(f"cannot write {draft}. Free some disk space, then run again.")
            number = max((number for number, _ in self.stores()), default=0) + 1
            path = self.path / f"run-{number:04}.db"
            remove_store(path)
            draft.rename(path)
        return Run(path, number, facts)

    @contextmanager
    def owning(self, signature: Mapping[str, str], seconds: float = 0.5) -> Iterator[None]:
        """Be the one process that writes to runs with this signature. The wait outlasts a glance by `status`."""
        with self._locked("-".join(signature.values()), seconds):
            yield

    def is_running(self, run: Run) -> bool:
        if run.verdict is not None:
            return False
        with suppress(Busy), self.owning(run.signature, 0):
            return False
        # The owner works on the newest run with its signature.
        return not any(other.number > run.number and other.signature == run.signature for other in self.runs())

    @contextmanager
    def _locked(self, name: str, seconds: float) -> Iterator[None]:
        lock = FileLock(self.path / "locks" / f"{name}.lock", mode=0o600)
        try:
            for folder in (self.path.parent, self.path, self.path / "locks"):
                folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            lock.acquire(timeout=seconds)
        except Timeout:
            raise Busy(f"another process is running this site, in {self.path}; wait for it, or stop it") from None
        except OSError as error:
            raise StoreError(f"cannot write {self.path}: {error.strerror}; choose another state_dir") from error
        try:
            yield
        finally:
            lock.release()


@contextmanager
def reading(path: Path) -> Iterator[StoreReader]:
    """Also names the store when the damage is inside a value, where SQLite cannot see it."""
    try:
        with StoreReader(path) as reader:
            yield reader
    except JSONDecodeError as error:
        raise damaged(path, "a stored value is not JSON") from error


def _write_facts(path: Path, facts: Mapping[str, Any], placeholders: Mapping[str, str] | None = None) -> None:
    with closing(Store(path, check=False)) as store:
        for name, value in facts.items():
            store.run_log.set_fact(name, value)
        if placeholders:
            store.state.write(RUN, placeholders, durable=True)
        store.commit()


def remove_store(path: Path) -> None:
    for suffix in _SUFFIXES:
        Path(f"{path}{suffix}").unlink(missing_ok=True)
