"""Writes a definition from example values."""

from declarative.authoring.init.draft import Draft, draft
from declarative.authoring.init.examples import Example

__all__ = ["Draft", "Example", "draft"]
