"""Names to components."""

from rubberneck.registry.names import REGISTRIES, Registry, register, suggest
from rubberneck.registry.spec import ComponentSpec

__all__ = ["REGISTRIES", "ComponentSpec", "Registry", "register", "suggest"]
