"""`extends`: a definition laid over another. Each value stays tied to its place in its own file."""

import os
from pathlib import Path
from typing import Any

from declarative.definition.diagnostics import Report, StopChecking, shown, split_lines
from declarative.definition.model import SITE, KeyPath
from declarative.definition.yaml import source
from declarative.definition.yaml.located import Located, SourceMap
from declarative.definition.yaml.reader import read
from rubberneck import confinement

MAX_BASES = 20


def read_extended(reports: list[Report]) -> Located:
    """The value of the last report's lines, over that of its bases, whose reports are added."""
    own = read(reports[-1], SITE)
    if "extends" not in own:
        return own
    path = _base_path(own["extends"], reports)
    report = Report(str(path))
    reports.append(report)
    report.lines = split_lines(source.read_text(path, report))
    base = read_extended(reports)
    if not isinstance(base.raw, dict):
        base.error("wrong-type", "a base must be a mapping of keys", "write it as a definition, or as a part of one")
        raise StopChecking
    base.raw.pop("name", None)
    source_map = SourceMap(own.source_map.report)
    return Located(source_map, (), _merged(own, base, source_map))


def _base_path(node: Located, reports: list[Report]) -> Path:
    if not isinstance(node.value, str) or "${" in node.value:
        node.error("bad-value", "'extends' must be the path of a file", "write one such as base.yaml, as it is")
        raise StopChecking
    path = node.folder / os.path.expanduser(node.value)  # noqa: PTH111 (Path's raises on an unknown user)
    confinement.check_read(path)
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        node.error("missing-file", f"there is no file {shown(str(path))}", "its path counts from this file's folder")
    elif path.resolve() in (Path(report.file).resolve() for report in reports):
        way = " -> ".join([*(report.file for report in reports), str(path)])
        node.error("conflict", f"'extends' leads round in a circle: {way}", "remove it from one of these files")
    elif len(reports) > MAX_BASES:
        node.error("limit", f"there are more bases than the limit of {MAX_BASES}", "join some of them")
    else:
        return path
    raise StopChecking


def _merged(own: Located, base: Located, into: SourceMap) -> Any:
    if not (isinstance(own.raw, dict) and isinstance(base.raw, dict)):
        return _taken(own, into)
    _take_place(base.at, base.source_map, into)
    _take_place(own.at, own.source_map, into)
    merged = {}
    for name in base.raw | own.raw:
        if name not in own:
            merged[name] = _taken(base[name], into)
        elif name not in base:
            merged[name] = _taken(own[name], into)
        elif own.raw[name] is not None:
            merged[name] = _merged(own[name], base[name], into)
    return merged


def _taken(node: Located, into: SourceMap) -> Any:
    _take_place(node.at, node.source_map, into)
    if isinstance(node.raw, list):
        for entry in node.entries():
            _taken(entry, into)
    for _, inner in node.items():
        _taken(inner, into)
    return node.raw


def _take_place(at: KeyPath, source_map: SourceMap, into: SourceMap) -> None:
    into.values[at] = source_map.values[at]
    into.reports[at] = source_map.reports.get(at, source_map.report)
    if at in source_map.keys:
        into.keys[at] = source_map.keys[at]
    if at in source_map.unsure:
        into.unsure.add(at)
