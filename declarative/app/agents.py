"""What an agent may not ask for, found in a definition before it is tried, saved or run.

This gives early and clear refusals. The limits themselves are kept by `rubberneck.confinement`.
"""

import glob
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from fnmatch import fnmatch
from pathlib import Path

from declarative.app.definitions import is_definition_name
from declarative.app.folder import check_outputs
from declarative.app.several import scheduled_definitions
from declarative.app.site import Site
from declarative.compiler import secrets_of
from declarative.definition import Definition, Diagnostic
from declarative.definition.model import Components
from declarative.spider.hosts import NamedHosts
from rubberneck import confinement, export, files
from rubberneck.engine import sharing_pace
from rubberneck.errors import RubberneckError, UsageError
from rubberneck.model import Secrets
from rubberneck.web import urls

# Longer than a host may ask to be left alone for.
AGENTS_PATIENCE = 10 * 60
_LEFT_TO_PEOPLE = "remove it; a person can add it to the file"


@contextmanager
def working_for_agent(
    *, allows_private: bool, variables: Sequence[tuple[str, str]], patience: float
) -> Iterator[Secrets]:
    """Confine this process and its runs to the working folder. `variables` are pairs of a name and a host.

    It gives their values, which are never to be shown.
    """
    hosts: dict[str, list[str]] = {}
    for name, host in variables:
        if not os.environ.get(name):
            raise UsageError(f"--env {name}: there is no such environment variable here; set it for this server")
        hosts.setdefault(name, []).append(_host(name, host))
    with (
        confinement.confining(Path(), allows_private=allows_private, variables=hosts, patience=patience),
        sharing_pace(),
    ):
        yield Secrets(os.environ[name] for name in hosts)


def _host(name: str, given: str) -> str:
    with suppress(urls.BadUrl):
        url = urls.split(f"http://{given}")
        if not set(given) & set("/@*?#"):
            has_port = ":" in given.rpartition("]")[2]
            return f"{url.hostname}:{url.port}" if has_port else url.hostname
    raise UsageError(f"--env {name}: write a host's name after the =, as in {name}=api.example.org")


def objections(site: Site, *, is_saving: bool) -> list[Diagnostic]:
    """List what stands in the way of running it or, if it `is_saving`, of an agent's writing it."""
    found = list(_about_running(site))
    if is_saving:
        found += _about_saving(site.rules)
    return [refusal(site.path, message, hint) for message, hint in found]


def refusal(path: Path, message: str, hint: str = "use a file in the folder") -> Diagnostic:
    return Diagnostic(file=str(path), line=0, column=0, severity="error", id="not-allowed", message=message, hint=hint)


def _about_running(site: Site) -> Iterator[tuple[str, str]]:
    rules = site.rules
    settings = rules.settings
    named = {
        "python": rules.python,
        "the setting chromium": settings.chromium,
        "the setting proxy": settings.proxy,
        "robots: false": not settings.robots,
        "components": rules.components != Components(),
        "notify": rules.watch and rules.watch.notify,
        "an output on a server or in a cloud store": any(map(export.is_server, site.files_written())),
    }
    for what, is_used in named.items():
        if is_used:
            yield f"an agent may not use {what}", _LEFT_TO_PEOPLE
    for name, value in rules.environment.items():
        if value is None:
            yield f"an agent may not use the variable {name}", f"a person can start the server with --env {name}=HOST"
    try:
        check_outputs(site)
    except UsageError as error:
        yield str(error).partition(";")[0], "write in the folder"
    else:
        yield from _about_writing(site)


def _about_writing(site: Site) -> Iterator[tuple[str, str]]:
    """Hidden files, and the lists that a schedule reads, steer programs that have none of these limits."""
    inputs = list(_scheduled_inputs())
    written = site.files_written()
    written.remove(str(site.state_dir))
    for path in written:
        try:
            confinement.check_read(path)
        except UsageError as error:
            yield str(error), "write elsewhere in the folder"
        # A folder for files, or a path with an item's field in it, stands for many.
        pattern = re.sub(r"\$\{[^}]*\}", "*", glob.escape(str(files.real_path(path))))
        for user, read in inputs:
            if fnmatch(str(read), pattern) or read.is_relative_to(files.real_path(path)):
                yield f"{user} has a schedule and reads {read.name}, which this could replace", "write elsewhere"


def _scheduled_inputs() -> Iterator[tuple[Path, Path]]:
    for path in scheduled_definitions():
        with suppress(RubberneckError):
            reads = Site(path).files_read()
            yield from ((path, files.real_path(read)) for read in reads if not is_definition_name(read))


def _about_saving(rules: Definition) -> Iterator[tuple[str, str]]:
    """A saved definition may later be run by a person, without these limits."""
    if rules.schedule:
        yield "an agent may not save a schedule", _LEFT_TO_PEOPLE
    allowed: Mapping[str, Sequence[str]] = confinement.current.variables if confinement.current else {}
    written = NamedHosts.of(rules).hostnames
    for name in rules.environment.keys() & allowed.keys():
        own = {host.rpartition(":")[0] or host for host in allowed[name]} | set(allowed[name])
        if others := sorted(written - own):
            message = f"{name} is only for {' and '.join(allowed[name])}, and this definition names {others[0]}"
            yield message, "give that host a definition of its own"


def all_secrets(site: Site) -> Secrets:
    """Give the real values of its variables too, which a person's run may have stored."""
    return Secrets([*secrets_of(site.rules), *map(os.environ.get, site.rules.environment)])
