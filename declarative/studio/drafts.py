"""A definition as it is on disk and as it is being edited, and the way from the one to the other."""

from pathlib import Path
from typing import Any

from declarative import app
from declarative.studio.trust import Question


def read(file: str) -> dict[str, Any]:
    """`text` is the draft, or else the file's. `version` is that of the file which the text was made from."""
    saved = app.read(app.definition_path(file))
    draft = app.read_unsaved(file)
    is_saved = draft.text in (None, saved.text)
    return {
        "text": saved.text if is_saved else draft.text,
        "saved": saved.text,
        "version": saved.version if is_saved else draft.began_at,
        "revision": draft.revision,
    }


def keep(file: str, text: str | None, version: str, revision: int | None) -> int | None:
    """Give the new revision, or None if another window has made one meanwhile."""
    is_saved = text == app.read(app.definition_path(file)).text
    try:
        return app.keep_unsaved(file, None if is_saved else text, version, revision=revision).revision
    except app.ChangedElsewhere:
        return None


def save(file: str, text: str, version: str, *, overwrite: bool) -> dict[str, Any]:
    path = app.definition_path(file)
    if app.read(path).text != text:
        try:
            app.save(path, text, version=None if overwrite else version)
        except app.ChangedOnDisk:
            question = f"{file} has changed on disk since you opened it. Replace it with yours?"
            raise Question(question, "overwrite") from None
    # Another window's unsaved work stays.
    if app.read_unsaved(file).text == text:
        app.keep_unsaved(file, None, "", revision=None)
    return read(file) | {"text": text, "version": app.read(path).version}


def would_break(file: str, text: str) -> bool:
    """Whether the text has mistakes, and the file has none."""
    path = app.definition_path(file)
    return _has_mistakes(path, text) and path.exists() and not _has_mistakes(path, None)


def _has_mistakes(path: Path, text: str | None) -> bool:
    return any(found.severity == "error" for found in app.check(path, text=text))
