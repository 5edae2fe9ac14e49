"""Site definitions in YAML, compiled for Rubberneck's engine. See docs/python.md."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from declarative.runs.site import compile_site

__all__ = ["compile_site"]


def __getattr__(name: str) -> Any:
    """Imported at first use, so that `validate` does not pay for the engine."""
    if name != "compile_site":
        raise AttributeError(f"module 'declarative' has no attribute '{name}'")
    from declarative.runs.site import compile_site

    return compile_site
