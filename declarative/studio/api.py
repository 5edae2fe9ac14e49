"""What the front end asks for. Each method takes the keys of a JSON request, and gives the answer."""

from contextlib import ExitStack, suppress
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from declarative.authoring.repair import Proposal, propose
from declarative.definition import DefinitionError, check
from declarative.practice import PracticeSite
from declarative.studio import actions, folder, runs
from declarative.studio.preview import preview
from declarative.studio.session import Session
from rubberneck.errors import RubberneckError, UsageError

_PRACTICE_PORT = 8000  # that of `demo --serve`, so that a definition made here runs there too


class Api:
    def __init__(self, stack: ExitStack) -> None:
        self.session, self._runs, self._stack = Session(), runs.Runs(), stack
        self._proposals: dict[str, Proposal] = {}
        stack.callback(self._runs.close)

    def sites(self) -> dict[str, Any]:
        return {"folder": str(Path.cwd()), "sites": [runs.overview(self._runs, path) for path in folder.definitions()]}

    def practice(self) -> str:
        return self._shop.url + "/"

    def start(self, url: str, file: str = "") -> dict[str, str]:
        return actions.start(url, folder.definition_path(file) if file else None)

    def read(self, file: str) -> dict[str, str]:
        return folder.read(folder.definition_path(file)) | {"folder": str(Path.cwd())}

    def save(self, file: str, text: str, version: str, overwrite: bool = False) -> dict[str, str]:
        if self.read(file)["version"] not in (version, "") and not overwrite:
            raise folder.Question(f"{file} has changed on disk since you opened it. Replace it with yours?", "overwrite")
        folder.write(Path(file), text)
        return self.read(file)

    def trust(self, file: str, text: str) -> None:
        self.session.check_trust(folder.loaded(folder.definition_path(file), text), agreed=True)

    def view(self, file: str, text: str, place: dict[str, Any], action: dict[str, Any] | None = None) -> dict[str, Any]:
        """The text after the action, and what it finds. `place` has a `tab`, and may ask for a `type`, `url` or `link`."""
        path, session = folder.definition_path(file), self.session
        with session.lock:
            try:
                session.use(folder.loaded(path, text))
            except DefinitionError as error:
                if action:
                    raise UsageError("mend the mistakes in the definition first, or undo them") from None
                return {"text": text, "problems": [asdict(found) for found in error.diagnostics]}
            tab = session.tab(place.get("tab", ""), place.get("type", ""), place.get("url", ""))
            if action:
                editor = actions.Editor(session, tab, text)
                self._act(editor, path, **action)
                text, tab = editor.text, session.tab(editor.tab.id)
            if place.get("link") == "next":
                links = [link.request for link in session.client.parse(tab.response).links if link.rule == "next"]
                tab = session.add(session.client.get_request(links[0])) if links else tab
            definition = session.definition
            return {
                "text": text,
                "problems": [asdict(found) for found in check(path, text=text)] if definition.warnings else [],
                "tab": tab.id,
                "type": tab.type,
                "types": list(definition.pages),
                "render": bool(definition.pages[tab.type].render),
                "page": session.secrets.mask_all(preview(session, tab)),
            }

    def run(self, file: str, mode: str) -> None:
        folder.check_outputs(definition := folder.loaded(folder.definition_path(file)))
        self.session.check_trust(definition, agreed=False)
        self._runs.start(definition.path, mode)

    def stop(self, file: str) -> None:
        self._runs.stop(Path(file))

    def status(self, file: str) -> dict[str, Any]:
        return self._runs.status(folder.definition_path(file))

    def rows(self, file: str, table: str, start: int) -> list[Any]:
        return runs.rows(folder.definition_path(file), table, start)

    def download(self, file: str, table: str, extension: str) -> bytes:
        return runs.download(folder.definition_path(file), table, extension)

    def repair(self, file: str) -> Any:
        self.session.check_trust(definition := folder.loaded(folder.definition_path(file)), agreed=False)
        self._proposals[file] = found = propose(definition.path, {}, {})
        repairs = [{"name": one.name, "text": one.message} for one in found.findings if one.new]
        unsure = [*found.gaps, *(str(one) for one in found.findings if not (one.new or one.is_harmless))]
        return found.secrets.mask_all({"repairs": repairs, "unsure": unsure, "diff": found.diff()[2:]})

    def accept(self, file: str) -> None:
        self._proposals.pop(file).write()

    def _act(self, editor: actions.Editor, path: Path, name: str, **arguments: Any) -> None:
        if name not in actions.ACTIONS:
            raise UsageError(f"there is no action '{name}'")
        try:
            getattr(editor, name)(**arguments)
            self.session.use(folder.loaded(path, editor.text))
        except (KeyError, yaml.YAMLError):
            raise UsageError("that part comes from a base or a YAML anchor; change it in the definition") from None
        except DefinitionError as error:
            found = next(one for one in error.diagnostics if one.severity == "error")
            raise UsageError(f"that would break line {found.line} of the definition: {found.message}") from None

    @cached_property
    def _shop(self) -> PracticeSite:
        with suppress(RubberneckError):
            return self._stack.enter_context(PracticeSite(_PRACTICE_PORT))
        return self._stack.enter_context(PracticeSite())
