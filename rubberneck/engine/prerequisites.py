"""Work that other requests wait for, such as reading robots.txt or logging in."""

from collections import Counter
from dataclasses import dataclass, field

from rubberneck.engine.gate import Gate
from rubberneck.engine.work_order import Job, WorkOrder
from rubberneck.errors import RequestError
from rubberneck.model.component import SharedState
from rubberneck.model.signals import WaitFor

_MOST_TRIES = 5


@dataclass(slots=True)
class Prerequisite:
    signal: WaitFor
    host: str
    waiting: list[Job] = field(default_factory=list)


class Prerequisites:
    """Runs each once, however many ask. Meanwhile the host of the first to ask gets nothing else."""

    def __init__(self, gate: Gate, state: SharedState) -> None:
        self._gate = gate
        self._state = state
        self._by_key: dict[tuple[str, str], Prerequisite] = {}
        self._by_order: dict[WorkOrder, Prerequisite] = {}

    def __len__(self) -> int:
        return len(self._by_key)

    def wait(self, order: WorkOrder, signal: WaitFor) -> None:
        """Raises RequestError if the prerequisite keeps ending without a result."""
        key = (signal.section, signal.key)
        order.waits = order.waits or Counter()
        order.waits[key] += 1
        if order.waits[key] > _MOST_TRIES:
            raise RequestError(
                f"{signal.name} gave no result", "does a middleware drop its answer?", id="prerequisite-unanswered"
            )
        job = Job(order, signal.request)
        order.tasks += 1
        if key not in self._by_key:
            if signal.key in self._state.read(signal.section):
                self._gate.add(job)
                return
            own = WorkOrder(None, signal.prerequisite, tasks=1)
            self._by_key[key] = self._by_order[own] = Prerequisite(signal, signal.request.host)
            self._gate.block(signal.request.host, 1)
            self._gate.exclusive += signal.exclusive
            self._gate.add(Job(own, signal.prerequisite))
        self._by_key[key].waiting.append(job)

    def asker(self, own: WorkOrder) -> WorkOrder:
        """The first order to ask for the prerequisite that this one runs."""
        return self._by_order[own].waiting[0].order

    def end(self, order: WorkOrder) -> Prerequisite:
        prerequisite = self._by_order.pop(order)
        del self._by_key[prerequisite.signal.section, prerequisite.signal.key]
        self._gate.block(prerequisite.host, -1)
        self._gate.exclusive -= prerequisite.signal.exclusive
        return prerequisite
