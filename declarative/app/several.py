"""Several sites in one command: which they are, and the files that describe them all."""

import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import yaml

from declarative.app.definitions import check, find_definitions, is_definition_name, read
from declarative.definition import DefinitionError, load
from rubberneck import confinement, files
from rubberneck.errors import UsageError
from rubberneck.registry import nearest

if TYPE_CHECKING:
    from declarative.app.site import Site
    from declarative.app.standing import Standing

_OWN_KEYS = ("start_urls", "pages")
_LACKS = {"missing-key", "empty-value", "null-var", "bad-url", "unknown-page", "unknown-field", "unknown-placeholder"}


def expand_folders(paths: Sequence[Path]) -> list[Path]:
    """Put each folder's sites in its place. One that is also named, or in an earlier folder, is not repeated."""
    seen = {files.real_path(path) for path in paths}
    expanded = []
    for path in paths:
        if not path.is_dir():
            expanded.append(path)
            continue
        found = sites_in(path)
        if not found:
            raise UsageError(f"there is no definition in {path}, or in the folders directly under it")
        expanded += [site for site in found if files.real_path(site) not in seen]
        seen.update(map(files.real_path, found))
    return expanded


def sites_in(folder: Path) -> list[Path]:
    """List a folder's definitions, also those with mistakes, but no other YAML and no base that can't run alone."""
    tops = {path: _top_keys(path) for path in find_definitions(folder, follows_links=not confinement.current)}
    bases = {files.real_path(_base_of(path, top)) for path, top in tops.items() if top and top.get("extends")}
    sites = []
    for path, top in tops.items():
        if top is not None and not _is_ours(top):
            continue
        if files.real_path(path) in bases and _needs_more(path):
            continue
        sites.append(path)
    return sites


def scheduled_definitions() -> list[Path]:
    """List those of the working folder, even if they can't be loaded now."""
    found = []
    for path in find_definitions(Path()):
        schedule = next((top["schedule"] for top in _chain(path).values() if "schedule" in top), "")
        if schedule not in ("", "~", "null"):
            found.append(path)
    return found


def scheduled_users(base: Path) -> list[Path]:
    """List the scheduled definitions that extend a file, even if it can't be loaded now."""
    return [path for path in scheduled_definitions() if files.real_path(base) in list(_chain(path))[1:]]


def _chain(path: Path) -> dict[Path, dict[str, str]]:
    """A definition and its bases by their real paths, each with its keys."""
    chain: dict[Path, dict[str, str]] = {}
    while files.real_path(path) not in chain:
        top = chain[files.real_path(path)] = _top_keys(path) or {}
        if not top.get("extends"):
            break
        path = _base_of(path, top)
    return chain


def _base_of(path: Path, top: Mapping[str, str]) -> Path:
    """A NUL, which no path can hold, is left for the definition's own check to report."""
    name = top["extends"].replace("\0", "")
    return path.parent / os.path.expanduser(name)  # noqa: PTH111 (Path's raises on an unknown user)


def _top_keys(path: Path) -> dict[str, str] | None:
    """The keys at the top, each with its value if that is a word. None if the file is no mapping in YAML."""
    with suppress(UsageError, OSError, yaml.YAMLError, RecursionError):
        top = yaml.compose(read(path).text, yaml.SafeLoader)
        if isinstance(top, yaml.MappingNode):
            return {
                str(key.value): value.value if isinstance(value, yaml.ScalarNode) else "" for key, value in top.value
            }
    return None


def _is_ours(top: Mapping[str, str]) -> bool:
    """Other tools have an `extends` too, further in or with the name of a preset."""
    if any(nearest(key, _OWN_KEYS, 0.8) for key in top):
        return True
    return is_definition_name(Path(top.get("extends", ""))) or bool(top.keys() & {"vars", "settings", "output"})


def _needs_more(path: Path) -> bool:
    """Whether a base lacks something, as opposed to having a mistake that no other file could make good."""
    try:
        ids = {found.id for found in check(path)}
    except UsageError:
        return False
    return bool(ids & _LACKS) and ids.isdisjoint(("unknown-key", "conflict"))


def vars_by_site(paths: Sequence[Path], vars: Mapping[str, str]) -> list[Mapping[str, str]]:
    """Each site gets the vars that it has. One that no site has goes to all, to be refused there."""
    if len(paths) == 1 or not vars:
        return [vars] * len(paths)
    declared = []
    for path in paths:
        try:
            declared.append(set() if path.suffix == ".py" else set(load(path).vars))
        except DefinitionError:
            declared.append(set(vars))
    unknown = set(vars).difference(*declared)
    return [{name: value for name, value in vars.items() if name in own | unknown} for own in declared]


def check_reports(paths: Sequence[str], sites: Sequence["Site"], definitions: Sequence[Path]) -> None:
    """Raise unless the stats and the report of several sites can be written, in the place of no file of theirs."""
    from declarative.runs.outputs.targets import refuse_clashes

    if "-" in paths:
        raise UsageError("--stats and --report need the name of a file: only items go to standard output")
    if not paths:
        return
    refuse_clashes(definitions, paths, Path(os.devnull))
    for site in sites:
        refuse_clashes([*site.files_read(), *map(Path, site.files_written())], paths, site.folder)
    for path in paths:
        with files.naming_errors(f"write {path}"):
            files.check_writable([path])


def write_reports(standings: Sequence["Standing"], stats: Path | None, report: Path | None) -> None:
    if stats:
        files.write_text(stats, json.dumps([standing.to_json() for standing in standings], indent=2) + "\n")
    if report:
        from declarative.app.overview import page

        files.write_text(report, page(standings))
