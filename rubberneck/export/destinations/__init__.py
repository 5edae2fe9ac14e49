"""The places that outputs go to, and which one a target names."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from rubberneck.export.destinations.base import Destination
from rubberneck.export.destinations.cloud import PACKAGES, cloud_destination
from rubberneck.export.destinations.local import local_destination
from rubberneck.export.destinations.server import DatabaseServer
from rubberneck.export.destinations.stdout import StandardOutput
from rubberneck.export.formats import JSON_LINES, POSTGRES

__all__ = ["DESTINATIONS", "STANDARD_OUTPUT", "Destination", "destination_of", "is_server", "shown"]

STANDARD_OUTPUT = "-"

# The destinations by a target's URL scheme, or by the whole of it. Any other target is a local file.
DESTINATIONS: dict[str, Callable[[str], Destination[Any] | None]] = {
    "postgresql://": partial(DatabaseServer, format=POSTGRES),
    "postgres://": partial(DatabaseServer, format=POSTGRES),
    **dict.fromkeys(PACKAGES, cloud_destination),
    STANDARD_OUTPUT: partial(StandardOutput, format=JSON_LINES),
}

_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+://")


def destination_of(target: str) -> Destination[Any] | None:
    """The target's destination, with its format, or None if either is unknown. There is no I/O."""
    scheme = _SCHEME.match(target)
    if make := DESTINATIONS.get(scheme[0] if scheme else target):
        return make(target)
    return None if scheme else local_destination(target)


def is_server(target: str) -> bool:
    return _SCHEME.match(target) is not None


def shown(target: str) -> str:
    """The target without its password."""
    if not (scheme := _SCHEME.match(target)):
        return target
    rest = re.sub(r"(?i)([?&](?:ssl)?password=)[^&]*", r"\1***", target[scheme.end() :])
    # The last @, because people forget to encode the one in a password.
    user, at, place = rest.rpartition("@")
    return scheme[0] + user.partition(":")[0] + at + place
