"""A component named by text."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any


@dataclass(frozen=True)
class ComponentSpec:
    """A registry name with the keyword arguments to build it. `enabled=False` removes a default middleware."""

    name: str
    options: Mapping[str, Any] = field(default_factory=dict)
    _: KW_ONLY
    enabled: bool = True
