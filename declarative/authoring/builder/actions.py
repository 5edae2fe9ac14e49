"""Carries out one of the editor's actions by its name, and refuses a result that breaks more than it was meant to."""

from collections.abc import Callable, Mapping
from typing import Any

import yaml

from declarative.authoring.builder.editor import Editor
from declarative.authoring.builder.session import Session
from declarative.definition import Definition, DefinitionError
from rubberneck.errors import UsageError

_SHARED = "that part comes from a base, or is shared through a YAML anchor; change it in the definition"


def perform(session: Session, editor: Editor, action: Mapping[str, Any], load: Callable[[str], Definition]) -> None:
    """`action` has the `name` and the arguments. Afterwards the session goes by the new text, as `load` reads it."""
    arguments = dict(action)
    name = arguments.pop("name")
    if name.startswith("_") or name not in vars(Editor):
        raise UsageError(f"there is no action '{name}'")
    own_type = editor.tab.type
    before = session.definition.written["pages"]
    try:
        getattr(editor, name)(**arguments)
        session.use(load(editor.text))
    except (KeyError, yaml.YAMLError):
        raise UsageError(_SHARED) from None
    except DefinitionError as error:
        mistake = next(found for found in error.diagnostics if found.severity == "error")
        raise UsageError(f"that would break the definition at line {mistake.line}: {mistake.message}") from None
    after = session.definition.written["pages"]
    if any(before[other] != after[other] for other in before.keys() & after.keys() - {own_type}):
        raise UsageError(_SHARED)
