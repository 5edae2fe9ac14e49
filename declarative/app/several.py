"""Several sites in one command."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from declarative.definition import DefinitionError, load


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
