"""Names to components."""

from rubberneck.registry.names import REGISTRIES, Registry, register
from rubberneck.registry.spec import ComponentSpec
from rubberneck.spelling import nearest, suggest

__all__ = ["REGISTRIES", "ComponentSpec", "Registry", "nearest", "register", "suggest"]
