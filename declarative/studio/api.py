"""What the front end asks for. Each public method takes the keys of a JSON request, and gives the answer."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from declarative.authoring.builder import editor as actions
from declarative.authoring.builder.preview import preview
from declarative.authoring.builder.session import Session
from declarative.authoring.repair import Proposal, propose
from declarative.definition import DefinitionError, check
from declarative.practice import PracticeSite
from declarative.studio import folder, runs
from declarative.studio.trust import Question, Trust
from rubberneck.errors import RubberneckError, UsageError

_PRACTICE_PORT = 8000  # that of `demo --serve`, so that a definition made here runs there too
_SHARED = "that part comes from a base, or is shared through a YAML anchor; change it in the definition"
_Json = dict[str, Any]


class Api:
    def __init__(self, stack: ExitStack) -> None:
        self.session, self._runs, self._stack = Session(), runs.Runs(), stack
        self._trust = Trust()
        self._proposals: dict[str, Proposal] = {}
        stack.callback(self._runs.close)

    def sites(self) -> _Json:
        return {"folder": str(Path.cwd()), "sites": [self._runs.overview(path) for path in folder.definitions()]}

    def practice(self) -> str:
        return self._shop.url + "/"

    def start(self, url: str, file: str = "", blank: bool = False, unsaved: Sequence[str] = ()) -> dict[str, str]:
        return actions.start(url, folder.definition_path(file) if file else None, unsaved, is_blank=blank)

    def read(self, file: str) -> dict[str, str]:
        return folder.read(folder.definition_path(file)) | {"folder": str(Path.cwd())}

    def save(self, file: str, text: str, version: str, overwrite: bool = False) -> dict[str, str]:
        if self.read(file)["version"] not in (version, "") and not overwrite:
            raise Question(f"{file} has changed on disk since you opened it. Replace it with yours?", "overwrite")
        folder.write(Path(file), text)
        return self.read(file)

    def view(self, file: str, text: str, place: _Json, action: _Json | None = None, trust: bool = False) -> _Json:
        """The text after the action, and what it finds. `place` is as `Session.tab` takes it, with the `column`."""
        path, session, column = folder.definition_path(file), self.session, place.pop("column", "")
        with session.lock:
            try:
                definition = folder.loaded(path, text)
                self._trust.check(folder.programs(definition), agreed=trust)
            except DefinitionError:
                if action:
                    raise UsageError("mend the mistakes in the definition first, or undo them") from None
                return {"text": text, "problems": _problems(path, text), "choices": [], "page": None}
            session.use(definition)
            # An address that is half typed must not be asked.
            if place.pop("isTyping", False) and session.tabs.get(place["id"]) not in session.fitting_tabs():
                return {"text": text, "problems": _problems(path, text), "choices": [], "page": None}
            tab, choices = session.tab(**place), []
            if action:
                if "node" in action and tab.id != place["id"]:
                    raise UsageError("the page had to be loaded again; reload this tab, and click once more")
                self._act(editor := actions.Editor(session, tab, text, column), **action)
                text, tab, column, choices = editor.text, session.tab(editor.tab.id), editor.column, editor.choices
            problems = _problems(path, text) if session.definition.warnings else []
            page = session.secrets.mask_all(preview(session, tab)) | {"id": tab.id, "column": column}
            return {"text": text, "problems": problems, "choices": choices, "page": page}

    def run(self, file: str, mode: str, trust: bool = False) -> None:
        folder.check_outputs(definition := folder.loaded(folder.definition_path(file)))
        self._trust.check(folder.programs(definition), agreed=trust)
        self._runs.start(definition.path, mode)

    def stop(self, file: str) -> None:
        self._runs.stop(Path(file))

    def status(self, file: str) -> _Json:
        return self._runs.status(folder.definition_path(file))

    def rows(self, file: str, table: str, start: int) -> list[list[str]]:
        return runs.rows(folder.definition_path(file), table, start)

    def download(self, file: str, table: str, extension: str) -> bytes:
        return runs.download(folder.definition_path(file), table, extension)

    def repair(self, file: str, trust: bool = False) -> Any:
        definition = folder.loaded(folder.definition_path(file))
        self._trust.check(folder.programs(definition), agreed=trust)
        self._proposals[file] = found = propose(definition.path, {}, {}, guess=True)
        repairs = [
            {"name": one.name, "text": one.message, "isGuess": one.is_guess} for one in found.findings if one.new
        ]
        unsure = [*found.gaps, *(str(one) for one in found.findings if not (one.new or one.is_harmless))]
        return found.secrets.mask_all({"repairs": repairs, "unsure": unsure, "diff": found.diff()[2:]})

    def accept(self, file: str) -> None:
        if file not in self._proposals:
            raise UsageError("there is no repair to accept; reload this tab to look for one")
        self._proposals.pop(file).write()

    def _act(self, editor: actions.Editor, name: str, **arguments: Any) -> None:
        if name.startswith("_") or name not in vars(actions.Editor):
            raise UsageError(f"there is no action '{name}'")
        before, own = self.session.definition, editor.tab.type
        try:
            getattr(editor, name)(**arguments)
            self.session.use(after := folder.loaded(before.path, editor.text))
        except (KeyError, yaml.YAMLError):
            raise UsageError(_SHARED) from None
        except DefinitionError as error:
            found = next(one for one in error.diagnostics if one.severity == "error")
            raise UsageError(f"that would break the definition at line {found.line}: {found.message}") from None
        old, new = before.written["pages"], after.written["pages"]
        if any(old[other] != new[other] for other in old.keys() & new.keys() - {own}):
            raise UsageError(_SHARED)

    @cached_property
    def _shop(self) -> PracticeSite:
        with suppress(RubberneckError):
            return self._stack.enter_context(PracticeSite(_PRACTICE_PORT))
        return self._stack.enter_context(PracticeSite())


def _problems(path: Path, text: str) -> list[_Json]:
    """One that is in a base has no line in this text."""
    return [
        {"severity": one.severity, "hint": one.hint, "line": one.line, "message": one.message}
        | ({} if Path(one.file) == path else {"line": 0, "message": f"{one.file}, line {one.line}: {one.message}"})
        for one in check(path, text=text)
    ]
