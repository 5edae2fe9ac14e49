"""What the front end asks for. Each public method takes the keys of a JSON request, and gives the answer."""

from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Any

from declarative import app
from declarative.authoring import Edit, GoesFurther, Session, perform, preview, with_scheme
from declarative.studio import drafts, folder, passwords, runs
from declarative.studio.practice import Shop
from declarative.studio.schedules import Keeper
from declarative.studio.trust import Question, Trust
from rubberneck.errors import UsageError

_Json = dict[str, Any]
_REFUSED = "Logging in did not work. Check the user and the password, and try again."


class Api:
    def __init__(self, stack: ExitStack) -> None:
        self.session = Session()
        self._runs = runs.Runs()
        self._trust = Trust()
        self._proposals: dict[str, app.Proposal] = {}
        self._shop = Shop(stack)
        self._keeper = Keeper(self._trust, self._runs)
        stack.callback(self._runs.close)
        stack.callback(self._keeper.close)

    def sites(self) -> _Json:
        sites = [self._runs.overview(path.as_posix(), self._keeper.facts) for path in app.find_definitions(Path())]
        return {"folder": str(Path.cwd()), "sites": sites, "unsaved": app.list_unsaved()}

    def practice(self, text: str) -> dict[str, str]:
        return self._shop.open(text)

    def start(self, url: str, file: str = "", blank: bool = False, account: _Json | None = None) -> str:
        """Draft a definition for the page, and give its file's name. It is kept as unsaved work."""
        url = with_scheme(url)
        taken = [*Path().iterdir(), *map(Path, app.list_unsaved())]
        path = app.definition_path(file) if file else app.file_name_for(url, taken)
        try:
            text = app.starting_text(url, path, is_blank=blank, account=app.Account(**account) if account else None)
        except app.LoginNeeded:
            raise Question(
                "This address leads to a login form. The password is never written down.", "account"
            ) from None
        except app.LoginRefused:
            raise Question(_REFUSED, "account") from None
        passwords.remember(path.as_posix(), account["password"] if account else "")
        drafts.keep(path.as_posix(), text, app.read(path).version, None)
        return path.as_posix()

    def log_in(self, file: str, text: str, url: str, account: _Json | None = None) -> str:
        """Give the text with a `login` for the form that the address leads to."""
        if account is None:
            raise Question("The password is never written down.", "account")
        try:
            text = app.with_login(text, url, app.Account(**account))
        except app.LoginRefused:
            raise Question(_REFUSED, "account") from None
        passwords.remember(file, account["password"])
        return text

    def set_password(self, file: str, password: str) -> None:
        passwords.remember(file, password)

    def read(self, file: str) -> _Json:
        return drafts.read(file)

    def keep(self, file: str, text: str | None, version: str, revision: int | None) -> int | None:
        return drafts.keep(file, text, version, revision)

    def save(self, file: str, text: str, version: str, overwrite: bool = False, broken: bool = False) -> _Json:
        if not broken and drafts.would_break(file, text):
            raise Question(f"{file} works as it is on disk, and would no longer run. Your text is kept.", "broken")
        return drafts.save(file, text, version, overwrite=overwrite)

    def view(
        self, file: str, text: str, place: _Json, action: _Json | None = None, trust: bool = False, agreed: bool = False
    ) -> _Json:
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
            session.remark = ""
            # An address that is half typed must not be asked.
            if is_typing and session.tabs.get(place["id"]) not in session.fitting_tabs():
                return _without_page(file, text)
            edit = Edit(session, session.tab(**place), text, column, lambda edited: folder.site(file, edited).rules)
            if action:
                if "node" in action and edit.tab.id != place["id"]:
                    raise UsageError("the page has changed since it was shown; load it again, and click once more")
                try:
                    perform(edit, action, agreed=agreed)
                except GoesFurther as further:
                    raise Question(session.secrets.mask(str(further)), "agreed") from None
            page = preview(session, edit.tab) | {"remark": session.remark}
            page = session.secrets.mask_all(page) | {"id": edit.tab.id, "column": edit.column}
            if page["mayNeedScripts"] and not (installed := app.installed_parts()).browser:
                page["browserCommand"] = installed.browser_command
            return {
                "text": edit.text,
                "problems": _problems(file, edit.text) if session.definition.warnings else [],
                "choices": [choice | {"label": session.secrets.mask(choice["label"])} for choice in edit.choices],
                "page": page,
            }

    def run(
        self,
        file: str,
        text: str,
        version: str,
        mode: str,
        number: int | None = None,
        trust: bool = False,
        overwrite: bool = False,
    ) -> _Json:
        """Save this text and run it. One with mistakes is neither saved nor run."""
        try:
            site = self._trusted_site(file, trust, text)
        except app.DefinitionError:
            raise UsageError("the definition has a mistake, so nothing was saved or run; mend it under Build") from None
        saved = drafts.save(file, text, version, overwrite=overwrite)
        self._runs.start(site, mode, number)
        return saved

    def accept_run(self, file: str, number: int, trust: bool = False, accept: bool = False) -> None:
        self._runs.accept(self._trusted_site(file, trust), number, agreed=accept)

    def stop(self, file: str) -> None:
        self._runs.stop(Path(file))

    def status(self, file: str) -> _Json:
        return self._runs.status(folder.kept(file))

    def report(self, file: str, number: int, measures: bool = False) -> _Json:
        return runs.report(folder.kept(file).site, number, measures=measures)

    def rows(self, file: str, number: int, table: str, view: _Json) -> _Json:
        return self._runs.rows(folder.kept(file).site, number, table, view)

    def download(self, file: str, number: int, table: str, extension: str) -> bytes:
        return runs.download(extension, lambda path: folder.kept(file).site.export([path], number, table))

    def changes(self, file: str, view: _Json) -> _Json:
        return self._runs.changes(folder.kept(file).site, view)

    def download_changes(self, file: str, extension: str) -> bytes:
        return runs.download(extension, lambda path: folder.kept(file).site.export_changes([path]))

    def repair(self, file: str, trust: bool = False) -> Any:
        self._trusted_site(file, trust)
        site = folder.kept(file).site
        proposal = site.repair(guess=True)
        self._proposals[file] = proposal
        repairs = [
            {"name": repair.name, "text": repair.message, "isGuess": repair.is_guess} for repair in proposal.repairs
        ]
        unsure = [*proposal.unchecked, *map(str, proposal.unsure)]
        return site.secrets.mask_all({"repairs": repairs, "unsure": unsure, "diff": proposal.diff()[2:]})

    def accept_repair(self, file: str) -> None:
        if file not in self._proposals:
            raise UsageError("there is no repair to accept; reload this tab to look for one")
        self._proposals.pop(file).write()

    def alerts(self, file: str, text: str) -> _Json:
        rules = _sound_site(file, text).rules
        alerts = asdict(app.alerts_of(rules))
        return {"alerts": alerts, "columns": app.key_choices(rules), "timezone": rules.settings.timezone}

    def with_alerts(self, file: str, text: str, alerts: _Json) -> str:
        """Give the text with these choices in it. It is not saved."""
        wanted = app.Alerts(**alerts)
        # A wrong address shows only while it is written out.
        _checked_alerts(file, text, wanted)
        rules = _sound_site(file, text).rules
        return app.with_alerts(text, rules, app.with_hidden_addresses(wanted, rules))

    def test_alerts(self, file: str, text: str, alerts: _Json) -> str:
        if not alerts["addresses"]:
            raise UsageError("paste an address first")
        deliveries = folder.site(file, _checked_alerts(file, text, app.Alerts(**alerts))).test_notify()
        faults = [f"{delivery.address}: {delivery.fault}" for delivery in deliveries if delivery.fault]
        return f"It could not be sent. {'; '.join(faults)}" if faults else "The test was sent."

    def _trusted_site(self, file: str, agreed: bool, text: str | None = None) -> app.Site:
        site = folder.site(file, text)
        self._trust.check(site.programs(), agreed=agreed)
        passwords.ask_if_needed(site)
        return site


def _checked_alerts(file: str, text: str, wanted: app.Alerts) -> str:
    """Give the text with these choices written out in it, unless that is a mistake."""
    if wanted.addresses and wanted.key is None:
        raise UsageError("to be told of changes, choose the column that tells rows apart")
    if not wanted.events:
        raise UsageError("choose at least one thing to be told of")
    edited = app.with_alerts(text, _sound_site(file, text).rules, wanted)
    for problem in app.check(Path(file), text=edited):
        if problem.severity == "error":
            raise UsageError(f"{problem.message}; {problem.hint}")
    return edited


def _sound_site(file: str, text: str) -> app.Site:
    try:
        return folder.site(file, text)
    except app.DefinitionError:
        raise UsageError("the definition has a mistake; mend it under Build first") from None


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
