"""The one place that knows what earlier releases kept of a run. `rubberneck/store/upgrade.py` does the tables.

Facts are converted as they are read, so the files stay as they are until their run goes on.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias

from declarative import folders
from declarative.definition import Definition
from declarative.runs.findings import LIMITS
from declarative.runs.outputs.ledger import Content, Ledger
from declarative.runs.outputs.targets import Target
from declarative.runs.plan import Plan
from declarative.runs.storage.digests import Digests, digest, digests_of, rules_digest
from declarative.runs.storage.folder import Busy, RunFolder

_Source: TypeAlias = Definition | Plan


def open_folder(source: _Source) -> RunFolder:
    """The runs of a definition, or of a Python spider's plan."""
    convert = partial(_converted, source)
    first = RunFolder(folders.first_folder(source.name, source.settings), convert)
    own = RunFolder(folders.site_folder(source.name, source.settings, source.path), convert)
    if own.path != first.path and not own.path.exists():
        _move_runs(first, own, source)
    return own


def enter_outputs(folder: RunFolder, targets: Sequence[Target]) -> None:
    """Version 1 kept no ledger, so the outputs are taken to hold its last healthy run."""
    ledger = Ledger(folder.path)
    if ledger.exists():
        return
    for run in folder.runs():
        if run.is_healthy and run.facts.get("is_of_version_1"):
            ledger.record(targets, Content(run.number, run.items))
            return


def _move_runs(shared: RunFolder, own: RunFolder, source: _Source) -> None:
    """Version 1 kept the runs of all namesakes in one folder. Those with these rules move to their own."""
    rules = _rules(source)
    runs = [run for run in shared.runs() if run.facts.get("is_of_version_1") and run.signature["rules"] == rules]
    for run in runs:
        with suppress(Busy), shared.owning(run.signature, 0):
            if own.claim(source.path):
                # An update leaves the whole store in the one file.
                run.update().path.rename(own.path / run.path.name)


def _converted(source: _Source, stored: Mapping[str, Any]) -> Mapping[str, Any]:
    if "marks" not in stored:
        return stored
    facts = {"signature": stored["marks"], "inputs": {}, **stored}
    if "digests" not in facts:
        facts |= {"is_of_version_1": True, "digests": _digests(source, stored["marks"])}
    verdict = facts.get("verdict")
    if verdict and "findings" not in verdict:
        facts["verdict"] = _verdict(verdict)
    return facts


def _digests(source: _Source, signature: Mapping[str, str]) -> Digests:
    """Version 1 has one digest for all rules and one for all vars, so each is either today's or unlike them."""
    today = source.digests if isinstance(source, Plan) else digests_of(source)
    todays_vars = source.vars if isinstance(source, Plan) else digest(source.vars)
    digests = Digests(crawl=signature["rules"], fields={}, vars=dict.fromkeys([*today["vars"], ""], signature["vars"]))
    if signature["rules"] == _rules(source):
        digests["crawl"] = today["crawl"]
        digests["fields"] = today["fields"]
    if signature["vars"] == todays_vars:
        digests["vars"] = today["vars"]
    return digests


def _verdict(stored: Mapping[str, Any]) -> dict[str, Any]:
    """Versions 1 and 2 kept sentences, and version 1 counted no gaps or blank pages."""
    items = sum(table["items"] for table in stored["tables"].values())
    uncounted = {"gaps": 0, "list_pages": 0, "blank_pages": None, "duplicates": 0, "changes": None, "recent": [items]}
    return {
        **uncounted,
        **stored,
        "ending": _ending(stored["ending"]),
        "findings": [_quoted(text) for text in stored["problems"]],
        "gap_pages": [_quoted(gap["reason"]) | {"url": gap["url"]} for gap in stored.get("gap_pages", ())],
        "watch_notes": [_quoted(text) for text in stored.get("watch_notes", ())],
        "undelivered": [_quoted(text) for text in stored.get("undelivered", ())],
    }


def _ending(text: str | None) -> dict[str, str] | None:
    if text is None:
        return None
    return {"id": text} if text in LIMITS else {"id": "stopped", "detail": text}


def _quoted(text: str) -> dict[str, str]:
    return {"id": "earlier-release", "text": text}


def _rules(source: _Source) -> str:
    return source.rules if isinstance(source, Plan) else rules_digest(source)
