"""An error that ended an operation, as data."""

from dataclasses import dataclass, field

from declarative.definition import DefinitionError
from declarative.runs.outputs.ledger import OutputTaken
from rubberneck.errors import OutputError, RubberneckError, StoreError, UsageError, as_request_error
from rubberneck.model import Secrets

_IDS = {
    DefinitionError: "bad-definition",
    UsageError: "bad-usage",
    OutputTaken: "output-taken",
    OutputError: "output-failed",
    StoreError: "store-failed",
    RubberneckError: "cannot-run",
}


@dataclass(frozen=True)
class Fault:
    id: str
    message: str
    exit_status: int
    facts: dict[str, str] = field(default_factory=dict)


def fault_of(error: Exception, secrets: Secrets) -> Fault:
    fault_id = next((fault_id for kind, fault_id in _IDS.items() if isinstance(error, kind)), "crashed")
    message = str(error if isinstance(error, RubberneckError) else as_request_error(error))
    facts = secrets.mask_all(error.facts) if isinstance(error, OutputTaken) else {}
    return Fault(fault_id, secrets.mask(message), 2 if isinstance(error, UsageError) else 1, facts)
