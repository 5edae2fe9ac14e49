"""What a definition reads from this machine."""

from collections.abc import Mapping
from pathlib import Path

from declarative.definition import Definition
from declarative.navigate.layers import Layers
from declarative.navigate.session import LoginMarkers
from declarative.navigate.starts import requests_of, seed_file


def files_read(definition: Definition, values: Mapping[str, str]) -> list[Path]:
    seeds = (seed_file(definition, start, values) for start in definition.start_urls)
    return [path for path in (definition.python, *seeds) if path]


def check_inputs(definition: Definition, values: Mapping[str, str]) -> None:
    """Raise unless its environment variables are set, and each file of start URLs gives its first."""
    definition.check_environment()
    for index, start in enumerate(definition.start_urls):
        if start.from_file:
            next(requests_of(definition, index, Layers(LoginMarkers(""), values)), None)
