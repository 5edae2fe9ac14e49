"""What follows a fault on this side, such as a full disk: no one is left thinking that all is well."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from declarative.definition import Definition
from declarative.runs.findings import Ending
from declarative.runs.options import RunOptions
from declarative.runs.storage.folder import Busy
from declarative.runs.summary import Summary
from declarative.runs.wording.stats import stats_of
from rubberneck import files
from rubberneck.errors import OutputError, RubberneckError, UsageError, as_request_error
from rubberneck.export import Dataset
from rubberneck.model import Secrets


@contextmanager
def alarm(name: str, definition: Definition | None, options: RunOptions, secrets: Secrets) -> Iterator[None]:
    """Around a run, or the checks before it. After an error, it rewrites the reports and tells those who watch."""
    earlier = {path: _content(path) for path in _reports(options)}
    try:
        yield
    except Busy:
        raise  # the other process will tell how the run went
    except Exception as error:
        problem = secrets.mask(str(error if isinstance(error, RubberneckError) else as_request_error(error)))
        for path, content in earlier.items():
            if _content(path) == content:
                _rewrite(path, _summary(name, problem), is_stats=path == options.stats)
        # A sample says nothing of the site, and nor does a run that can't be reopened as someone asked.
        is_by_hand = options.limit or (isinstance(error, UsageError) and options.mode in ("resume", "retry_failed"))
        if definition and definition.watch and definition.watch.notify and not is_by_hand:
            from declarative.runs.outages import tell_of_fault

            tell_of_fault(definition, problem)
        raise


@contextmanager
def loading_alarm(path: Path, options: RunOptions) -> Iterator[None]:
    """Around the loading of a definition. Its secrets are not known yet, so the reports don't quote the error."""
    try:
        yield
    except Exception:
        for report in _reports(options):
            _rewrite(report, _summary(path.stem, f"{path} could not be loaded"), is_stats=report == options.stats)
        raise


def _reports(options: RunOptions) -> list[Path]:
    return [path for path in (options.stats, options.report) if path]


def _content(path: Path) -> bytes | None:
    with suppress(OSError):
        if path.is_file():
            return path.read_bytes()
    return None


def _summary(name: str, problem: str) -> Summary:
    return Summary(
        name=name,
        run=0,
        started_at=datetime.now(UTC).isoformat(timespec="seconds"),
        state="unfinished",
        ending=Ending("could_not_run", problem),
        pages_by_type={},
        tables={},
        failures=[],
        notes=[],
        dead_links=[],
        seconds=0,
        pages=0,
        items=0,
        waiting=0,
        done=0,
        failed=0,
        pending=0,
    )


def _rewrite(path: Path, summary: Summary, *, is_stats: bool) -> None:
    """The fault may be that the option names a file which is meant for something else. That is left alone."""
    if is_stats and _is_for_stats(path):
        text = json.dumps(stats_of(summary), indent=2) + "\n"
    elif not is_stats and _is_for_report(path):
        from declarative.runs.wording.report import render_report

        text = render_report(summary, [], Dataset({}, lambda: iter(()), summary.started_at), Secrets(), [], [])
    else:
        return
    try:
        files.write_text(path, text)
    except OutputError:
        # Better none than the last run's.
        with suppress(OSError):
            path.unlink()


def _is_for_report(path: Path) -> bool:
    if not path.exists():
        return path.suffix.lower() == ".html"
    content = _content(path) or b""
    return content.lstrip().startswith(b"<!doctype html>") and b'<div class="verdict ' in content


def _is_for_stats(path: Path) -> bool:
    if not path.exists():
        return path.suffix.lower() == ".json"
    with suppress(ValueError):
        stats = json.loads(_content(path) or b"")
        return isinstance(stats, dict) and "healthy" in stats
    return False
