"""Writes a definition from example values."""

from declarative.authoring.infer.examples.example import Example
from declarative.authoring.init.draft import Draft, draft

__all__ = ["Draft", "Example", "draft"]
