"""Writes a definition from a page, with or without example values."""

from declarative.authoring.infer.examples.example import Example
from declarative.authoring.init.draft import Draft, draft
from declarative.authoring.init.fetching import outline
from declarative.authoring.init.login import Account
from declarative.authoring.init.source import Source

__all__ = ["Account", "Draft", "Example", "Source", "draft", "outline"]
