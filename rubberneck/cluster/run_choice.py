"""How a worker chooses among the runs of its site."""

import math
import time
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from rubberneck.cluster.messages import Offer
from rubberneck.cluster.worker_session import Kit
from rubberneck.errors import UsageError

# Makes the kit for a coordinator's briefing.
Prepare: TypeAlias = Callable[[Mapping[str, Any]], Kit]

# Seconds that a new worker waits for a run with its own definition, when only others answer.
_REFUSED_AFTER = 2
# Seconds that a worker waits for its own coordinator, before it turns to a run that has no workers.
_LOYAL_FOR = 10


class Offers:
    """`place` is that of the run last joined, and at first that of a run in the worker's own folder.

    `refuse` is told once of each session with another definition, and how it differs.
    """

    def __init__(self, place: str, prepare: Prepare, refuse: Callable[[Offer, str], None]) -> None:
        self.place = place
        self.has_joined = False
        self._prepare = prepare
        self._refuse = refuse
        self._fitting: list[Offer] = []
        self._kits: dict[str, Kit] = {}
        self._refused: set[str] = set()
        self._refusal: tuple[float, str] | None = None
        self._loyal_until = -math.inf

    def add(self, offer: Offer) -> None:
        if offer.session not in self._kits and offer.session not in self._refused:
            self._judge(offer)
        if offer.session in self._kits:
            self._fitting.append(offer)
            self._refusal = None

    def choose(self) -> tuple[Offer, Kit] | None:
        """The best since the last call. Raises UsageError if a new worker finds only runs of another definition."""
        now, offers, self._fitting = time.monotonic(), self._fitting, []
        if self._refusal and not self.has_joined and now - self._refusal[0] >= _REFUSED_AFTER:
            raise UsageError(self._refusal[1])
        if self.has_joined:
            free = now >= self._loyal_until
            offers = [offer for offer in offers if offer.place == self.place or (free and not offer.workers)]
        offer = min(offers, key=lambda one: (one.place != self.place, one.workers), default=None)
        return (offer, self._kits[offer.session]) if offer else None

    def joined(self, offer: Offer) -> None:
        self.place, self.has_joined = offer.place, True
        self._kits = {offer.session: self._kits[offer.session]}

    def lost(self) -> None:
        self._loyal_until = time.monotonic() + _LOYAL_FOR

    def ended(self) -> None:
        self._fitting, self._kits, self._loyal_until, self._refusal = [], {}, -math.inf, None
        self.has_joined = True

    def _judge(self, offer: Offer) -> None:
        kit = self._prepare(offer.briefing)
        different = [name for name in {**offer.marks, **kit.marks} if offer.marks.get(name) != kit.marks.get(name)]
        if not different:
            self._kits[offer.session] = kit
            return
        self._refused.add(offer.session)
        how = f"differs in {', '.join(different)}"
        self._refuse(offer, how)
        advice = "give it the same files and --var values as the coordinator"
        message = f"this worker is refused: its definition {how} from the run's; {advice}"
        self._refusal = self._refusal or (time.monotonic(), message)
