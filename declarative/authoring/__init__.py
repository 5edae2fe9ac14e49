"""Writing, checking and mending a definition: `try`, `init`, `record`, `test`, `repair`, and the studio's builder.

The names here are the builder's, which keeps pages open between requests. The rest is reached through
`declarative.app`. Each is imported at first use, so that one tool does not pay for another.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from declarative.authoring.builder.actions import GoesFurther, perform
    from declarative.authoring.builder.edit import Edit
    from declarative.authoring.builder.preview import preview
    from declarative.authoring.builder.session import Session, with_scheme

__all__ = ["Edit", "GoesFurther", "Session", "perform", "preview", "with_scheme"]
_MODULES = {
    "Edit": "edit",
    "GoesFurther": "actions",
    "Session": "session",
    "perform": "actions",
    "preview": "preview",
    "with_scheme": "session",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'declarative.authoring' has no attribute '{name}'")
    return getattr(import_module(f"declarative.authoring.builder.{_MODULES[name]}"), name)
