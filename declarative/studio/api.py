"""What the front end asks for. Each public method takes the keys of a JSON request, and gives the answer."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

from declarative import app
from declarative.authoring import Editor, Session, perform, preview, with_scheme
from declarative.studio import folder, runs
from declarative.studio.trust import Question, Trust
from rubberneck.errors import RubberneckError, UsageError

_PRACTICE_PORT = 8000  # that of `demo --serve`, so that a definition made here runs there too
_Json = dict[str, Any]


class Api:
    def __init__(self, stack: ExitStack) -> None:
        self.session = Session()
        self._runs = runs.Runs()
        self._trust = Trust()
        self._proposals: dict[str, app.Proposal] = {}
        self._stack = stack
        stack.callback(self._runs.close)

    def sites(self) -> _Json:
        sites = [self._runs.overview(path.as_posix()) for path in app.find_definitions(Path())]
        return {"folder": str(Path.cwd()), "sites": sites}

    def practice(self) -> str:
        return self._shop.url + "/"

    def start(self, url: str, file: str = "", blank: bool = False, unsaved: Sequence[str] = ()) -> dict[str, str]:
        url = with_scheme(url)
        taken = [*Path().iterdir(), *map(Path, unsaved)]
        path = folder.definition_path(file) if file else app.file_name_for(url, taken)
        return {"file": path.as_posix(), "text": app.starting_text(url, path, is_blank=blank)}

    def read(self, file: str) -> dict[str, str]:
        return asdict(app.read(folder.definition_path(file))) | {"folder": str(Path.cwd())}

    def save(self, file: str, text: str, version: str, overwrite: bool = False) -> dict[str, str]:
        try:
            app.save(folder.definition_path(file), text, version=None if overwrite else version)
        except app.ChangedOnDisk:
            question = f"{file} has changed on disk since you opened it. Replace it with yours?"
            raise Question(question, "overwrite") from None
        return self.read(file)

    def view(self, file: str, text: str, place: _Json, action: _Json | None = None, trust: bool = False) -> _Json:
        """Give the text after the action, and what it finds. `place` is as `Session.tab` takes it, with a `column`."""
        session = self.session
        column = place.pop("column", "")
        is_typing = place.pop("isTyping", False)
        with session.lock:
            try:
                site = self._trusted_site(file, trust, text)
            except app.DefinitionError:
                if action:
                    raise UsageError("mend the mistakes in the definition first, or undo them") from None
                return _without_page(file, text)
            session.use(site.rules)
            # An address that is half typed must not be asked.
            if is_typing and session.tabs.get(place["id"]) not in session.fitting_tabs():
                return _without_page(file, text)
            tab = session.tab(**place)
            choices = []
            if action:
                if "node" in action and tab.id != place["id"]:
                    raise UsageError("the page had to be loaded again; reload this tab, and click once more")
                editor = Editor(session, tab, text, column)
                perform(session, editor, action, lambda edited: folder.site(file, edited).rules)
                text, column, choices = editor.text, editor.column, editor.choices
                tab = session.tab(editor.tab.id)
            problems = _problems(file, text) if session.definition.warnings else []
            page = session.secrets.mask_all(preview(session, tab)) | {"id": tab.id, "column": column}
            return {"text": text, "problems": problems, "choices": choices, "page": page}

    def run(self, file: str, mode: str, trust: bool = False) -> None:
        site = folder.site(file)
        folder.check_outputs(site)
        self._trust.check(site.programs(), agreed=trust)
        self._runs.start(site, mode)

    def stop(self, file: str) -> None:
        self._runs.stop(Path(file))

    def status(self, file: str) -> _Json:
        return self._runs.status(folder.site(file))

    def rows(self, file: str, table: str, start: int) -> list[list[str]]:
        return runs.rows(folder.site(file), table, start)

    def download(self, file: str, table: str, extension: str) -> bytes:
        return runs.download(folder.site(file), table, extension)

    def repair(self, file: str, trust: bool = False) -> Any:
        site = self._trusted_site(file, trust)
        proposal = site.repair(guess=True)
        self._proposals[file] = proposal
        repairs = [
            {"name": repair.name, "text": repair.message, "isGuess": repair.is_guess} for repair in proposal.repairs
        ]
        unsure = [*proposal.unchecked, *map(str, proposal.unsure)]
        return site.secrets.mask_all({"repairs": repairs, "unsure": unsure, "diff": proposal.diff()[2:]})

    def accept(self, file: str) -> None:
        if file not in self._proposals:
            raise UsageError("there is no repair to accept; reload this tab to look for one")
        self._proposals.pop(file).write()

    def _trusted_site(self, file: str, agreed: bool, text: str | None = None) -> app.Site:
        site = folder.site(file, text)
        self._trust.check(site.programs(), agreed=agreed)
        return site

    @cached_property
    def _shop(self) -> app.PracticeSite:
        with suppress(RubberneckError):
            return self._stack.enter_context(app.PracticeSite(_PRACTICE_PORT))
        return self._stack.enter_context(app.PracticeSite())


def _without_page(file: str, text: str) -> _Json:
    return {"text": text, "problems": _problems(file, text), "choices": [], "page": None}


def _problems(file: str, text: str) -> list[_Json]:
    problems = []
    for found in app.check(Path(file), text=text):
        problem = {"severity": found.severity, "hint": found.hint, "line": found.line, "message": found.message}
        if Path(found.file) != Path(file):
            # It is in a base, so it has no line in this text.
            problem |= {"line": 0, "message": f"{found.file}, line {found.line}: {found.message}"}
        problems.append(problem)
    return problems
