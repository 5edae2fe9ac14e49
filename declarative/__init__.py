"""Site definitions in YAML, compiled for Rubberneck's engine. See docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from declarative.app.site import compile_site
    from declarative.client.client import Client

__all__ = ["Client", "compile_site"]
_MODULES = {"Client": "declarative.client.client", "compile_site": "declarative.app.site"}


def __getattr__(name: str) -> Any:
    """Imported at first use, so that `validate` does not pay for the engine."""
    if name not in _MODULES:
        raise AttributeError(f"module 'declarative' has no attribute '{name}'")
    return getattr(import_module(_MODULES[name]), name)
